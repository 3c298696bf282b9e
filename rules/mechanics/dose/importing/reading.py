"""Reads the levels and thresholds of somebody's document into the editor's rows."""

import re

from rules.homebrew.layout import Row, Rows
from rules.importing.files.cells import (
    Cells,
    ParsedFile,
    cell_at,
    dc_in,
    filled,
    folded,
    is_descending,
    is_nothing,
    tidy,
)
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.imported import with_keys
from rules.importing.rulesets.tables import Table, check_rows
from rules.mechanics.dose.importing import cells
from rules.mechanics.dose.importing.columns import likeliest, tables_of_either_kind
from rules.mechanics.dose.importing.exported import COLUMNS, SETTINGS, usual_row
from rules.mechanics.dose.ruleset import Tick, usual_tick
from rules.mechanics.dose.validation import LONGEST_WORD
from rules.ruleset import LONGEST_TEXT
from rules.units.clock import format_span

_SPELLINGS = {"msv": "mSv", "sv": "Sv", "gy": "Gy", "rad": "rads", "rem": "rems"}
_HARMLESS = ("fine", "healthy", "normal", "well", "unaffected")


def read_file(file: ParsedFile, context: ImportContext) -> Rows | None:
    tables = tables_of_either_kind(file)
    if not tables:
        return None
    levels, stages = (likeliest(tables, kind, context) for kind in ("levels", "stages"))
    check_rows({table.header.kind: table.records for table in (levels, stages) if table})
    context.notes.append("There is no exposure table, so this was read as a count that adds up.")
    measure = _first_measure(levels, stages)
    rows = {
        "levels": with_keys(_levels(levels, measure, context), "level") if levels else [],
        "stages": with_keys(_stages(stages, measure, context), "stage") if stages else [],
    }
    context.notes += [f"Found no {kind}." for kind, found in rows.items() if not found]
    return Rows(_settings(levels, stages, measure, context), rows)


def _first_measure(*tables: Table | None) -> str:
    """Returns the first unit named. A number in any other is left for its author to convert."""
    texts = (
        table.cell(row, role)
        for table in filter(None, tables)
        for row in (*table.records, table.header.cells)
        for role in ("rate", "gain", "at")
    )
    return next(filter(None, map(cells.measure_in, texts)), "")


def _is_in(measure: str, cell: str, heading: str) -> bool:
    return (cells.measure_in(cell) or cells.measure_in(heading)) in ("", measure)


def _note_skipped(table: Table, used: set[int], context: ImportContext) -> None:
    context.notes += table.notes + table.skipped_columns(used)
    for row in table.rows:
        if len(filled(row)) == 1:
            context.notes.append(f"Skipped “{filled(row)[0]:.80}”, which has nothing beside it.")


def _levels(table: Table, measure: str, context: ImportContext) -> list[Row]:
    name_column = table.name_column
    _note_skipped(table, {name_column, *table.header.roles.values()}, context)
    rows = []
    for record in table.records:
        name = tidy(cell_at(record, name_column))
        context.note_marks(" ".join(record))
        level = _level(table, record, measure)
        passed = table.cell(record, "pass")
        if not level["half_on_pass"] and not is_nothing(passed):
            context.notes.append(f"A pass gains half or nothing, so “{passed:.80}” was skipped.")
        is_harmless = level["gain"] and is_nothing(level["gain"])
        if is_harmless and not level["dc"] and not level["first"]:
            context.notes.append(f"Skipped the level “{name:.80}”, which does no harm.")
        else:
            rows.append(level | {"name": f"Level {name}" if name.isdecimal() else name})
    if any(not row["dc"] and row["tick"] == "end" for row in rows):
        context.notes.append("A gain with no save comes as each interval ends, and not before.")
    if _is_worst_first(rows):
        rows.reverse()
        context.notes.append("Reversed the levels, to put the mildest first.")
    return rows


def _level(table: Table, record: Cells, measure: str) -> Row:
    dc, every, reminder = (table.cell(record, role) for role in ("dc", "every", "reminder"))
    rounds = cells.interval_under(every, table.heading("every"))
    if "rate" in table.header.roles:
        gain, heading = _rate_cell(table, record)
        amount = cells.amount_in(gain) if rounds else None
        if rate := cells.rate_under(gain, heading):
            amount, rounds = rate
        elif interval := cells.interval_of_rate(gain, heading):
            amount = None
            rounds = interval
    else:
        gain = table.cell(record, "gain")
        heading = table.heading("gain")
        amount = cells.amount_in(gain)
    if not _is_in(measure, gain, heading):
        amount = None
        gain = _with_its_unit(gain, heading)
    return usual_row(COLUMNS["levels"]) | {
        "every": format_span(rounds) if rounds else every,
        "tick": _tick(every, has_save=not is_nothing(dc)),
        "first": _instant_dose(table, record, measure),
        "dc": "" if is_nothing(dc) else or_raw(dc_in(dc), dc),
        "gain": amount.text if amount else gain,
        "half_on_pass": bool(re.search("hal[fv]", folded(table.cell(record, "pass")))),
        "reminder": "" if is_nothing(reminder) else reminder,
    }


def _tick(every: str, *, has_save: bool) -> Tick:
    if said := re.search(r"\b(start|end) of\b", folded(every)):
        return "end" if said[1] == "end" else "start"
    return usual_tick(has_save=has_save)


def _instant_dose(table: Table, record: Cells, measure: str) -> str:
    cell = table.cell(record, "first")
    heading = table.heading("first")
    if is_nothing(cell):
        return ""
    if not _is_in(measure, cell, heading):
        return _with_its_unit(cell, heading)
    amount = cells.amount_in(cell)
    return amount.text if amount else cell


