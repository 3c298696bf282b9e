"""Reads and writes incubation, Con damage and drain, as a book prints them."""

import re
from collections.abc import Collection, Iterator, Sequence

from rules.homebrew.layout import Row
from rules.importing.files import cells
from rules.importing.files.cells import Cells, folded, is_nothing
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.tables import Table
from rules.mechanics.grid.book import Book, failure_role, outcomes
from rules.ruleset import Severity
from rules.units.clock import HOUR, ROUND, UNIT_NAMES, format_span


class DiseaseBook(Book):
    roles = ("incubation", "drain")
    headings = ("Fort DC", "Incubation", "Con damage on a pass", "On a failure", "Drain")

    def clues(self, roles: Collection[str], words: str) -> Iterator[tuple[int, str]]:
        if "incubation" in roles:
            yield 4, "has an incubation"
        if re.search(r"damage|\d con\b|\bfort", words):
            yield 3, "has damage or a Fortitude save"
        if re.search(r"d\d", words):
            yield 1, "has dice for results"

    def read(self, table: Table, record: Cells, context: ImportContext) -> Row:
        passed, failed = outcomes(table, record, context)
        return _incubation(table, record, context) | {
            "pass_damage": or_raw(cells.dice_in(passed), passed),
            "fail_damage": or_raw(cells.dice_in(failed), failed) if failed else "",
            "drain": _drains(table, record, context),
        }

    def write(self, severity: Severity) -> Sequence[str]:
        unit = UNIT_NAMES.get(severity.incubation_unit)
        if unit is None:
            unit = f"× {format_span(severity.incubation_unit)}"
        elif severity.incubation != "1":
            unit += "s"
        drain = "Yes" if severity.drain else "No"
        return [f"{severity.incubation} {unit}", severity.pass_damage, severity.fail_damage, drain]


def _incubation(table: Table, record: Cells, context: ImportContext) -> Row:
    cell = table.cell(record, "incubation")
    if is_nothing(cell) or re.fullmatch(r"immediate(ly)?|instant(ly|aneous)?", folded(cell)):
        context.notes.append("Where the file gives no incubation time, it is 1 round.")
        return {"incubation": "1", "incubation_unit": ROUND}
    read = cells.incubation_in(cell, cells.unit_in(table.heading("incubation")))
    # Bare dice are readable, so it is the missing unit that gets marked.
    dice, unit = read or (cell, "" if cells.dice_in(cell) else HOUR)
    return {"incubation": dice, "incubation_unit": unit}


def _drains(table: Table, record: Cells, context: ImportContext) -> bool:
    if cell := table.cell(record, "drain"):
        if cells.flag_in(cell) is None:
            context.notes.append(f"Read the drain “{cell:.80}” as 1 point of Con.")
        return cells.flag_in(cell) is not False
    drains = bool(cells.DRAIN.search(folded(table.cell(record, failure_role(table)))))
    prose = {table.header.roles.get(role) for role in ("folk_name", "symptoms")}
    marked = " ".join(cell for place, cell in enumerate(record) if place not in prose)
    for mark in sorted(cells.marks_in(marked)):
        text = context.footnotes.get(mark, "")
        if "drain" in text.casefold():
            drains = True
            context.notes.append(f"Read {mark} (“{text}”) as draining 1 Con on a failed save.")
        else:
            context.note_mark(mark)
    return drains
