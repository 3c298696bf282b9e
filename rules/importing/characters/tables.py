"""Finds the table of characters in a spreadsheet, a Markdown page or pasted cells."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rules.actions.roster import MOST_CHARACTERS
from rules.errors import RuleError
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.fields import LONGEST_NAME
from rules.importing.characters.table_headers import Header, header_in
from rules.importing.characters.table_rows import read_row
from rules.importing.files.cells import folded
from rules.importing.files.reading import MARKUP, SPACES, try_separators
from rules.importing.files.worksheets import (
    WIDEST,
    Cells,
    ParsedFile,
    cell_at,
    filled,
    transposed,
    trimmed,
)

ROWS_SEARCHED = 200
"""A header must be within this many filled rows of its sheet's top."""
_MARKUP = re.compile(r"\| ?:?--|--:? ?\||\|:?-:?\|:?-|\*\*|<t[rdh][ >]", re.IGNORECASE)
_SUMMARY = re.compile(r"(party |grand |sub)?(totals?|sum|average|avg|mean)")
_NOTE = re.compile(r"[#*†(]|//|.*:|(notes?|source|exported|generated|updated)\b", re.IGNORECASE)
_RULE = re.compile(r"[-=_+|: ]*")


class _Search(NamedTuple):
    """A search holds what was found in one way of cutting a file into cells."""

    sheets: list[list[Cells]]
    """These have a header. Each is turned if it had a column for each character."""
    likeliest_header: Header

    def __bool__(self) -> bool:
        return bool(self.sheets)

    @property
    def fit(self) -> tuple[bool, int]:
        header = self.likeliest_header
        return header.is_of_characters, len(header.roles) + (header.name_column is not None)


def _search(file: ParsedFile) -> _Search:
    sheets = []
    headers = []
    for rows in (sheet.rows for sheet in file.worksheets):
        upright = _headers(rows)
        headers += upright
        if any(header.is_of_characters for header in upright):
            sheets.append(rows)
        elif len(rows) <= WIDEST:
            turned = transposed([row for row in rows if len(filled(row)) > 1 or row[:1] == [""]])
            if sideways := [header for header in _headers(turned[:2]) if _is_sideways(header)]:
                headers += sideways
                sheets.append([trimmed(row) for row in turned])
    likeliest = max(
        headers,
        key=lambda one: (one.is_of_characters, len(one.roles), one.name_column is not None),
        default=header_in([]),
    )
    return _Search(sheets, likeliest)


def read_table_text(text: str) -> list[FoundCharacter]:
    """Reads the text with the separator under which most headings are recognised."""
    # A row that starts with a pipe has a border in Markdown, and an empty cell in CSV.
    separators = ("\t", ",", ";", MARKUP if _MARKUP.search(text) else "|", SPACES)
    searches = try_separators(text, separators, _search)
    return _characters(max(searches, key=lambda search: search.fit))


def read_tables(file: ParsedFile) -> list[FoundCharacter]:
    return _characters(_search(file))


def _characters(search: _Search) -> list[FoundCharacter]:
    """Stops at one character too many, which is enough to refuse the file."""
    characters = []
    for rows in search.sheets:
        for header, row in _records(rows):
            characters.append(read_row(header, row))
            if len(characters) > MOST_CHARACTERS:
                return characters
    if not characters:
        raise RuleError(_what_is_wrong(search.likeliest_header))
    return characters


def _headers(rows: list[Cells]) -> list[Header]:
    """Returns what each of the first rows would be as a header."""
    return [header_in(row) for row in [row for row in rows if row][:ROWS_SEARCHED]]


def _is_sideways(header: Header) -> bool:
    """Tells whether a column is a header, and not a list that has “Name” in it by chance."""
    return header.is_of_characters and (
        header.name_column in (0, 1) or "con" in header.roles.values()
    )


def _records(rows: list[Cells]) -> Iterator[tuple[Header, Cells]]:
    header = None
    for number, row in enumerate(rows):
        if _RULE.fullmatch("".join(row)):
            continue
        # A character who is called Hero, with “NPC” in their row, is no header.
        if not any(re.fullmatch(r"[-+−]?[0-9]+", cell) for cell in row):
            found = header_in(row)
            if found.is_of_characters:
                header = found
                continue
            is_a_header = found.name_column is not None or found.is_foreign
            if is_a_header and len(filled(row)) > 1 and not rows[number - 1]:
                # A table of something else starts here.
                header = None
        if header and _is_record(header, rows, number):
            yield header, row


def _is_record(header: Header, rows: list[Cells], number: int) -> bool:
    row = rows[number]
    name = cell_at(row, header.name_column or 0)
    if _SUMMARY.fullmatch(folded(name)):
        return False
    if len(filled(row)) > 1:
        return bool(name) or any(re.search("[0-9]", cell_at(row, p)) for p in header.roles)
    # A cell on its own is a name, unless it reads as a note or is the next table's title.
    following = next((later for later in rows[number + 1 : number + 4] if later), [])
    is_title = header_in(following).is_of_characters
    return 0 < len(name) <= LONGEST_NAME and not _NOTE.match(name) and not is_title


def _what_is_wrong(header: Header) -> str:
    example = "Its header should be like “Name, Con, Save, Level, Speed”."
    if header.is_of_characters:
        return "The table has a header, but no characters under it."
    if header.name_column is not None and header.roles:
        return f"The table has no Con column, and seems to list something else. {example}"
    if header.name_column is not None:
        return f"The table has names, but no column such as Con or Save. {example}"
    if len(header.roles) > 1 or {"con", "save"} & set(header.roles.values()):
        return f"The table has no Name column. {example}"
    return (
        "This is not a table with a Name column, a Foundry actor or a D&D Beyond character. "
        "A table needs a header like “Name, Con, Save, Level, Speed”."
    )
