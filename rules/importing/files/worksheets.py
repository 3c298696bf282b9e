"""Every kind of file is reduced to worksheets, which are rows of cells."""

from dataclasses import dataclass, field
from itertools import zip_longest

from rules.errors import RuleError

MOST_CELLS = 100_000
WIDEST = 200

Cells = list[str]


@dataclass
class Worksheet:
    """A worksheet may hold several tables, with titles and blank rows among them."""

    rows: list[Cells]
    caption: str = ""


@dataclass
class ParsedFile:
    worksheets: list[Worksheet] = field(default_factory=list)
    title: str = ""
    prose: list[str] = field(default_factory=list)
    """These are the lines outside the worksheets, where footnotes may be."""
    notes: list[str] = field(default_factory=list)
    size: int = 0

    def count(self, cells: int) -> None:
        """Counts cells as they are read, so that a huge file is refused early."""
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


def is_descending(numbers: list[int] | list[float]) -> bool:
    """Tells whether the numbers fall and never rise, as in a table that is printed worst first."""
    return numbers != sorted(numbers) and numbers == sorted(numbers, reverse=True)


def cell_at(row: Cells, place: int) -> str:
    return row[place] if place < len(row) else ""
