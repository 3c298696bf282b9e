"""Writes and reads the tables of Radsite's Markdown and xlsx exports, which hold every field."""

from typing import NamedTuple

from rules.dice.styles import D20
from rules.homebrew.layout import Line, Row, Rows
from rules.importing.files.cells import Cells, ParsedFile, cell_at, filled, flag_in, folded
from rules.importing.rulesets.imported import with_keys
from rules.importing.rulesets.tables import Header, Table, tables_in
from rules.mechanics.dose.ruleset import USUAL_COUNTER, USUAL_SAVE


class Column(NamedTuple):
    heading: str
    usual: str | int | bool = ""
    """An empty cell stands for this."""
    is_always_shown: bool = False


COLUMNS = {
    "levels": {
        "name": Column("Level", is_always_shown=True),
        "every": Column("Every", is_always_shown=True),
        "tick": Column("Ticks at its", "start"),
        "dc": Column("DC"),
        "gain": Column("Gain", is_always_shown=True),
        "first": Column("Instant dose"),
        "half_on_pass": Column("Half on a pass", False),
        "bad_miss": Column("Bad miss by"),
        "bad_gain": Column("Gain on a bad miss"),
        "at_least": Column("Raises to", False),
        "source": Column("Source", False),
        "hit_points": Column("Hit points at the first save"),
        "reminder": Column("Reminder"),
    },
    "stages": {
        "name": Column("Stage", is_always_shown=True),
        "at": Column("From", 0, is_always_shown=True),
        "share": Column("Share of the limit", "0"),
        "save": Column("Saves", 0),
        "disadvantage": Column("Disadvantage", False),
        "speed": Column("Speed", "1"),
        "dead": Column("Dead", False),
        "hurts": Column("Every save costs hit points", False),
        "text": Column("Symptoms"),
        "reminder": Column("Reminder"),
    },
}
SETTINGS = {
    "counter": Column("Counted in", USUAL_COUNTER, is_always_shown=True),
    "save_name": Column("Save", USUAL_SAVE),
    "save_style": Column("How the game rolls", "over"),
    "save_dice": Column("Save dice", D20.dice),
    "naturals": Column("A natural 1 fails and a 20 passes", False),
    "drains_con": Column("The dose is lost Con", False),
    "is_poison": Column("Radiation is a poison", False),
    "dc_rise": Column("The DC rises by", 0),
    "rise_on": Column("It rises after each", "save"),
    "recovery_amount": Column("Recovery"),
    "recovery_every": Column("Recovery comes"),
    "dice": Column("Special dice"),
    "left_to_table": Column("Left to the table"),
}
_DC_HEADINGS = {"under": "Penalty", "wild": "Target", "pool": "Sixes"}
_SETTINGS_HEADER = ["Setting", "Value"]


def usual_row(columns: dict[str, Column]) -> Row:
    return {name: column.usual for name, column in columns.items()}


def write(rows: Rows) -> dict[str, list[Line]]:
    """Returns the tables by title, without the columns that say nothing."""
    written: dict[str, list[Line]] = {}
    headings = {"dc": _DC_HEADINGS.get(str(rows.settings["save_style"]), "DC")}
    for kind, columns in COLUMNS.items():
        table = rows.tables[kind]
        shown = [name for name, c in columns.items() if any(_says(c, row[name]) for row in table)]
        header = [headings.get(name, columns[name].heading) for name in shown]
        written[kind.capitalize()] = [header, *([_cell(r[name]) for name in shown] for r in table)]
    given = ((column, rows.settings[name]) for name, column in SETTINGS.items())
    settings = ([column.heading, _cell(value)] for column, value in given if _says(column, value))
    return written | {"Settings": [_SETTINGS_HEADER, *settings]}


def _says(column: Column, value: object) -> bool:
    return column.is_always_shown or value != column.usual


def _cell(value: str | int | bool) -> str | int:
    if isinstance(value, bool):
        return "Yes" if value else ""
    return value


def read(file: ParsedFile) -> Rows | None:
    found: dict[str, Table] = {}
    for table in (table for sheet in file.worksheets for table in tables_in(sheet, _header_in)):
        found.setdefault(table.header.kind, table)
    if "levels" not in found:
        return None
    tables = {kind: _rows(found[kind]) if kind in found else [] for kind in COLUMNS}
    with_keys(tables["levels"], "level")
    with_keys(tables["stages"], "stage")
    records = found["settings"].records if "settings" in found else []
    cells = {folded(record[0]): cell_at(record, 1) for record in records}
    settings = {name: _value(c, cells.get(folded(c.heading), "")) for name, c in SETTINGS.items()}
    return Rows(settings, tables)


def _header_in(cells: Cells) -> Header | None:
    dc_words = set(map(folded, _DC_HEADINGS.values()))
    words = ["dc" if word in dc_words else word for word in map(folded, cells)]
    if filled(words) == [folded(heading) for heading in _SETTINGS_HEADER]:
        return Header("settings", cells, {}, {})
    for kind, columns in COLUMNS.items():
        headings = {name: folded(column.heading) for name, column in columns.items()}
        roles = {name: words.index(word) for name, word in headings.items() if word in words}
        if all(name in roles for name, column in columns.items() if column.is_always_shown):
            return Header(kind, cells, roles, {})
    return None


def _rows(table: Table) -> list[Row]:
    columns = COLUMNS[table.header.kind]
    return [
        {name: _value(column, table.cell(record, name)) for name, column in columns.items()}
        for record in table.records
    ]


def _value(column: Column, cell: str) -> str | int | bool:
    return bool(flag_in(cell)) if isinstance(column.usual, bool) else cell or column.usual
