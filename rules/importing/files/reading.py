"""Reads an upload or a paste as worksheets: xlsx, or text with an unknown separator."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any, TypeVar
from zipfile import ZipFile

import puremagic

from rules.errors import RuleError
from rules.importing.files.cells import WIDEST, Cells, ParsedFile, Worksheet, filled, trimmed
from rules.importing.files.markup import read_markup

Result = TypeVar("Result")

MARKUP = "Markdown or HTML"
SPACES = "columns lined up with spaces"
LINES_ABOVE_HEADER = 30
LONGEST_ROW = 100_000
_LINE = re.compile(r"(?!\Z)([^\r\n]*+)(?:\r\n?|\n)?")

LARGEST_UNPACKED = 20 * 1024 * 1024
MOST_SHEETS = 100
MOST_SHEET_ROWS = 20_000
LARGEST_SHEET_ROW = 1024 * 1024
_ROW_EDGE = re.compile(rb"<(?:\w+:)?row\b|</(?:\w+:)?sheetData|\Z")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")

LARGEST_FILE = 10 * 1024 * 1024
MOST_JSON_VALUES = 1_500_000


def try_separators(
    text: str, separators: Iterable[str], find: Callable[[ParsedFile], Result]
) -> Iterator[Result]:
    """Yields what `find` makes of the text under each separator in turn.

    A wrong separator can make a row too wide, so a limit refuses only text with nothing found.
    """
    refusals = []
    is_found = False
    for separator in separators:
        try:
            file = _split(text, separator)
        except RuleError as error:
            refusals.append(error)
            continue
        result = find(file)
        is_found = is_found or bool(result)
        yield result
    if refusals and not is_found:
        raise refusals[0]


def _split(text: str, separator: str) -> ParsedFile:
    if separator == MARKUP:
        return read_markup(text)
    lines = _Lines(unfenced(text))
    if separator == SPACES:
        spaced = (re.sub(" {2,}", "\t", line) for line in lines)
        rows = csv.reader(spaced, delimiter="\t", skipinitialspace=True)
    else:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    file = ParsedFile()
    # Text that the csv module refuses is of some other kind, and has no sheets.
    with suppress(csv.Error):
        _add_sheet(file, Worksheet(_rows(file, (cells for _, cells in lines.numbered(rows)))))
    return file


class _Lines:
    """Hands a text to the csv module, which would otherwise build a row of any size."""

    def __init__(self, text: str, above: int = 0) -> None:
        self._matches = islice(_LINE.finditer(text), above, None)
        self._number = above
        self._row_size = 0
        self.row_start = above + 1

    def __iter__(self) -> Iterator[str]:
        for line in self._matches:
            self._number += 1
            self._row_size += line.end() - line.start()
            if self._row_size > LONGEST_ROW:
                raise RuleError(self._too_long())
            yield line[1] + "\n"

    def numbered(self, rows: Iterable[Cells]) -> Iterator[tuple[int, Cells]]:
        """Yields the rows that are read from these lines, each with the number of its first."""
        for cells in rows:
            yield self.row_start, cells
            self.row_start = self._number + 1
            self._row_size = 0

    def _too_long(self) -> str:
        fault = f"The row at line {self.row_start:,} has over {LONGEST_ROW:,} characters."
        if self._number > self.row_start:
            return f"{fault} Look for a stray quotation mark, which joins it to the lines below."
        return f"{fault} Shorten it, or put each row on a line of its own."


def rows_from_header(
    text: str, separators: str, is_header: Callable[[Cells], bool]
) -> Iterator[tuple[int, Cells]]:
    """Yields the header and each row below it, with line numbers. It suits a list of any length."""
    for number, line in enumerate(islice(_LINE.finditer(text), LINES_ABOVE_HEADER), start=1):
        for separator in separators:
            start = line[1][:10_000]
            header = next(csv.reader([start], delimiter=separator, skipinitialspace=True))
            if is_header(header):
                yield number, header
                yield from _strict_rows(_Lines(text, number), separator)
                return


def _strict_rows(lines: _Lines, separator: str) -> Iterator[tuple[int, Cells]]:
    # Strict, or one stray quotation mark would swallow the rows below it.
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from lines.numbered(rows)
    except csv.Error as error:
        raise RuleError(
            f"The row at line {lines.row_start} has a stray quotation mark ({error})."
        ) from error


def read_workbook(data: bytes) -> ParsedFile:
    try:
        with ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise RuleError("The workbook unpacks to over 20 MB. Copy out its tables alone.")
            return _read_sheets(data, archive)
    except RuleError:
        raise
    # openpyxl has no error of its own for a damaged file.
    except Exception as error:
        raise RuleError(
            "This is a damaged workbook, or another kind of zip file. Save it as xlsx or CSV."
        ) from error


def _read_sheets(data: bytes, archive: ZipFile) -> ParsedFile:
    from openpyxl import load_workbook  # noqa: PLC0415 (large, and seldom needed)

    book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if len(book.worksheets) > MOST_SHEETS:
        raise RuleError(f"The workbook has over {MOST_SHEETS} sheets.")
    file = ParsedFile()
    for sheet in book.worksheets:
        xml = archive.read(sheet._worksheet_path)
        _check_rows(xml, sheet.title)
        sheet.reset_dimensions()
        rows = _rows(file, sheet.iter_rows(values_only=True))
        # The streaming reader, which keeps memory low, does not report merged cells.
        for area in _MERGE.findall(xml):
            _fill_merged(file, rows, area.decode())
        _add_sheet(file, Worksheet(rows, sheet.title))
    return file


def _check_rows(xml: bytes, title: str) -> None:
    """Refuses a huge row, since even the streaming reader builds each one whole."""
    for edge, following in pairwise(_ROW_EDGE.finditer(xml)):
        if edge[0].endswith(b"row") and following.start() - edge.start() > LARGEST_SHEET_ROW:
            raise RuleError(
                f"A row of the sheet “{title:.40}” unpacks to over 1 MB. Copy out its tables alone."
            )


def _rows(file: ParsedFile, records: Iterable[Iterable[Any]]) -> list[Cells]:
    rows: list[Cells] = []
    for record in records:
        if len(rows) == MOST_SHEET_ROWS:
            raise RuleError(f"The file, or one of its sheets, has over {MOST_SHEET_ROWS:,} rows.")
        values = list(record)
        file.count(len(values) // WIDEST)
        rows.append(trimmed(["" if value is None else str(value) for value in values]))
        file.count(len(rows[-1]))
    return rows


def _fill_merged(file: ParsedFile, rows: list[Cells], area: str) -> None:
    from openpyxl.utils import range_boundaries  # noqa: PLC0415

    left, top, right, bottom = range_boundaries(area)
    first = rows[top - 1] if top <= len(rows) else []
    if len(first) < left or len(filled(first)) < 2:
        return
    right = min(right, WIDEST)
    for row in rows[top - 1 : bottom]:
        file.count(right)
        row.extend([""] * (right - len(row)))
        row[left - 1 : right] = [first[left - 1]] * (right - left + 1)


def _add_sheet(file: ParsedFile, sheet: Worksheet) -> None:
    first = next((filled(row) for row in sheet.rows if row and row != ["sep="]), [])
    if len(first) == 1 and not file.worksheets:
        file.title = first[0].lstrip("# ")
    file.worksheets.append(sheet)


def check_size(data: bytes | str) -> None:
    if len(data) > LARGEST_FILE:
        raise RuleError("The file is over 10 MB, the most that can be imported.")


def check_json(text: str) -> None:
    """Refuses JSON of so many small values that they would fill the memory."""
    if sum(map(text.count, ",{[")) > MOST_JSON_VALUES:
        raise RuleError(f"The JSON has over {MOST_JSON_VALUES:,} values. Split it into parts.")


def formats_of(data: bytes | str) -> set[str]:
    """Returns the extension of each format whose signature the bytes have.

    Formats share signatures: any xlsx is a “.zip”, and any old or locked Office file an “.xls”.
    """
    if data and isinstance(data, bytes):
        with suppress(puremagic.PureError):
            return {match.extension for match in puremagic.magic_string(data)}
    return set()


def unfenced(text: str) -> str:
    """Blanks the lines of a Markdown code fence, in which chats and forums hand over data."""
    return re.sub(r"(?m)^[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+\w*+[ \t]*+(?=\r|$)", "", text)


def as_text(data: bytes | str) -> str:
    """Returns the text without NUL characters, which PostgreSQL cannot store."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff").replace("\0", "")
    from bs4 import UnicodeDammit  # noqa: PLC0415 (large, and seldom needed)

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\0", "")
