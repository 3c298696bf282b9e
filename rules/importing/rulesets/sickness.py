"""Reads the sickness table, which has a DC and results for each severity."""

from msgspec import structs

from rules.homebrew.layout import Row
from rules.importing.files import cells
from rules.importing.files.cells import folded, is_nothing
from rules.importing.files.worksheets import cell_at, is_descending
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.imported import with_keys
from rules.importing.rulesets.tables import Table
from rules.mechanics.grid.book import failure_role
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.ruleset import Severity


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
    context.notes.append(f"Chose the {mechanic} mechanic, as the sickness table {reason}.")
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
            | {"dc": or_raw(cells.dc_in(dc), dc)}
            | {role: table.cell(record, role) for role in ("folk_name", "symptoms")}
            | book.read(table, record, context)
        )
    dcs = [row["dc"] for row in rows if isinstance(row["dc"], int)]
    if not context.verbatim and is_descending(dcs):
        rows.reverse()
        context.notes.append("Turned the severities round, to put the lowest DC first.")
    return with_keys(rows, "severity")
