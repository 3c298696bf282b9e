"""The exposure table: levels down, time across."""

import re
from collections.abc import Iterator, Set

from rules.importing.files.cells import dice_in, flag_in, folded, is_nothing, tidy
from rules.importing.files.grids import Cells, filled
from rules.importing.rulesets.finder import Table, at
from rules.importing.rulesets.found import Row, Tables
from rules.importing.rulesets.reading import Reading, or_raw, with_keys
from rules.units.clock import format_span

_SOURCE = re.compile(r"\b(sources?|objects?|materials?|items?)\b")
_AREA = re.compile(r"\b(areas?|zones?|environments?)\b")


def fit(table: Table, severities: Set[str]) -> float:
    """The share of its cells that name a severity or, with none known, could."""
    cells = filled([at(row, place) for row in table.records for place in table.header.times])
    words = [folded(cell) for cell in cells if folded(cell) in severities or not is_nothing(cell)]
    if not words:
        return 0.01 if cells else 0
    if severities:
        return sum(1 for word in words if word in severities) / len(words)
    return sum(1 for word in words if word[:1].isalpha() and len(word) < 40) / len(words)


def read_exposure(tables: list[Table], severities: Set[str], reading: Reading) -> Tables:
    """Several tables with the same times, such as one for areas and one for sources, are joined."""
    places = [_time_columns(table, severities) for table in tables]
    first = tables[0].header
    columns = [
        {"key": str(key), "span": _span(tables[0], place, reading)}
        for key, place in enumerate(places[0])
    ]
    levels = [
        level
        for table, own in zip(tables, places, strict=True)
        for level in _levels(table, own, severities, reading)
    ]
    spans = list(first.times.values())
    if spans != sorted(spans) and spans == sorted(spans, reverse=True):
        columns.reverse()
        reading.notes.append("Turned the times round, to put the shortest first.")
    return {"columns": columns, "levels": with_keys(levels, "level")}


def _time_columns(table: Table, severities: Set[str]) -> list[int]:
    """A column of severities counts even if its heading cannot be read, so it can be mended."""
    times, records = table.header.times, table.records
    words = {*severities, *(folded(at(row, place)) for row in records for place in times)} - {""}
    taken = {table.name_column, *table.header.roles.values()}
    return [
        place
        for place in range(max(map(len, [table.header.cells, *records])))
        if place in times
        or (
            place not in taken
            and any(folded(at(row, place)) in words for row in records)
            and not all(is_nothing(at(row, place)) or len(at(row, place)) > 80 for row in records)
            and _is_at_least_half(records, place, {*words, ""})
        )
    ]


def _is_at_least_half(records: list[Cells], place: int, words: Set[str]) -> bool:
    """Whether these words make up at least half of a column."""
    matches = sum(1 for row in records if folded(at(row, place)) in words)
    return 2 * matches >= len(records)


def _span(table: Table, place: int, reading: Reading) -> str:
    heading = at(table.header.cells, place)
    if place not in table.header.times:
        return heading
    span = format_span(table.header.times[place])
    if not re.fullmatch(r"\d+ ?[a-z]+\.?|" + span, folded(heading)):
        reading.notes.append(f"Read the column “{heading}” as stays of up to {span}.")
    return span


def _levels(
    table: Table, places: list[int], severities: Set[str], reading: Reading
) -> Iterator[Row]:
    name_column, group = table.name_column, table.caption
    reading.notes += table.skipped_columns({name_column, *places, *table.header.roles.values()})
    for row in table.rows:
        if len(filled(row)) == 1:
            group = filled(row)[0]
            reading.notes.append(f"Read “{group:.80}” as a heading or a note, and not a level.")
            continue
        name = reading.name(at(row, name_column))
        cells = [at(row, place) for place in places]
        if not all(cells):
            reading.notes.append(f"Read the empty cells of {name} as no sickness.")
        reading.note_marks(" ".join(row))
        creep = table.cell(row, "creep")
        outer = " ".join(row[:name_column])
        yield {
            "name": name,
            "creep": or_raw(dice_in(creep), creep),
            "source": _is_source(table, row, f"{group} {outer}", reading),
        } | {f"cell-{key}": _word(cell, severities, reading) for key, cell in enumerate(cells)}


def _word(cell: str, severities: Set[str], reading: Reading) -> str:
    is_named = cell.casefold() in severities or tidy(cell).casefold() in severities
    return reading.name(cell) if is_named or not is_nothing(cell) else ""


def _is_source(table: Table, row: Cells, group: str, reading: Reading) -> bool:
    if kind := table.cell(row, "kind"):
        return bool(_SOURCE.search(folded(kind)) or flag_in(kind))
    words = folded(f"{group} {at(table.header.cells, table.name_column)}")
    if _SOURCE.search(words) and not _AREA.search(words):
        reading.notes.append(f"Read the levels under “{group.strip():.80}” as sources, not areas.")
        return True
    return False


def put_mildest_first(tables: Tables, reading: Reading) -> None:
    ranks = {row["key"]: rank for rank, row in enumerate(tables["severities"], start=1)}
    weights = [
        sum(ranks.get(cell, 0) for name, cell in level.items() if name.startswith("cell-"))
        for level in tables["levels"]
    ]
    if weights != sorted(weights) and weights == sorted(weights, reverse=True):
        tables["levels"].reverse()
        reading.notes.append("Turned the levels round, to put the mildest first.")
