"""Finds a table of levels and a table of thresholds in somebody's document.

Their headings vary too much to go by alone, so a column must also hold what its heading says.
"""

import re
from collections.abc import Callable

from rules.errors import RuleError
from rules.homebrew.importing.cells import dc_in, folded, is_nothing, tidy, unit_in
from rules.homebrew.importing.finder import Table, at, tables_in
from rules.homebrew.importing.found import Row
from rules.homebrew.importing.grids import Cells, Document, filled
from rules.homebrew.importing.headers import Header
from rules.homebrew.importing.reading import Reading, or_raw, with_keys
from rules.homebrew.layout import Rows
from rules.homebrew.validation import LONGEST_TEXT
from rules.mechanics.dose import cells
from rules.mechanics.dose.own_tables import COLUMNS, SETTINGS, usual_row
from rules.mechanics.dose.validation import LONGEST_WORD
from rules.units.clock import format_span

MOST_WORDS_A_HEADING = 6
MOST_TABLES = 500
ROWS_SAMPLED = 30
_PLACE = r"zone|area|place|location|situation|source|environment|intensity|hazard|severity|type"
_DC = r"\bdc\b|difficulty|\bsav(es?|ing)\b|^fort"
_EVERY = r"every|interval|frequency|how often|period|\btime|\bper\b|check"
_UNITS = r"\b(rads?|rems?|m?sv|gy)\b|dose|dosage"
_COUNT = rf"{_UNITS}|points|exposure|exhaustion|contamination"
_GAIN = rf"{_COUNT}|fail|gain|rate|damage|amount|drain|primary|initial|effect|radiation$"
_THRESHOLD = rf"{_COUNT}|threshold|total|count|level|stage|^from|^at\b|radiation|%"
_TEXT = r"effect|symptom|descri|result|penalt|consequence|note"
_STAGE = r"stage|name|condition|sickness|status|state|severity|level|poisoning"
_ANY = re.compile("|".join([_PLACE, _DC, _EVERY, _GAIN, _THRESHOLD, _TEXT, _STAGE]))
_RADIATION = re.compile(r"\b(rads?|rems?)\b|radi[ao]|dose|fallout|contamina|exposure")
_HARMLESS = ("fine", "healthy", "normal", "well", "unaffected")


def read_document(document: Document, reading: Reading) -> Rows | None:
    tables = [
        table for grid in document.grids for table in _recognised(tables_in(grid, _header_in))
    ]
    if not tables:
        return None
    levels, stages = (_likeliest(tables, kind, reading) for kind in ("levels", "stages"))
    reading.notes.append("There is no exposure grid, so this was read as a count that adds up.")
    rows = {
        "levels": with_keys(_levels(levels, reading), "level") if levels else [],
        "stages": with_keys(_stages(stages, reading), "stage") if stages else [],
    }
    reading.notes += [f"Found no {kind}." for kind, found in rows.items() if not found]
    return Rows(_settings(levels, stages, reading), rows)


def _header_in(row: Cells) -> Header | None:
    words = [folded(cell) for cell in filled(row)]
    # Every row beneath has a number, and a heading has one only as in “per 10 minutes”.
    counted = (re.sub(r"(per|every|/) ?\d+|\(.*\)|d20", "", word) for word in words)
    if any(_is_prose(word) or re.search(r"\d", word) for word in counted):
        return None
    known = sum(1 for word in words if _ANY.search(word))
    is_plain = re.search(rf"{_COUNT}|\bdc\b", " ".join(words[1:]))
    if len(words) < 2 or (known < 2 and not is_plain):
        return None
    is_of_levels = any(re.search(f"{_PLACE}|{_DC}|{_EVERY}", word) for word in words)
    return Header("levels" if is_of_levels else "stages", row, {}, {})


def _is_prose(words: str) -> bool:
    """A sentence with commas also splits into cells."""
    is_a_clause = re.match(r"(the|and|or|as|but|so|which) ", words)
    return bool(is_a_clause) or len(words.split()) > MOST_WORDS_A_HEADING


def _recognised(tables: list[Table]) -> list[Table]:
    """Those that hold levels or thresholds, with their kind and their columns' roles filled in."""
    if len(tables) > MOST_TABLES:
        raise RuleError(f"Over {MOST_TABLES} tables could be meant. Copy out the ones you want.")
    upright = [table for table in tables if not table.is_turned and _recognise(table)]
    return upright or [table for table in tables if table.is_turned and _recognise(table)]


