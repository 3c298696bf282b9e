"""Reads the levels and thresholds of somebody's document into the editor's rows."""

import re

from rules.homebrew.importing.cells import dc_in, folded, is_nothing, tidy, unit_in
from rules.homebrew.importing.finder import Table, at, check_rows
from rules.homebrew.importing.found import Row
from rules.homebrew.importing.grids import Cells, Document
from rules.homebrew.importing.reading import Reading, or_raw, with_keys
from rules.homebrew.layout import Rows
from rules.homebrew.validation import LONGEST_TEXT
from rules.mechanics.dose import cells
from rules.mechanics.dose.finding import likeliest, tables_of_either_kind
from rules.mechanics.dose.own_tables import COLUMNS, SETTINGS, usual_row
from rules.mechanics.dose.validation import LONGEST_WORD
from rules.units.clock import format_span

_HARMLESS = ("fine", "healthy", "normal", "well", "unaffected")


def read_document(document: Document, reading: Reading) -> Rows | None:
    tables = tables_of_either_kind(document)
    if not tables:
        return None
    levels, stages = (likeliest(tables, kind, reading) for kind in ("levels", "stages"))
    check_rows({table.header.kind: table.records for table in (levels, stages) if table})
    reading.notes.append("There is no exposure grid, so this was read as a count that adds up.")
    rows = {
        "levels": with_keys(_levels(levels, reading), "level") if levels else [],
        "stages": with_keys(_stages(stages, reading), "stage") if stages else [],
    }
    reading.notes += [f"Found no {kind}." for kind, found in rows.items() if not found]
    return Rows(_settings(levels, stages, reading), rows)


def _levels(table: Table, reading: Reading) -> list[Row]:
    roles, name_column = table.header.roles, table.name_column
    reading.notes += table.notes + table.skipped_columns({name_column, *roles.values()})
    rows = []
    for record in table.records:
        name = tidy(at(record, name_column))
        reading.note_marks(" ".join(record))
        numbers = [table.cell(record, role) for role in ("dc", "rate", "gain") if role in roles]
        if numbers and any(numbers) and all(map(is_nothing, numbers)):
            reading.notes.append(f"Skipped the level “{name:.80}”, which does no harm.")
        else:
            rows.append(_level(table, record, f"Level {name}" if name.isdecimal() else name))
    dangers = [(row["dc"] if isinstance(row["dc"], int) else 0, _hourly(row)) for row in rows]
    if dangers != sorted(dangers) and dangers == sorted(dangers, reverse=True):
        rows.reverse()
        reading.notes.append("Turned the levels round, to put the mildest first.")
    return rows


def _level(table: Table, record: Cells, name: str) -> Row:
    dc, gain, every, rate = (table.cell(record, role) for role in ("dc", "gain", "every", "rate"))
    amount = cells.amount_in(gain)
    rounds = cells.interval_in(every, unit_in(table.heading("every")))
    if rate:
        heading = table.heading("rate")
        amount, rounds = cells.rate_under(rate, heading) or (
            None,
            cells.interval_of_rate(rate, heading),
        )
    reminder = table.cell(record, "reminder")
    return usual_row(COLUMNS["levels"]) | {
        "name": name,
        "every": format_span(rounds) if rounds else every,
        "tick": "end" if re.search(r"\bend of\b", folded(every)) else "start",
        "dc": "" if is_nothing(dc) else or_raw(dc_in(dc), dc),
        "gain": amount.text if amount else gain or rate,
        "half_on_pass": bool(re.search("hal[fv]", folded(table.cell(record, "pass")))),
        "reminder": "" if is_nothing(reminder) else reminder,
    }


def _hourly(level: Row) -> float:
    """Roughly, to tell which way round the levels run."""
    amount, every = cells.amount_in(level["gain"]), cells.interval_in(level["every"])
    return (amount.dice.low + amount.dice.high if amount else 1) / (every or 1)


def _stages(table: Table, reading: Reading) -> list[Row]:
    reading.notes += table.notes + table.skipped_columns(set(table.header.roles.values()))
    rows = [_stage(table, record) for record in table.records]
    starts = [(row["at"], float(row["share"])) for row in rows if isinstance(row["at"], int)]
    if starts != sorted(starts) and starts == sorted(starts, reverse=True):
        rows.reverse()
        reading.notes.append("Turned the stages round, to put the lowest first.")
    if rows and _is_no_stage(rows[0]):
        reading.notes.append("Skipped the first row of thresholds, at which nothing is wrong yet.")
        del rows[0]
    _name_stages(rows, folded(table.heading("at")))
    reading.notes.append("Read death, speed and saves from each stage’s own words. Check them.")
    return rows


def _name_stages(rows: list[Row], heading: str) -> None:
    """One with no name is called as the book would call it, such as “Level 3”."""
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
    return (
        usual_row(COLUMNS["stages"])
        | (cells.threshold_in(start) or {"at": start})
        | cells.effects_in(text[:LONGEST_TEXT])
        | {"name": tidy(name), "text": "" if is_nothing(text) else text}
        | {"dead": cells.means_death(name) or cells.means_death(text)}
    )


def _is_no_stage(row: Row) -> bool:
    says_nothing = not row["text"] and (is_nothing(row["name"]) or folded(row["name"]) in _HARMLESS)
    return bool(says_nothing or (row["at"], row["share"]) == (0, "0"))


def _settings(levels: Table | None, stages: Table | None, reading: Reading) -> Row:
    counter = _counter(levels, stages)
    reading.notes.append(f"Took the count to be in “{counter}”.")
    settings = usual_row(SETTINGS) | {"counter": counter}
    if re.fullmatch("con(stitution)? drain", counter):
        settings |= {"counter": "Con drain", "drains_con": True}
    if levels and re.search(r"\bfort", folded(levels.heading("dc"))):
        settings["save_name"] = "Fortitude"
    return settings


def _counter(levels: Table | None, stages: Table | None) -> str:
    """The unit that the gains are given in, or else one from a heading."""
    headings = [stages.heading("at")] if stages else []
    if levels:
        headings += [levels.heading("rate"), levels.heading("gain")]
        for record in reversed(levels.records):
            rate = cells.rate_in(levels.cell(record, "rate"))
            amount = rate.amount if rate else cells.amount_in(levels.cell(record, "gain"))
            if amount and 0 < len(amount.unit) <= LONGEST_WORD:
                return re.sub(r"^(rad|rem|level|point)$", r"\1s", amount.unit)
    words = " ".join(map(folded, headings))
    for pattern in (r"\b(rad|rem|point)s?\b", r"\b(level)"):
        if unit := re.search(pattern, words):
            return f"{unit[1]}s"
    return "points"
