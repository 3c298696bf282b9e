"""Reads the exposure table, with levels down and times across, and its sickness table."""

import re
from collections.abc import Iterator, Set

from msgspec import structs

from rules.homebrew.layout import Row, Tables
from rules.importing.files.cells import (
    Cells,
    cell_at,
    dc_in,
    dice_in,
    filled,
    flag_in,
    folded,
    is_descending,
    is_nothing,
    tidy,
)
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.imported import with_keys
from rules.importing.rulesets.tables import Table
from rules.mechanics.grid.book import failure_role
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.ruleset import Severity
from rules.units.clock import format_span

_SOURCE = re.compile(r"\b(sources?|objects?|materials?|items?)\b")
_AREA = re.compile(r"\b(areas?|zones?|environments?)\b")


def fit(table: Table, severities: Set[str]) -> float:
    """Returns the share of its cells that name a severity or, with none known, could."""
    cells = filled([cell_at(row, place) for row in table.records for place in table.header.times])
    words = [folded(cell) for cell in cells if folded(cell) in severities or not is_nothing(cell)]
    if not words:
        return 0.01 if cells else 0
    if severities:
        return sum(1 for word in words if word in severities) / len(words)
    return sum(1 for word in words if word[:1].isalpha() and len(word) < 40) / len(words)


def read_exposure(tables: list[Table], severities: Set[str], context: ImportContext) -> Tables:
    """Joins tables that have the same times, such as one for areas and one for sources."""
    places = [_time_columns(table, severities) for table in tables]
    columns = [
        {"key": str(key), "span": _span(tables[0], place, context)}
        for key, place in enumerate(places[0])
    ]
    levels = [
        level
        for table, own in zip(tables, places, strict=True)
        for level in _levels(table, own, severities, context)
    ]
    if is_descending(list(tables[0].header.times.values())):
        columns.reverse()
        context.notes.append("Reversed the times, to put the shortest first.")
    return {"columns": columns, "levels": with_keys(levels, "level")}


def _time_columns(table: Table, severities: Set[str]) -> list[int]:
    """Finds the time columns, and any of severities whose heading the GM will have to mend."""
    times = table.header.times
    records = table.records
    words = {*severities, *(folded(cell_at(row, place)) for row in records for place in times)}
    words.discard("")
    taken = {table.name_column, *table.header.roles.values()}
    return [
        place
        for place in range(max(map(len, [table.header.cells, *records])))
        if place in times
        or (
            place not in taken
            and _holds_severities([cell_at(row, place) for row in records], words)
        )
    ]


def _holds_severities(column: Cells, severities: Set[str]) -> bool:
    if all(is_nothing(cell) or len(cell) > 80 for cell in column):
        return False
    words = [folded(cell) for cell in column]
    named = sum(word in severities for word in words)
    return named > 0 and 2 * (named + words.count("")) >= len(column)


def _span(table: Table, place: int, context: ImportContext) -> str:
    heading = cell_at(table.header.cells, place)
    if place not in table.header.times:
        return heading
    span = format_span(table.header.times[place])
    if not re.fullmatch(r"\d+ ?[a-z]+\.?|" + span, folded(heading)):
        context.notes.append(f"Read the column “{heading}” as stays of up to {span}.")
    return span


def _levels(
    table: Table, places: list[int], severities: Set[str], context: ImportContext
) -> Iterator[Row]:
    name_column = table.name_column
    group = table.caption
    context.notes += table.skipped_columns({name_column, *places, *table.header.roles.values()})
    for row in table.rows:
        if len(filled(row)) == 1:
            group = filled(row)[0]
            context.notes.append(f"Read “{group:.80}” as a heading or a note, and not a level.")
            continue
        name = context.name(cell_at(row, name_column))
        cells = [cell_at(row, place) for place in places]
        if not all(cells):
            context.notes.append(f"Read the empty cells of {name} as no sickness.")
        context.note_marks(" ".join(row))
        creep = table.cell(row, "creep")
        outer = " ".join(row[:name_column])
        yield {
            "name": name,
            "creep": or_raw(dice_in(creep), creep),
            "source": _is_source(table, row, f"{group} {outer}", context),
        } | {f"cell-{key}": _word(cell, severities, context) for key, cell in enumerate(cells)}


def _word(cell: str, severities: Set[str], context: ImportContext) -> str:
    is_named = cell.casefold() in severities or tidy(cell).casefold() in severities
    return context.name(cell) if is_named or not is_nothing(cell) else ""


def _is_source(table: Table, row: Cells, group: str, context: ImportContext) -> bool:
    if kind := table.cell(row, "kind"):
        return bool(_SOURCE.search(folded(kind)) or flag_in(kind))
    words = folded(f"{group} {cell_at(table.header.cells, table.name_column)}")
    if _SOURCE.search(words) and not _AREA.search(words):
        context.notes.append(f"Read the levels under “{group.strip():.80}” as sources, not areas.")
        return True
    return False


def put_mildest_first(tables: Tables, context: ImportContext) -> None:
    ranks = {row["key"]: rank for rank, row in enumerate(tables["severities"], start=1)}
    weights = [
        sum(ranks.get(cell, 0) for name, cell in level.items() if name.startswith("cell-"))
        for level in tables["levels"]
    ]
    if is_descending(weights):
        tables["levels"].reverse()
        context.notes.append("Reversed the levels, to put the mildest first.")


def likeliest_mechanic(table: Table, context: ImportContext) -> str:
    roles = table.header.roles
    results = [role for role in (failure_role(table), "pass", "critical", "dc") if role in roles]
    rows = [table.header.cells, *table.records]
    words = " ".join(folded(table.cell(row, role)) for row in rows for role in results)
    clues = [
        (weight, one.key, reason)
        for one in all_mechanics()
        if one.book
        for weight, reason in one.book.clues(roles, words)
    ]
    _, mechanic, reason = max(clues)
    context.notes.append(f"Chose {mechanic} rules, as the sickness table {reason}.")
    return mechanic


def read_severities(table: Table, mechanic: str, context: ImportContext) -> list[Row]:
    book = mechanic_named(mechanic).book
    assert book
    roles = ("dc", "pass", failure_role(table), "folk_name", "symptoms", *book.roles)
    used = {place for role, place in table.header.roles.items() if role in roles}
    name_column = table.name_column
    context.notes += table.skipped_columns({name_column, *used})
    rows = []
    for record in table.records:
        name = context.name(cell_at(record, name_column))
        dc = table.cell(record, "dc")
        if is_nothing(name) and is_nothing(dc):
            context.notes.append(f"Skipped the severity “{name}”, which has no DC.")
            continue
        rows.append(
            structs.asdict(Severity("", name, 0))
            | {"dc": or_raw(dc_in(dc), dc)}
            | {role: table.cell(record, role) for role in ("folk_name", "symptoms")}
            | book.read(table, record, context)
        )
    dcs = [row["dc"] for row in rows if isinstance(row["dc"], int)]
    if not context.verbatim and is_descending(dcs):
        rows.reverse()
        context.notes.append("Reversed the severities, to put the lowest DC first.")
    return with_keys(rows, "severity")
