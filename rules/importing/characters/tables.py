"""Reads the characters in a table, from a spreadsheet, a Markdown page or pasted cells."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from rules.actions.roster import MOST_CHARACTERS
from rules.dice.save_numbers import possible_saves
from rules.dice.styles import D20
from rules.errors import RuleError
from rules.importing.characters.draft import (
    LONGEST_NAME,
    RANGES,
    Draft,
    FoundCharacter,
    cleaned,
    modifier_of,
    shortened,
    signed,
)
from rules.importing.characters.sheet import Sheet
from rules.importing.characters.table_cells import CellValue, read_cell
from rules.importing.characters.table_headers import Header, header_in
from rules.importing.files.cells import (
    WIDEST,
    Cells,
    ParsedFile,
    cell_at,
    filled,
    folded,
    transposed,
    trimmed,
)
from rules.importing.files.reading import MARKUP, SPACES, try_separators

ROWS_SEARCHED = 200
"""A header must be within this many filled rows of its sheet's top."""
_MARKUP = re.compile(r"\| ?:?--|--:? ?\||\|:?-:?\|:?-|\*\*|<t[rdh][ >]", re.IGNORECASE)
_SUMMARY = re.compile(r"(party |grand |sub)?(totals?|sum|average|avg|mean)")
_NOTE = re.compile(r"[#*†(]|//|.*:|(notes?|source|exported|generated|updated)\b", re.IGNORECASE)
_RULE = re.compile(r"[-=_+|: ]*")

_CROWDS = (
    re.compile(r"(?P<name>.+?)(?: x| ?×) ?(?P<count>[0-9]{1,6})", re.IGNORECASE),
    re.compile(r"(?P<name>.+?) ?\([x×] ?(?P<count>[0-9]{1,6})\)", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,6}) ?[x×] (?P<name>.+)", re.IGNORECASE),
)


class _Search(NamedTuple):
    """A search holds what was found in one way of cutting a file into cells."""

    worksheets: list[list[Cells]]
    """These have a header. Each is turned if it had a column for each character."""
    likeliest_header: Header

    def __bool__(self) -> bool:
        return bool(self.worksheets)

    @property
    def fit(self) -> tuple[bool, int]:
        header = self.likeliest_header
        return header.is_of_characters, len(header.roles) + (header.name_column is not None)


def _search(file: ParsedFile, sheet: Sheet) -> _Search:
    worksheets = []
    headers = []
    for rows in (worksheet.rows for worksheet in file.worksheets):
        upright = _headers(rows, sheet)
        headers += upright
        if any(header.is_of_characters for header in upright):
            worksheets.append(rows)
        elif len(rows) <= WIDEST:
            turned = transposed([row for row in rows if len(filled(row)) > 1 or row[:1] == [""]])
            if sideways := list(filter(_is_sideways, _headers(turned[:2], sheet))):
                headers += sideways
                worksheets.append([trimmed(row) for row in turned])
    likeliest = max(
        headers,
        key=lambda one: (one.is_of_characters, len(one.roles), one.name_column is not None),
        default=header_in([], sheet),
    )
    return _Search(worksheets, likeliest)


def read_table_text(text: str, sheet: Sheet) -> list[FoundCharacter]:
    """Reads the text with the separator under which most headings are recognised."""
    # A row that starts with a pipe has a border in Markdown, and an empty cell in CSV.
    separators = ("\t", ",", ";", MARKUP if _MARKUP.search(text) else "|", SPACES)
    searches = try_separators(text, separators, partial(_search, sheet=sheet))
    return _characters(max(searches, key=lambda search: search.fit), sheet)


def read_tables(file: ParsedFile, sheet: Sheet) -> list[FoundCharacter]:
    return _characters(_search(file, sheet), sheet)


def _characters(search: _Search, sheet: Sheet) -> list[FoundCharacter]:
    """Stops at one character too many, which is enough to refuse the file."""
    characters = []
    for rows in search.worksheets:
        for header, row in _records(rows, sheet):
            characters.append(_read_row(header, row, sheet))
            if len(characters) > MOST_CHARACTERS:
                return characters
    if not characters:
        raise RuleError(_what_is_wrong(search.likeliest_header, sheet))
    return characters


def _headers(rows: list[Cells], sheet: Sheet) -> list[Header]:
    """Returns what each of the first rows would be as a header."""
    return [header_in(row, sheet) for row in [row for row in rows if row][:ROWS_SEARCHED]]


def _is_sideways(header: Header) -> bool:
    """Tells whether a column is a header, and not a list that has “Name” in it by chance."""
    return header.is_of_characters and (header.name_column in (0, 1) or header.has_main_stat)


def _records(rows: list[Cells], sheet: Sheet) -> Iterator[tuple[Header, Cells]]:
    header = None
    for number, row in enumerate(rows):
        if _RULE.fullmatch("".join(row)):
            continue
        # A character who is called Hero, with “NPC” in their row, is no header.
        if not any(re.fullmatch(r"[-+−dD]?[0-9]+(%|d6| dice)?", cell) for cell in row):
            found = header_in(row, sheet)
            if found.is_of_characters:
                header = found
                continue
            is_a_header = found.name_column is not None or found.is_foreign
            if is_a_header and len(filled(row)) > 1 and not rows[number - 1]:
                # A table of something else starts here.
                header = None
        if header and _is_record(header, rows, number, sheet):
            yield header, row