def _recognise(table: Table) -> bool:
    levels, stages = _level_roles(table), _stage_roles(table)
    heading = folded(at(table.header.cells, stages["at"])) if stages else ""
    # A table of thresholds may give a DC or a time to onset too.
    starts_with_doses = re.search(_UNITS, heading) and stages["at"] == 0 and levels.get("rate") != 0
    is_timed = ("every" in levels or "rate" in levels) and not starts_with_doses
    if is_timed or ("dc" in levels and not re.search(_COUNT, heading)):
        table.header.kind, table.header.roles = "levels", levels
    else:
        table.header.kind, table.header.roles = "stages", stages
    return bool(table.header.roles)


class _Columns:
    """Gives each role the first free column that fits it."""

    def __init__(self, table: Table) -> None:
        self.headings = [folded(cell) for cell in table.header.cells]
        self.records = table.records[:ROWS_SAMPLED]
        self.roles: dict[str, int] = {}

    def find(
        self, role: str, pattern: str, read: Callable[[str, str], object] | None = None
    ) -> None:
        """`read` takes a cell and its heading, and must understand at least half of the cells."""
        for place, heading in enumerate(self.headings):
            if (
                role in self.roles
                or place in self.roles.values()
                or not re.search(pattern, heading)
            ):
                continue
            column = [at(row, place) for row in self.records]
            said = [cell for cell in column if not is_nothing(cell)]
            if not read or 0 < len(said) <= 2 * sum(read(c, heading) is not None for c in said):
                self.roles[role] = place


def _level_roles(table: Table) -> dict[str, int]:
    columns = _Columns(table)
    columns.find("reminder", r"remind|secondary")
    columns.find("pass", r"success|pass")
    columns.find("dc", r"\bdc\b|difficulty", lambda cell, _: dc_in(cell))
    columns.find("dc", _DC, lambda cell, _: dc_in(cell))
    columns.find("rate", f"{_GAIN}|{_EVERY}|/", _interval_of_rate)
    if "rate" not in columns.roles:
        columns.find("every", _EVERY, lambda cell, head: cells.interval_in(cell, unit_in(head)))
        columns.find("name", r"^(radiation )?level$")
        columns.find("gain", _GAIN, lambda cell, _: cells.amount_in(cell))
    columns.find("name", rf"{_PLACE}|level|name")
    return columns.roles


def _stage_roles(table: Table) -> dict[str, int]:
    columns = _Columns(table)
    for pattern in (rf"{_COUNT}|threshold", _THRESHOLD):
        columns.find("at", pattern, lambda cell, _: cells.threshold_in(cell))
    columns.find("text", _TEXT)
    columns.find("name", _STAGE, lambda cell, _: None if cell.isdecimal() else cell)
    return columns.roles if "at" in columns.roles and len(columns.roles) > 1 else {}


def _rate(cell: str, heading: str) -> cells.Rate | None:
    interval = cells.interval_of(heading)
    return cells.rate_in(cell) or (cells.rate_in(f"{cell} per {interval}") if interval else None)


def _interval_of_rate(cell: str, heading: str) -> int | None:
    """Even if its amount cannot be read, as that of “2D/hour” cannot."""
    interval = cells.interval_of(cell) or cells.interval_of(heading)
    return cells.interval_in(interval) if re.match(r"[+d]?\d", folded(cell)) else None


def _likeliest(tables: list[Table], kind: str, reading: Reading) -> Table | None:
    """A whole book has many tables with a DC or a level. The one meant speaks of radiation."""

    def likelihood(table: Table) -> tuple[bool, int]:
        words = folded(table.caption) + " " + " ".join(map(folded, table.header.cells))
        return bool(_RADIATION.search(words)), len(table.header.roles)

    offered = [table for table in tables if table.header.kind == kind]
    best = max(offered, key=likelihood, default=None)
    for table in offered:
        if table is not best:
            headings = " | ".join(table.header.cells)
            reading.notes.append(f"Skipped another table, headed “{headings:.80}”.")
    return best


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
    amount, rounds = (
        cells.amount_in(gain),
        cells.interval_in(every, unit_in(table.heading("every"))),
    )
    if rate:
        heading = table.heading("rate")
        amount, rounds = _rate(rate, heading) or (None, _interval_of_rate(rate, heading))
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
        elif not row["name"]:
            row["name"] = (
                f"{word[0].title()} {row['at']}" if word and row["at"] else f"Stage {number}"
            )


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
