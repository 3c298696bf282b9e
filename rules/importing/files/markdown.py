"""Reads pipe tables, as loosely as Homebrewery and GM Binder pages write them."""

import re

from markdown_it import MarkdownIt

from rules.errors import RuleError
from rules.importing.files.html import add_html_tables
from rules.importing.files.worksheets import Cells, ParsedFile, Worksheet, trimmed

MOST_TABLE_TEXT = 1_000_000
LONGEST_MARKUP = 6000
MOST_BRACKETS = 20_000
_INLINE = MarkdownIt("commonmark").enable("strikethrough")
_COMMENT = re.compile(r"(?s)(?<!\\)<!--.*?(?:-->|\Z)")
_ESCAPE_OR_PIPE = re.compile(r"\\.|\|")
_RULE = re.compile(r"[\s|:+=]*+-[-\s|:+=%\d]*+")
_HEADING = re.compile(r"(#{1,6}|title:|Table:)\s*(.{1,600})")
_CURLY = re.compile(r"\{\{[^\s{}]*+ ([^{}]*+)\}\}")
_TAGS = {"<br>": "\n", "<br/>": "\n", "<sup>": "[^", "</sup>": "]"}


def read_markup(text: str) -> ParsedFile:
    """Reads Markdown, HTML, or the one inside the other."""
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
        add_html_tables(file, text)
    return file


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
