"""The tables that are looked up by a number: damage bands, Creep stages and injuries."""

from itertools import pairwise

from rules.importing.files.cells import is_nothing, range_in
from rules.importing.rulesets.finder import Table
from rules.importing.rulesets.found import Row
from rules.importing.rulesets.reading import Reading


def read_lookup(table: Table, reading: Reading) -> list[Row]:
    kind = table.header.kind
    reading.notes += table.skipped_columns(set(table.header.roles.values()))
    rows: list[Row] = []
    ranges = []
    for place, record in enumerate(table.records):
        cell, severity = table.cell(record, "start"), table.cell(record, "severity")
        if kind == "bands" and not rows and is_nothing(severity) and not reading.verbatim:
            reading.notes.append(f"Skipped the damage band “{cell:.80}”, which does no harm.")
            continue
        span = range_in(cell)
        if span:
            ranges.append(span)
        row: Row = {"key": str(place)}
        row["multiple" if kind == "stages" else "start"] = span[0] if span else cell
        if kind == "bands":
            row["severity"] = reading.name(severity)
        else:
            row["name"] = reading.name(table.cell(record, "name"))
            row["text"] = table.cell(record, "text")
        rows.append(row)
    for (start, end), (following, _) in pairwise(sorted(ranges, key=lambda span: span[0])):
        if end is not None and end + 1 != following:
            reading.notes.append(f"Read {start}–{end} as ending where the next row starts.")
    return rows
