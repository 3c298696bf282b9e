"""Reads xlsx, CSV, and cells that were copied out of a spreadsheet."""

import csv
import io
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from zipfile import ZipFile

from rules.errors import RuleError
from rules.importing.files.worksheets import WIDEST, Cells, ParsedFile, Worksheet, filled, trimmed

LARGEST_UNPACKED = 20 * 1024 * 1024
MOST_SHEETS = 100
MOST_SHEET_ROWS = 20_000
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})""")


def read_separated(text: str, separator: str) -> ParsedFile:
    file = ParsedFile()
    # Text that the csv module refuses is of some other kind, and has no sheets.
    with suppress(csv.Error):
        rows = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        _add_sheet(file, Worksheet(_rows(file, rows)))
    return file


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
        sheet.reset_dimensions()
        rows = _rows(file, sheet.iter_rows(values_only=True))
        # The streaming reader, which keeps memory low, does not report merged cells.
        for area in _MERGE.findall(archive.read(sheet._worksheet_path)):
            _fill_merged(file, rows, area.decode())
        _add_sheet(file, Worksheet(rows, sheet.title))
    return file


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
