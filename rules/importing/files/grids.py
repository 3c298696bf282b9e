"""Cells in rows, which is what every kind of file is reduced to."""

from dataclasses import dataclass, field
from itertools import zip_longest

from rules.errors import RuleError

MOST_LINES = 200_000
MOST_CELLS = 100_000
MOST_SHEET_ROWS = 20_000
WIDEST = 200

Cells = list[str]


@dataclass
class Grid:
    """It may hold several tables, with titles and blank rows among them."""

    rows: list[Cells]
    caption: str = ""


@dataclass
class Document:
    grids: list[Grid] = field(default_factory=list)
    title: str = ""
    prose: list[str] = field(default_factory=list)
    """The lines outside the grids, where footnotes may be."""
    notes: list[str] = field(default_factory=list)
    size: int = 0

    def count(self, cells: int) -> None:
        """Readers call this as they go, so that a huge file is refused before it is read."""
        self.size += cells
        if self.size > MOST_CELLS:
            raise RuleError(
                f"The file has over {MOST_CELLS:,} cells. Copy out only the tables you want."
            )


def trimmed(cells: Cells) -> Cells:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    if len(cells) > WIDEST:
        raise RuleError(f"A row has over {WIDEST} cells. Copy out only the tables you want.")
    return cells


def filled(cells: Cells) -> Cells:
    return [cell for cell in cells if cell]


def transposed(rows: list[Cells]) -> list[Cells]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]
