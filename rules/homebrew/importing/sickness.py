"""The sickness table: a DC and results for each severity."""

import re

from msgspec import structs

from rules.homebrew.importing import cells
from rules.homebrew.importing.cells import folded, is_nothing
from rules.homebrew.importing.finder import Table, at
from rules.homebrew.importing.found import Row
from rules.homebrew.importing.grids import Cells
from rules.homebrew.importing.reading import Reading, or_raw, with_keys
from rules.ruleset import Mechanic, Severity
from rules.units.clock import HOUR, ROUND

_FAILURES = ("both", "fail", "damage", "effect")
_OWN_ROLES = {"disease": ("incubation", "drain"), "exhaustion": ("critical",)}


def mechanic_of(table: Table, reading: Reading) -> Mechanic:
    roles = table.header.roles
    results = [role for role in (_failure_role(table), "pass", "critical", "dc") if role in roles]
    rows = [table.header.cells, *table.records]
    words = " ".join(folded(table.cell(row, role)) for row in rows for role in results)
    clues: list[tuple[object, Mechanic, str]] = [
        ("exhaust" in words, "exhaustion", "speaks of exhaustion"),
        ("incubation" in roles, "disease", "has an incubation"),
        (re.search(r"damage|\d con\b|\bfort", words), "disease", "has damage or a Fortitude save"),
        ("critical" in roles or "level" in words, "exhaustion", "has levels or a critical failure"),
        (re.search(r"d\d", words), "disease", "has dice for results"),
        (True, "exhaustion", "shows no sign of the other"),
    ]
    mechanic, reason = next((mechanic, reason) for clue, mechanic, reason in clues if clue)
    reading.notes.append(f"Chose the {mechanic} mechanic, as the sickness table {reason}.")
    return mechanic


def read_severities(table: Table, mechanic: Mechanic, reading: Reading) -> list[Row]:
    roles = ("dc", "pass", _failure_role(table), "folk_name", "symptoms", *_OWN_ROLES[mechanic])
    used = {place for role, place in table.header.roles.items() if role in roles}
    name_column = table.name_column
    reading.notes += table.skipped_columns({name_column, *used})
    rows = []
    for record in table.records:
        name, dc = reading.name(at(record, name_column)), table.cell(record, "dc")
        if is_nothing(name) and is_nothing(dc):
            reading.notes.append(f"Skipped the severity “{name}”, which has no DC.")
            continue
        results = _disease if mechanic == "disease" else _exhaustion
        rows.append(
            structs.asdict(Severity("", name, 0))
            | {"dc": or_raw(cells.dc_in(dc), dc)}
            | {role: table.cell(record, role) for role in ("folk_name", "symptoms")}
            | results(table, record, reading)
        )
    return with_keys(_mildest_first(rows, reading), "severity")


def _mildest_first(rows: list[Row], reading: Reading) -> list[Row]:
    dcs = [row["dc"] for row in rows if isinstance(row["dc"], int)]
    if reading.verbatim or dcs == sorted(dcs) or dcs != sorted(dcs, reverse=True):
        return rows
    reading.notes.append("Turned the severities round, to put the lowest DC first.")
    return rows[::-1]


def _failure_role(table: Table) -> str:
    return next((role for role in _FAILURES if role in table.header.roles), "")


def _outcomes(table: Table, record: Cells, reading: Reading) -> tuple[str, str]:
    """The cells for a pass and for a failure."""
    role = _failure_role(table)
    cell, heading = table.cell(record, role), folded(table.heading(role))
    if "pass" in table.header.roles:
        return table.cell(record, "pass"), cell
    if cell.count("/") != 1 or is_nothing(cell) or re.search("initial|secondary|crit", heading):
        reading.notes.append("The file gives no result for a passed save, so a pass does no harm.")
        return "", cell
    first, second = (part.strip() for part in cell.split("/"))
    if role != "both":
        reading.notes.append("Read results with a “/” as a pass, then a failure.")
    return (second, first) if re.search("fail.*(success|pass)", heading) else (first, second)


def _disease(table: Table, record: Cells, reading: Reading) -> Row:
    passed, failed = _outcomes(table, record, reading)
    return _incubation(table, record, reading) | {
        "pass_damage": or_raw(cells.dice_in(passed), passed),
        "fail_damage": or_raw(cells.dice_in(failed), failed) if failed else "",
        "drain": _drains(table, record, reading),
    }


def _incubation(table: Table, record: Cells, reading: Reading) -> Row:
    cell = table.cell(record, "incubation")
    if is_nothing(cell) or re.fullmatch(r"immediate(ly)?|instant(ly|aneous)?", folded(cell)):
        reading.notes.append("Where the file gives no incubation time, it is 1 round.")
        return {"incubation": "1", "incubation_unit": ROUND}
    read = cells.incubation_in(cell, cells.unit_in(table.heading("incubation")))
    # Bare dice are readable, so it is the missing unit that gets marked.
    dice, unit = read or (cell, "" if cells.dice_in(cell) else HOUR)
    return {"incubation": dice, "incubation_unit": unit}


def _drains(table: Table, record: Cells, reading: Reading) -> bool:
    if cell := table.cell(record, "drain"):
        if cells.flag_in(cell) is None:
            reading.notes.append(f"Read the drain “{cell:.80}” as 1 point of Con.")
        return cells.flag_in(cell) is not False
    drains = bool(cells.DRAIN.search(folded(table.cell(record, _failure_role(table)))))
    prose = {table.header.roles.get(role) for role in ("folk_name", "symptoms")}
    marked = " ".join(cell for place, cell in enumerate(record) if place not in prose)
    for mark in sorted(cells.marks_in(marked)):
        text = reading.footnotes.get(mark, "")
        if "drain" in text.casefold():
            drains = True
            reading.notes.append(f"Read {mark} (“{text}”) as draining 1 Con on a failed save.")
        else:
            reading.note_mark(mark)
    return drains


def _exhaustion(table: Table, record: Cells, reading: Reading) -> Row:
    passed, failed = _outcomes(table, record, reading)
    critical = table.cell(record, "critical")
    if not critical:
        critical = failed
        reading.notes.append("Where the file gives no critical failure, it is a plain failure.")
    reading.note_marks(f"{passed} {failed} {critical}")
    return {
        "pass_levels": or_raw(cells.levels_in(passed), passed),
        "fail_levels": or_raw(cells.levels_in(failed), failed) if failed else "",
        "critical_levels": or_raw(cells.levels_in(critical), critical) if critical else "",
    }
