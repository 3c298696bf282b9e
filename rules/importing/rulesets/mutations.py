"""Reads mutations, from one table with a Grade column or from a table for each grade."""

from rules.homebrew.layout import Row
from rules.importing.files.cells import Cells, flag_in, folded, range_in
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.tables import Table, grade_in

_KINDS = {"": True, "flaw": True, "gift": False}
_NO_GRADE = (
    "Skipped a table of mutations that has no grades. "
    "Give it a Grade column, or a title, that says minor, medium or major."
)


def mutation_tables(offered: list[Table]) -> list[Table]:
    """Chooses all that lie the same way, since a long table is printed in several parts."""
    return [table for table in offered if not table.is_turned] or offered


def read_mutations(tables: list[Table], context: ImportContext) -> list[Row]:
    rows = [row for table in tables for row in _read_table(table, context)]
    return [{"key": str(place)} | row for place, row in enumerate(rows)]


def _titled_grade(table: Table) -> str | None:
    return grade_in(table.heading("name")) or grade_in(table.caption)


def _read_table(table: Table, context: ImportContext) -> list[Row]:
    if "grade" not in table.header.roles and not _titled_grade(table):
        context.notes.append(_NO_GRADE)
        return []
    context.notes += table.skipped_columns(set(table.header.roles.values()))
    rolls = (range_in(table.cell(record, "roll")) for record in table.records)
    if any(roll and roll[1] not in (None, roll[0]) for roll in rolls):
        context.notes.append("Skipped the mutations’ ranges, as each row gets one face of a die.")
    if "kind" not in table.header.roles:
        context.notes.append("The mutations have no Kind column, so each is read as a flaw.")
    rows = []
    grade = "" if "grade" in table.header.roles else _titled_grade(table)
    for record in table.records:
        # A grade that is written once stands for the rows below it.
        if cell := table.cell(record, "grade"):
            grade = or_raw(grade_in(cell), cell)
        rows.append(
            {
                "name": context.name(table.cell(record, "name")),
                "grade": grade,
                "flaw": _is_flaw(table, record),
                "look": table.cell(record, "look"),
                "effect": table.cell(record, "effect"),
            }
        )
    return rows


def _is_flaw(table: Table, record: Cells) -> bool | str:
    cell = table.cell(record, "kind")
    # Under the heading “Flaw?”, the cells say yes or no.
    if folded(table.heading("kind")).rstrip("?") == "flaw" and (flag := flag_in(cell)) is not None:
        return flag
    return _KINDS.get(folded(cell), cell)
