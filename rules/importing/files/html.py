"""Reads HTML tables, and fills in their merged cells."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from rules.errors import RuleError
from rules.importing.files.worksheets import WIDEST, Cells, ParsedFile, Worksheet, trimmed

DEEPEST = 20
MOST_TAGS = 100_000
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_BREAKS = ("p", "div", "li", "br", *_HEADINGS)


@dataclass
class _Cell:
    across: int
    down: int
    words: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join("".join(self.words).split())


@dataclass
class _Table:
    caption: str
    rows: list[list[_Cell]] = field(default_factory=lambda: [[]])
    cell: _Cell | None = None


def add_html_tables(file: ParsedFile, text: str) -> None:
    if text.count("<") > MOST_TAGS:
        raise RuleError(f"The HTML has over {MOST_TAGS:,} tags. Copy out its tables alone.")
    parser = _Parser(file)
    try:
        parser.feed(text + "\n")
    except RuleError:
        raise
    except (AssertionError, ValueError) as error:
        raise RuleError(f"The HTML cannot be read: {error!s:.100}") from error
    file.worksheets += [Worksheet(_laid_out(table.rows), table.caption) for table in parser.tables]
    file.prose += "".join(parser.prose).splitlines()


class _Parser(HTMLParser):
    """Collects the tables. Their end tags are optional, so a cell also ends at the next one."""

    def __init__(self, file: ParsedFile) -> None:
        super().__init__()
        self.file = file
        self.tables: list[_Table] = []
        self.open: list[_Table] = []
        self.prose: list[str] = []
        self.heading_start = 0
        self.heading = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table" or (tag in ("tr", "td", "th") and not self.open):
            self._open_table()
        if tag == "tr":
            self.file.count(1)
            self.open[-1].rows.append([])
        elif tag in ("td", "th"):
            cell = _Cell(_span(dict(attrs).get("colspan")), _span(dict(attrs).get("rowspan")))
            self.file.count(cell.across * cell.down)
            self.open[-1].rows[-1].append(cell)
            self.open[-1].cell = cell
        elif tag == "sup":
            self.handle_data("[^")
        elif tag in _BREAKS:
            self.handle_data("\n")
            if tag in _HEADINGS:
                self.heading_start = len(self.prose)

    def handle_endtag(self, tag: str) -> None:
        if tag == "sup":
            self.handle_data("]")
        elif tag in _HEADINGS:
            self._end_heading(tag)
        elif self.open and tag == "table":
            self.open.pop()
        elif self.open and tag in ("td", "th", "tr"):
            self.open[-1].cell = None

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:
            cell = self.open[-1].cell if self.open else None
            (cell.words if cell else self.prose).append(data)

    def _open_table(self) -> None:
        if len(self.open) == DEEPEST:
            raise RuleError(f"The HTML has tables nested over {DEEPEST} deep.")
        self.file.count(1)
        self.tables.append(_Table(self.heading))
        self.open.append(self.tables[-1])

    def _end_heading(self, tag: str) -> None:
        self.heading = " ".join("".join(self.prose[self.heading_start :]).split())
        self.heading_start = len(self.prose)
        if tag == "caption" and self.open:
            self.open[-1].caption = self.heading
        if tag == "h1" and not self.file.title:
            self.file.title = self.heading


def _span(text: str | None) -> int:
    digits = (text or "").strip()[:9]
    return min(max(int(digits), 1), WIDEST) if digits.isdecimal() else 1


def _laid_out(rows: list[list[_Cell]]) -> list[Cells]:
    places: list[dict[int, str]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        is_title = not places[top] and sum(1 for cell in row if cell.text) == 1
        for cell in row:
            while left in places[top]:
                left += 1
            covered = dict.fromkeys(range(left, left + (1 if is_title else cell.across)), cell.text)
            for below in places[top : top + cell.down]:
                below.update(covered)
            left += cell.across
    widths = (min(max(row, default=-1) + 1, WIDEST + 1) for row in places)
    return [
        trimmed([row.get(place, "") for place in range(width)])
        for row, width in zip(places, widths, strict=True)
    ]