def _is_record(header: Header, rows: list[Cells], number: int, sheet: Sheet) -> bool:
    row = rows[number]
    name = cell_at(row, header.name_column or 0)
    if _SUMMARY.fullmatch(folded(name)):
        return False
    if len(filled(row)) > 1:
        return bool(name) or any(re.search("[0-9]", cell_at(row, p)) for p in header.roles)
    # A cell on its own is a name, unless it reads as a note or is the next table's title.
    following = next((later for later in rows[number + 1 : number + 4] if later), [])
    is_title = header_in(following, sheet).is_of_characters
    return 0 < len(name) <= LONGEST_NAME and not _NOTE.match(name) and not is_title


def _what_is_wrong(header: Header, sheet: Sheet) -> str:
    example = f"Its header should be like “{sheet.header}”."
    first, second, *_ = sheet.headings
    if header.is_of_characters:
        return "The table has a header, but no characters under it."
    if header.name_column is not None and header.roles:
        lack = "has no Con column, and " if sheet.reads_con else ""
        return f"The table {lack}seems to list something else. {example}"
    if header.name_column is not None:
        return f"The table has names, but no column such as {first} or {second}. {example}"
    if len(header.roles) > 1 or {"con", "save"} & set(header.roles.values()):
        return f"The table has no Name column. {example}"
    return (
        "This is not a table with a Name column, a Foundry actor or a D&D Beyond character. "
        f"A table needs a header like “{sheet.header}”."
    )


def _read_row(header: Header, row: Cells, sheet: Sheet) -> FoundCharacter:
    saves = possible_saves(sheet.style)
    draft = Draft(RANGES | {"save": (saves[0], saves[-1])})
    cells: dict[str, list[CellValue]] = {}
    for place, role in header.roles.items():
        for cell in read_cell(role, cell_at(row, place), header.cells[place], sheet):
            cells.setdefault(cell.key, []).append(cell)
    if len(row) > len(header.cells) and any(r.doubt for rs in cells.values() for r in rs):
        # An unquoted comma in a name pushes every number into the wrong column.
        cells = {}
        draft.doubt("name", "The row has more cells than the header, so its numbers are left out.")
    elif len(row) > len(header.cells):
        draft.doubt("name", "The row has more cells than the header, so check its numbers.")
    elif len(filled(row)) == 1:
        draft.doubt("name", "The row has only a name, so it may be a heading.")
    counts = cells.pop("count", [])
    modifiers = cells.pop("con_modifier", [])
    for key, found in cells.items():
        _give_one_value(draft, key, found, sheet)
    _flag_con_and_save(draft, modifiers, sheet)
    name, count = _crowd(draft, cleaned(cell_at(row, header.name_column or 0)), counts)
    is_against_poison = any("poison" in heading for heading in header.headings_of("advantage"))
    return replace(draft.finish(name, "a table", count), advantage_against_poison=is_against_poison)


def _give_one_value(draft: Draft, key: str, cells: list[CellValue], sheet: Sheet) -> None:
    """Gives the draft one value, of which several columns may speak."""
    given = {cell.value: cell for cell in cells if cell.value is not None}
    if key == "poison" and len(given) > 1:
        # No entry under Resistances does not contradict one under Immunities.
        given.pop("normal", None)
    if len(given) > 1:
        values = " and ".join(sheet.written(key, value) for value in list(given)[:2])
        draft.doubt(key, f"Two columns disagree, giving {values}.")
    else:
        for value, cell in given.items():
            draft.give(key, value, cell.working)
    for cell in cells:
        if cell.doubt:
            draft.doubt(key, cell.doubt)


def _flag_con_and_save(draft: Draft, modifiers: list[CellValue], sheet: Sheet) -> None:
    con = draft.values.get("con")
    modifier = next((one.value for one in modifiers if isinstance(one.value, int)), None)
    if isinstance(con, int):
        if modifier not in (None, modifier_of(con)):
            draft.doubt("con", "The column of Con modifiers does not go with this score.")
        modifier = modifier_of(con)
    elif "con" not in draft.doubts:
        only = "" if modifier is None else f", only the modifier {signed(modifier)}"
        draft.doubt("con", f"The table gives no Con score{only}.")
    if "save" not in draft.values and "save" not in draft.doubts:
        hint = ""
        if modifier is not None and sheet.style == D20:
            hint = f", and Con alone would make it {signed(modifier)}"
        lacking = "save" if sheet.has_bonus else sheet.save_label
        draft.doubt("save", f"The table gives no {lacking}{hint}.")


def _crowd(draft: Draft, name: str, cells: list[CellValue]) -> tuple[str, int]:
    counts = []
    for pattern in _CROWDS:
        if found := pattern.fullmatch(name):
            if re.search(" X[0-9]+$", name) and not name.isupper():
                draft.doubt("name", f"“{shortened(name)}” was read as a crowd, but may be a name.")
            name = found["name"]
            counts.append(int(found["count"]))
            break
    for cell in cells:
        if isinstance(cell.value, int):
            counts.append(cell.value)
        if cell.doubt:
            draft.doubt("name", cell.doubt)
    count = max(1, counts[0]) if counts else 1
    if any(other != count for other in counts):
        draft.doubt("name", f"It is unclear how many there are, and {count:,} was taken.")
    return name, count
