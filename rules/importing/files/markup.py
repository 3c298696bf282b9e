"""Reads HTML tables, and pipe tables as loosely as Homebrewery and GM Binder write them."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from rules.errors import RuleError
from rules.importing.files.cells import WIDEST, Cells, ParsedFile, Worksheet, trimmed

MOST_TABLE_TEXT = 1_000_000
LONGEST_MARKUP = 6000
MOST_BRACKETS = 20_000
MOST_TAGS = 100_000
MOST_ENTITIES = 300_000
MOST_LINES = 200_000
LONGEST_TAG = 10_000
DEEPEST = 20
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_COMMENT = re.compile(r"(?s)(?<!\\)<!--.*?(?:-->|\Z)")
_ESCAPE_OR_PIPE = re.compile(r"\\.|\|")
_RULE = re.compile(r"[\s|:+=]*+-[-\s|:+=%\d]*+")
_HEADING = re.compile(r"(#{1,6}|title:|Table:)\s*(.{1,600})")
_CURLY = re.compile(r"\{\{[^\s{}]*+ ([^{}]*+)\}\}")
# A quoted value counts as one character of its tag, since it may be a whole picture.
_IN_TAG = r"""(?:"[^"]*+"|'[^']*+'|[^>])"""
_TAG = re.compile(rf"</?[a-zA-Z]{_IN_TAG}{{0,{LONGEST_TAG}}}+(?P<excess>[^>])?")
_TAGS = {"<br>": "\n", "<br/>": "\n", "<sup>": "[^", "</sup>": "]"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "caption")
_BREAKS = ("p", "div", "li", "br", *_HEADINGS)


def read_markup(text: str) -> ParsedFile:
    """Reads Markdown, HTML, or the one inside the other."""
    check_lines(text)
    file = ParsedFile()
    text = _COMMENT.sub("", text)
    lines = [line.lstrip("> \t").rstrip() for line in re.split(r"\r\n?|\n", text)]
    piped = "".join(line for line in lines if "|" in line)
    if piped.count("[") > MOST_BRACKETS:
        raise RuleError(f"The file’s tables hold over {MOST_BRACKETS:,} links or brackets.")
    if len(piped) > MOST_TABLE_TEXT:
        raise RuleError(f"The file’s tables hold over {MOST_TABLE_TEXT:,} characters.")
    _add_pipe_tables(file, lines)
    if re.search("<t[rdh][ >]", text, re.IGNORECASE):
        _add_html_tables(file, text)
    return file


def check_lines(text: str) -> None:
    if max(text.count("\n"), text.count("\r")) > MOST_LINES:
        raise RuleError(f"The file has over {MOST_LINES:,} lines.")


def _add_pipe_tables(file: ParsedFile, lines: list[str]) -> None:
    sheet = None
    caption = ""
    for line in lines:
        if "|" in line:
            if sheet is None:
                file.worksheets.append(sheet := Worksheet([], caption))
            if not _is_rule(line):
                sheet.rows.append(_row(file, line))
        elif sheet and (not line or _is_rule(line) or line.startswith(("\\page", "\\column"))):
            sheet.rows.append([])
        elif line:
            sheet = None
            file.prose.append(line)
            if heading := _HEADING.fullmatch(line):
                caption = heading[2]
                if not file.title and heading[1] in ("#", "title:"):
                    file.title = _plain(caption).strip("'\"# ")


def _is_rule(line: str) -> bool:
    """Recognises the line under a header. Homebrewery lets it give widths, as in “:--20%--:”."""
    return bool(_RULE.fullmatch(line)) and not re.search(r"\d(?![\d%])", line)


def _row(file: ParsedFile, line: str) -> Cells:
    file.count(line.count("|"))
    pipes = [mark.start() for mark in _ESCAPE_OR_PIPE.finditer(line) if mark[0] == "|"]
    edges = zip([-1, *pipes], [*pipes, len(line)], strict=True)
    raw = [line[start + 1 : end] for start, end in edges]
    # A pipe at either end of the line is a border, with no cell beyond it.
    if not raw[-1]:
        raw = raw[:-1]
    if line.startswith("|"):
        raw = raw[1:]
    # In a row that is padded with spaces, “||” stretches a cell, as in Homebrewery.
    if sum(1 for cell in raw if cell.strip()) > 1:
        for place in range(2, len(raw)):
            if not raw[place] and raw[place - 1].endswith(" ") and raw[place - 1].strip():
                raw[place] = raw[place - 1]
                file.notes.append("Read “||” as a cell that spans several columns.")
    return trimmed([_plain(cell.strip()) for cell in raw])


def _plain(cell: str) -> str:
    if len(cell) > LONGEST_MARKUP or not re.search(r"[*_`~\[<&\\{]", cell):
        return cell
    words = []
    for token in _INLINE.parseInline(_CURLY.sub(r"\1", cell))[0].children or []:
        if token.type == "html_inline":
            words.append(_TAGS.get(token.content.lower().replace(" ", ""), ""))
        elif token.type != "image":
            words.append(token.content)
    return "".join(words)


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


def _add_html_tables(file: ParsedFile, text: str) -> None:
    if text.count("<") > MOST_TAGS:
        raise RuleError(f"The HTML has over {MOST_TAGS:,} tags. Copy out its tables alone.")
    if text.count("&") > MOST_ENTITIES:
        raise RuleError(
            f"The HTML has over {MOST_ENTITIES:,} “&” codes. Copy out its tables alone."
        )
    if any(tag["excess"] for tag in _TAG.finditer(text)):
        raise RuleError(
            f"The HTML has a tag of over {LONGEST_TAG:,} characters, or one with no end."
        )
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
