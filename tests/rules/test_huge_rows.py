"""A file within the size limit is refused with its cause, before it takes much memory."""

import io
import tracemalloc
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from rules.errors import RuleError
from rules.importing.characters.reading import read_characters, read_pasted
from rules.importing.files.markup import read_markup
from rules.importing.files.reading import LARGEST_FILE, read_workbook
from rules.importing.rulesets.reading import read_tables
from rules.importing.spells.reading import read_spells
from tests.tiers import first_quick

HEADER = "Name,Level,Con\n"
LONG_ROW = "The row at line 2 has over 100,000 characters"
TABLE = "<table><tr><td"


def huge(start, unit, end=""):
    return start + unit * ((LARGEST_FILE - 100) // len(unit)) + end


def check_refused(read, data, cause):
    tracemalloc.start()
    try:
        with pytest.raises(RuleError, match=cause):
            read(data)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 6 * LARGEST_FILE


@pytest.mark.parametrize("read", first_quick([read_spells, read_pasted, read_tables]))
@pytest.mark.parametrize(
    ("separator", "cell"),
    first_quick([(",", ""), (";", "ab"), ("\t", "ab"), (",", "x" * 10**7)]),
    ids=["empty cells", "semicolons", "tabs", "one cell"],
)
def test_a_row_of_ten_megabytes(read, separator, cell):
    check_refused(read, huge(HEADER.replace(",", separator), cell + separator), LONG_ROW)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("read", "parts", "cause"),
    [
        (read_pasted, ("Name  Con\n", "ab  "), LONG_ROW),
        (read_pasted, ("Name|Con\n", "ab|"), LONG_ROW),
        (read_spells, (HEADER, "," * 99 + '"\n"'), f"{LONG_ROW}. Look for a stray quotation"),
        (read_spells, ("", "ab "), "Line 1 has over 100,000 words"),
        (read_spells, ("[", "{},", "{}]"), "1,500,000 values"),
        (read_pasted, ('{"a":[', '"ab",', "1]}"), "1,500,000 values"),
        (read_tables, ('{"a":[', '"ab",', "1]}"), "1,500,000 values"),
        (read_markup, ("", "ab\n"), "200,000 lines"),
        (read_markup, (TABLE, " ab", ">"), "a tag of over 10,000 characters"),
        (read_markup, (TABLE, ' a=">"', ">"), "a tag of over 10,000 characters"),
        (read_markup, (f"{TABLE}>", "&lt;ab "), "300,000 “&” codes"),
    ],
)
def test_its_relatives(read, parts, cause):
    check_refused(read, huge(*parts), cause)


@pytest.mark.slow
def test_a_workbooks_row_of_millions_of_cells():
    book = Workbook()
    book.active["A1"] = 1
    small = io.BytesIO()
    book.save(small)
    large = io.BytesIO()
    with ZipFile(small) as source, ZipFile(large, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"</row>", b"<c/>" * 10**6 + b"</row>"))
    check_refused(read_workbook, large.getvalue(), "A row of the sheet “Sheet” unpacks")


def test_long_rows_and_pictures_within_the_limits_are_read():
    rows = "".join(f'Scout {number},12,"{"word " * 15_000}"\r' for number in range(3))
    assert len(read_characters(f"Name,Con,Notes\r{rows}".encode())) == 3
    page = f'<img src="data:image/png;base64,{"A" * 500_000}">{TABLE}>Mild'
    assert ["Mild"] in read_markup(page).worksheets[0].rows
