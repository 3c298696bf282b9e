"""Finds a table of levels and a table of thresholds in somebody's document.

Their headings vary too much to go by alone, so a column must also hold what its heading says.
"""

import re
from collections.abc import Callable

from rules.importing.files.cells import (
    Cells,
    ParsedFile,
    cell_at,
    dc_in,
    filled,
    folded,
    is_nothing,
)
from rules.importing.rulesets.context import ImportContext
from rules.importing.rulesets.tables import Header, Table, check_count, tables_in
from rules.mechanics.dose.importing import cells

CellReader = Callable[[str, str], object]
"""It takes a cell and its heading, and gives None for what it does not understand."""
MOST_WORDS_A_HEADING = 6
ROWS_SAMPLED = 30
_PLACE = r"zone|area|place|location|situation|source|environment|intensity|hazard|severity|type"
_DC = r"\bdc\b|difficulty|\bsav(es?|ing)\b|^fort"
_EVERY = r"every|interval|frequency|how often|period|\btime|\bper\b|check"
_HOW_OFTEN = rf"frequency|how often|interval|^(every|period|checks?|saves?)$|{cells.SAVES_PER}"
_INSTANT = r"instant|immediate|at once|on (entry|entering|first)"
_UNITS = r"\b(rads?|rems?|m?sv|gy)\b|dose|dosage"
_COUNT = rf"{_UNITS}|points|exposure|exhaustion|contamination"
_NO_INTERVAL = rf"{_UNITS}|onset|incubat|duration|recover|until|to death"
_GAIN = rf"{_COUNT}|fail|gain|rate|damage|amount|drain|primary|initial|effect|radiation$"
_THRESHOLD = rf"{_COUNT}|threshold|total|count|level|stage|^from|^at\b|radiation|%"
_TEXT = r"effect|symptom|descri|result|penalt|consequence|note"
_STAGE = r"stage|name|condition|sickness|status|state|severity|level|poisoning"
_ANY = re.compile("|".join([_PLACE, _DC, _EVERY, _GAIN, _THRESHOLD, _TEXT, _STAGE]))
_RADIATION = re.compile(r"\b(rads?|rems?)\b|radi[ao]|dose|fallout|contamina|exposure")


def tables_of_either_kind(file: ParsedFile) -> list[Table]:
    by_sheet = [tables_in(sheet, _header_in) for sheet in file.worksheets]
    check_count(sum(map(len, by_sheet)))
    found = []
    for tables in by_sheet:
        upright = [table for table in tables if not table.is_turned and _recognise(table)]
        found += upright or [table for table in tables if table.is_turned and _recognise(table)]
    return found


def _header_in(row: Cells) -> Header | None:
    words = [folded(cell) for cell in filled(row)]
    # Every row beneath has a number, and a heading has one only as in “per 10 minutes”.
    counted = (re.sub(r"(per|every|/) ?\d+|\(.*\)|d20", "", word) for word in words)
    if any(_is_prose(word) or re.search(r"\d", word) for word in counted):
        return None
    # A row may have no number either, as in “Hot zone, every round, varies”.
    if any(re.match("every|each|once|twice", w) and cells.interval_in(w) for w in words[1:]):
        return None
    known = sum(1 for word in words if _ANY.search(word))
    is_plain = re.search(rf"{_COUNT}|\bdc\b", " ".join(words[1:]))
    if len(words) < 2 or (known < 2 and not is_plain):
        return None
    is_of_levels = any(re.search(f"{_PLACE}|{_DC}|{_EVERY}", word) for word in words)
    return Header("levels" if is_of_levels else "stages", row, {}, {})


def _is_prose(words: str) -> bool:
    """Recognises part of a sentence, which its commas also split into cells."""
    is_a_clause = re.match(r"(the|and|or|as|but|so|which) ", words)
    return bool(is_a_clause) or len(words.split()) > MOST_WORDS_A_HEADING


def _recognise(table: Table) -> bool:
    """Fills in the table's kind and its columns' roles, and tells whether it has any.

    Columns that are mostly readable tell its kind. The others then take the roles left.
    """
    kind, roles = _kind_of(table, is_strict=True)
    if not roles and _RADIATION.search(folded(" ".join(table.header.cells))):
        kind, roles = _kind_of(table, is_strict=False)
    if roles and kind == "levels":
        columns = _Columns(table, is_strict=False)
        columns.roles = roles
        _find_level_roles(columns)
        _find_unread_roles(columns)
    table.header.kind = kind
    table.header.roles = roles
    return bool(roles)


