"""Reads one row of a table as a character or a crowd."""

import re
from dataclasses import replace

from rules.importing.characters.draft import Draft, FoundCharacter, cleaned, shortened
from rules.importing.characters.fields import signed, written
from rules.importing.characters.fifth_edition import modifier_of
from rules.importing.characters.table_cells import CellValue, read_cell
from rules.importing.characters.table_headers import Header
from rules.importing.files.worksheets import Cells, cell_at, filled

_CROWDS = (
    re.compile(r"(?P<name>.+?)(?: x| ?×) ?(?P<count>[0-9]{1,6})", re.IGNORECASE),
    re.compile(r"(?P<name>.+?) ?\([x×] ?(?P<count>[0-9]{1,6})\)", re.IGNORECASE),
    re.compile(r"(?P<count>[0-9]{1,6}) ?[x×] (?P<name>.+)", re.IGNORECASE),
)


def read_row(header: Header, row: Cells) -> FoundCharacter:
    draft = Draft()
    readings: dict[str, list[CellValue]] = {}
    for place, role in header.roles.items():
        for reading in read_cell(role, cell_at(row, place), header.cells[place]):
            readings.setdefault(reading.key, []).append(reading)
    if len(row) > len(header.cells) and any(r.doubt for rs in readings.values() for r in rs):
        # An unquoted comma in a name pushes every number into the wrong column.
        readings = {}
        draft.doubt("name", "The row has more cells than the header, so its numbers are left out.")
    elif len(row) > len(header.cells):
        draft.doubt("name", "The row has more cells than the header, so check its numbers.")
    elif len(filled(row)) == 1:
        draft.doubt("name", "The row has only a name, so it may be a heading.")
    counts = readings.pop("count", [])
    modifiers = readings.pop("con_modifier", [])
    for key, found in readings.items():
        _give_one_value(draft, key, found)
    _flag_con_and_save(draft, modifiers)
    name, count = _crowd(draft, cleaned(cell_at(row, header.name_column or 0)), counts)
    is_against_poison = any("poison" in heading for heading in header.headings_of("advantage"))
    return replace(draft.finish(name, "a table", count), advantage_against_poison=is_against_poison)


def _give_one_value(draft: Draft, key: str, readings: list[CellValue]) -> None:
    """Gives the draft one value, of which several columns may speak."""
    given = {reading.value: reading for reading in readings if reading.value is not None}
    if key == "poison" and len(given) > 1:
        # No entry under Resistances does not contradict one under Immunities.
        given.pop("normal", None)
    if len(given) > 1:
        values = " and ".join(written(key, value) for value in list(given)[:2])
        draft.doubt(key, f"Two columns disagree, giving {values}.")
    else:
        for value, reading in given.items():
            draft.give(key, value, reading.working)
    for reading in readings:
        if reading.doubt:
            draft.doubt(key, reading.doubt)


def _flag_con_and_save(draft: Draft, modifiers: list[CellValue]) -> None:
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
        hint = "" if modifier is None else f", and Con alone would make it {signed(modifier)}"
        draft.doubt("save", f"The table gives no save{hint}.")


def _crowd(draft: Draft, name: str, readings: list[CellValue]) -> tuple[str, int]:
    counts = []
    for pattern in _CROWDS:
        if found := pattern.fullmatch(name):
            if re.search(" X[0-9]+$", name) and not name.isupper():
                draft.doubt("name", f"“{shortened(name)}” was read as a crowd, but may be a name.")
            name = found["name"]
            counts.append(int(found["count"]))
            break
    for reading in readings:
        if isinstance(reading.value, int):
            counts.append(reading.value)
        if reading.doubt:
            draft.doubt("name", reading.doubt)
    count = max(1, counts[0]) if counts else 1
    if any(other != count for other in counts):
        draft.doubt("name", f"It is unclear how many there are, and {count:,} was taken.")
    return name, count
