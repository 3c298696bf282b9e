"""A ruleset's tables as xlsx, one to a sheet."""

import io
import re
from typing import Any

from rules.homebrew.exporting.tables import book_tables
from rules.homebrew.layout import Line
from rules.ruleset import Ruleset

WIDEST_COLUMN = 60
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def to_xlsx(rules: Ruleset) -> bytes:
    from openpyxl import Workbook  # noqa: PLC0415 (large, and seldom needed)

    book = Workbook()
    book.remove(book.active)
    for title, lines in book_tables(rules).items():
        _fill(book.create_sheet(title), lines)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def _fill(sheet: Any, lines: list[Line]) -> None:
    from openpyxl.styles import Alignment, Font  # noqa: PLC0415

    for line in lines:
        sheet.append([_NOT_IN_XML.sub(" ", v) if isinstance(v, str) else v for v in line])
    for column in sheet.columns:
        longest = max(len(str(cell.value)) for cell in column)
        sheet.column_dimensions[column[0].column_letter].width = min(longest + 3, WIDEST_COLUMN)
        column[0].font = Font(bold=True)
        for cell in column:
            cell.alignment = Alignment(horizontal="left", vertical="top", wrap_text=True)
            if isinstance(cell.value, str):
                # Text stays text, even if it starts with “=” or is edited to look like a date.
                cell.data_type, cell.number_format = "s", "@"
    sheet.freeze_panes = "B2"
