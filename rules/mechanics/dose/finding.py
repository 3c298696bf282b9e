"""Finds a table of levels and a table of thresholds in somebody's document.

Their headings vary too much to go by alone, so a column must also hold what its heading says.
"""

import re
from collections.abc import Callable

from rules.homebrew.importing.cells import dc_in, folded, is_nothing, unit_in
from rules.homebrew.importing.finder import Table, at, check_count, tables_in
from rules.homebrew.importing.grids import Cells, Document, filled
from rules.homebrew.importing.headers import Header
from rules.homebrew.importing.reading import Reading
from rules.mechanics.dose import cells

MOST_WORDS_A_HEADING = 6
ROWS_SAMPLED = 30
_PLACE = r"zone|area|place|location|situation|source|environment|intensity|hazard|severity|type"
_DC = r"\bdc\b|difficulty|\bsav(es?|ing)\b|^fort"
_EVERY = r"every|interval|frequency|how often|period|\btime|\bper\b|check"
_UNITS = r"\b(rads?|rems?|m?sv|gy)\b|dose|dosage"
_COUNT = rf"{_UNITS}|points|exposure|exhaustion|contamination"
_NO_INTERVAL = rf"{_UNITS}|onset|incubat|duration|recover|until|to death"
_GAIN = rf"{_COUNT}|fail|gain|rate|damage|amount|drain|primary|initial|effect|radiation$"
_THRESHOLD = rf"{_COUNT}|threshold|total|count|level|stage|^from|^at\b|radiation|%"
_TEXT = r"effect|symptom|descri|result|penalt|consequence|note"
_STAGE = r"stage|name|condition|sickness|status|state|severity|level|poisoning"
_ANY = re.compile("|".join([_PLACE, _DC, _EVERY, _GAIN, _THRESHOLD, _TEXT, _STAGE]))
_RADIATION = re.compile(r"\b(rads?|rems?)\b|radi[ao]|dose|fallout|contamina|exposure")


def tables_of_either_kind(document: Document) -> list[Table]:
    by_grid = [tables_in(grid, _header_in) for grid in document.grids]
    check_count(sum(map(len, by_grid)))
    return [table for tables in by_grid for table in _recognised(tables)]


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
            is_taken = role in self.roles or place in self.roles.values()
            if is_taken or not re.search(pattern, heading):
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
    columns.find("rate", f"{_GAIN}|{_EVERY}|/", cells.interval_of_rate)
    if "rate" not in columns.roles:
        for pattern in (
            "every|interval|frequency|how often",
            f"^(?!.*({_NO_INTERVAL})).*({_EVERY})",
        ):
            columns.find(
                "every", pattern, lambda cell, head: cells.interval_in(cell, unit_in(head))
            )
        columns.find("name", r"^(radiation )?level$")
        for pattern in (f"{_UNITS}|gain", _GAIN):
            columns.find("gain", pattern, lambda cell, _: cells.amount_in(cell))
    columns.find("name", rf"{_PLACE}|level|name")
    return columns.roles


def _stage_roles(table: Table) -> dict[str, int]:
    columns = _Columns(table)
    for pattern in (f"{_UNITS}|threshold", _COUNT, _THRESHOLD):
        columns.find("at", pattern, lambda cell, _: cells.threshold_in(cell))
    columns.find("text", _TEXT)
    columns.find("name", _STAGE, lambda cell, _: None if cell.isdecimal() else cell)
    return columns.roles if "at" in columns.roles and len(columns.roles) > 1 else {}


def likeliest(tables: list[Table], kind: str, reading: Reading) -> Table | None:
    """A whole book has many tables with a DC or a level. The one meant speaks of radiation."""

    def likelihood(table: Table) -> tuple[bool, int]:
        words = folded(table.caption) + " " + " ".join(map(folded, table.header.cells))
        return bool(_RADIATION.search(words)), len(table.header.roles)

    offered = [table for table in tables if table.header.kind == kind]
    best = max(offered, key=likelihood, default=None)
    reading.notes += [table.skipped_note for table in offered if table is not best]
    return best