def _kind_of(table: Table, *, is_strict: bool) -> tuple[str, dict[str, int]]:
    """Returns its kind and its columns' roles, which are empty if it is of neither kind."""
    levels = _find_level_roles(_Columns(table, is_strict=is_strict))
    stages = _find_stage_roles(_Columns(table, is_strict=is_strict))
    heading = folded(cell_at(table.header.cells, stages["at"])) if stages else ""
    # A table of thresholds may give a DC or a time to onset too.
    starts_with_doses = re.search(_UNITS, heading) and stages["at"] == 0 and levels.get("rate") != 0
    is_timed = ("every" in levels or "rate" in levels) and not starts_with_doses
    if is_timed or ("dc" in levels and not re.search(_COUNT, heading)):
        return "levels", levels
    return "stages", stages


class _Columns:
    """Gives each role the first free column that fits it."""

    def __init__(self, table: Table, *, is_strict: bool) -> None:
        self.headings = [folded(cell) for cell in table.header.cells]
        self.records = table.records[:ROWS_SAMPLED]
        self.is_strict = is_strict
        self.roles: dict[str, int] = {}

    def find(self, role: str, pattern: str, read: CellReader | None = None) -> None:
        for place, heading in enumerate(self.headings):
            is_taken = role in self.roles or place in self.roles.values()
            if is_taken or not re.search(pattern, heading):
                continue
            if not read or self._understands(read, place):
                self.roles[role] = place

    def _understands(self, read: CellReader, place: int) -> bool:
        """Asks for one readable cell, or for half of them when it is strict."""
        said = [cell for row in self.records if not is_nothing(cell := cell_at(row, place))]
        understood = sum(read(cell, self.headings[place]) is not None for cell in said)
        return understood > 0 and (not self.is_strict or 2 * understood >= len(said))


def _find_level_roles(columns: _Columns) -> dict[str, int]:
    columns.find("reminder", r"remind|secondary")
    columns.find("pass", r"success|pass")
    columns.find("dc", r"\bdc\b|difficulty", lambda cell, _: dc_in(cell))
    if "rate" not in columns.roles:
        # Under such a heading, “2/day” says how often, and is no rate.
        columns.find("every", _HOW_OFTEN, cells.interval_under)
    columns.find("dc", _DC, lambda cell, _: dc_in(cell))
    if columns.is_strict or not {"every", "gain"} & columns.roles.keys():
        columns.find("rate", f"{_GAIN}|{_EVERY}|/|extended", cells.interval_of_rate)
    if "rate" not in columns.roles:
        for pattern in ("every", f"^(?!.*({_NO_INTERVAL})).*({_EVERY})"):
            columns.find("every", pattern, cells.interval_under)
        columns.find("name", r"^(radiation )?level$")
        for pattern in (f"^(?!.*({_INSTANT})).*({_UNITS}|gain)", _GAIN):
            columns.find("gain", pattern, lambda cell, _: cells.amount_in(cell))
    columns.find("first", _INSTANT, lambda cell, _: cells.amount_in(cell))
    columns.find("name", rf"{_PLACE}|level|name")
    return columns.roles


def _find_unread_roles(columns: _Columns) -> None:
    """Keeps unreadable cells under headings that leave no doubt, for the GM to mend."""
    columns.find("dc", r"\bdc\b", lambda cell, _: cell)
    if "rate" not in columns.roles:
        columns.find("every", "^every|interval|frequency|how often", lambda cell, _: cell)
        columns.find("gain", f"{_UNITS}|gain|fail|damage|amount", lambda cell, _: cell)
    columns.find("first", f"^(?=.*({_INSTANT})).*({_UNITS})", lambda cell, _: cell)


def _find_stage_roles(columns: _Columns) -> dict[str, int]:
    for pattern in (f"{_UNITS}|threshold", _COUNT, _THRESHOLD):
        columns.find("at", pattern, lambda cell, _: cells.threshold_in(cell))
    columns.find("text", _TEXT)
    columns.find("name", _STAGE, lambda cell, _: None if cell.isdecimal() else cell)
    return columns.roles if "at" in columns.roles and len(columns.roles) > 1 else {}


def likeliest(tables: list[Table], kind: str, context: ImportContext) -> Table | None:
    """Chooses the table that speaks of radiation, since a book has many with a DC or a level."""

    def likelihood(table: Table) -> tuple[bool, int]:
        words = folded(table.caption) + " " + " ".join(map(folded, table.header.cells))
        return bool(_RADIATION.search(words)), len(table.header.roles)

    offered = [table for table in tables if table.header.kind == kind]
    best = max(offered, key=likelihood, default=None)
    context.notes += [table.skipped_note for table in offered if table is not best]
    return best