def _with_its_unit(cell: str, heading: str) -> str:
    """Returns a cell in another unit, in a form that no dice box takes until it is converted."""
    return f"{cell} (convert from {cells.measure_in(cell) or cells.measure_in(heading)})"


def _rate_cell(table: Table, record: Cells) -> tuple[str, str]:
    """Returns the cell and its heading. Of a column for each interval, only one may be filled."""
    own = table.cell(record, "rate"), table.heading("rate")
    others = ((cell_at(record, n), heading) for n, heading in enumerate(table.header.cells))
    timed = (pair for pair in others if cells.interval_of(pair[1]) and not is_nothing(pair[0]))
    return next(timed, own) if is_nothing(own[0]) else own


def _is_worst_first(levels: list[Row]) -> bool:
    """Judges the levels by their DCs or else their rates, of those that can be read."""
    dangers: list[float] = [level["dc"] for level in levels if isinstance(level["dc"], int)]
    if any(level["dc"] == "" for level in levels) or len(set(dangers)) <= 1:
        dangers = []
        for level in levels:
            amount = cells.amount_in(level["gain"])
            every = cells.interval_in(level["every"])
            if not every or (level["gain"] and not (amount and not amount.unit)):
                continue
            dangers.append((amount.dice.low + amount.dice.high if amount else 1) / every)
    return is_descending(dangers)


def _stages(table: Table, measure: str, context: ImportContext) -> list[Row]:
    _note_skipped(table, set(table.header.roles.values()), context)
    heading = table.heading("at")
    texts = [table.cell(record, "at") for record in table.records]
    thresholds = [cells.threshold_in(t) if _is_in(measure, t, heading) else None for t in texts]
    places = [one.start or (one.stop or 1) - 1 for one in thresholds if one]
    found = list(zip(table.records, thresholds, strict=True))
    if is_descending(places):
        found.reverse()
        context.notes.append("Reversed the stages, to put the lowest first.")
    rows = []
    stop = 0
    for record, threshold in found:
        row = _stage(table, record)
        if threshold:
            start = threshold.start or stop
            stop = threshold.stop or 0
            row["at"] = start
            if threshold.is_a_percentage:
                row |= {"at": 0, "share": f"{start / 100:g}"}
        rows.append(row)
    if rows and _is_no_stage(table, rows[0]):
        context.notes.append("Skipped the first row of thresholds, at which nothing is wrong yet.")
        del rows[0]
    elif rows and (rows[0]["at"], rows[0]["share"]) == (0, "0"):
        rows[0]["at"] = 1
    _name_stages(rows, folded(heading))
    context.notes.append("Read death, speed and saves from each stage’s own words. Check them.")
    return rows


def _name_stages(rows: list[Row], heading: str) -> None:
    """Names each nameless stage as the book would, such as “Level 3”."""
    word = re.search("level|stage", heading)
    for number, row in enumerate(rows, start=1):
        if not row["name"] and row["dead"] and all(other["name"] != "Dead" for other in rows):
            row["name"] = "Dead"
        elif not row["name"] and word and row["at"]:
            row["name"] = f"{word[0].title()} {row['at']}"
        elif not row["name"]:
            row["name"] = f"Stage {number}"


def _stage(table: Table, record: Cells) -> Row:
    start, name, text = (table.cell(record, role) for role in ("at", "name", "text"))
    unit = cells.measure_in(table.heading("at"))
    return (
        usual_row(COLUMNS["stages"])
        | {"at": start if cells.measure_in(start) else f"{start} {unit}".strip()}
        | cells.effects_in(text[:LONGEST_TEXT])
        | {"name": tidy(name), "text": "" if is_nothing(text) else text}
        | {"dead": cells.means_death(name) or cells.means_death(text)}
    )


def _is_no_stage(table: Table, row: Row) -> bool:
    """Tells whether the first row says that all is well."""
    is_well = {n: is_nothing(row[n]) or folded(row[n]) in _HARMLESS for n in ("name", "text")}
    if (row["at"], row["share"]) != (0, "0"):
        return all(is_well.values())
    # A row that starts at 0 needs only one of its words to say so.
    has_no_effect = "text" in table.header.roles and is_well["text"]
    return has_no_effect or (bool(row["name"]) and is_well["name"])


def _settings(
    levels: Table | None, stages: Table | None, measure: str, context: ImportContext
) -> Row:
    counter = _SPELLINGS.get(measure, measure) or _counter(levels, stages)
    context.notes.append(f"Took the count to be in “{counter}”.")
    settings = usual_row(SETTINGS) | {"counter": counter}
    if re.fullmatch("con(stitution)? drain", counter):
        settings |= {"counter": "Con drain", "drains_con": True}
    if levels and re.search(r"\bfort", folded(levels.heading("dc"))):
        settings["save_name"] = "Fortitude"
    return settings


def _counter(levels: Table | None, stages: Table | None) -> str:
    """Returns the unit that the gains are given in, or else one from a heading."""
    headings = [stages.heading("at")] if stages else []
    if levels:
        headings += [levels.heading("rate"), levels.heading("gain")]
        for record in reversed(levels.records):
            rate = cells.rate_in(levels.cell(record, "rate"))
            amount = rate.amount if rate else cells.amount_in(levels.cell(record, "gain"))
            if amount and 0 < len(amount.unit) <= LONGEST_WORD:
                return re.sub(r"^(level|point)$", r"\1s", amount.unit)
    words = " ".join(map(folded, headings))
    return "levels" if "level" in words and "point" not in words else "points"
