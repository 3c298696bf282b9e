"""Finds the tables in a worksheet, upright or on their side, and tells each kind by its header."""

import re
from collections.abc import Callable, Mapping, Sized
from dataclasses import dataclass, field
from itertools import groupby

from rules.errors import RuleError
from rules.importing.files.cells import (
    WIDEST,
    Cells,
    Worksheet,
    cell_at,
    dc_in,
    filled,
    folded,
    is_nothing,
    range_in,
    time_in,
    transposed,
    unit_in,
)
from rules.ruleset import GRADES, MOST_MUTATIONS

LONGEST_HEADING = 80
_SEVERITY = r"severity|degree|sickness|exposure|dose|result|level"
_LEVEL = r"level|zone|area|situation|radiation|intensity|exposure|location|time|duration|^$"
_TEXT = r"effect|descri|text|what|note"
# The first pattern that fits a heading gives its role.
_ROLES = {
    "about": {"name": r"^radsite ruleset$", "mechanic": r"^mechanic$", "source": r"^source"},
    "sickness": {
        "dc": r"\bdc\b|difficulty",
        "save": r"^((fort\w*|con\w*)\.? ?)?(save|saving throw)$|^fort(itude)?$",
        "incubation": r"incubat|onset|delay|latency",
        "both": r"(success|pass).*fail|fail.*(success|pass)",
        "unused": r"crit.*success",
        "critical": r"crit|fumble|botch|nat(ural|\.)? 1\b|fail.* by \d",
        "pass": r"success|succeed|pass|\bsaved\b|\bmade\b|on (a )?save",
        "fail": r"fail",
        "drain": r"^(con\w* |permanent )?drain",
        "folk_name": r"folk|nickname|slang|known as",
        "symptoms": r"symptom|descri|flavou?r",
        "damage": r"damage|\bdmg\b|exhaustion|\bcon\b|\bloss\b",
        "effect": r"effect|result|outcome|^levels",
        "name": _SEVERITY + "|name",
    },
    "stages": {"start": r"threshold|multiple", "name": r"stage|name", "text": _TEXT},
    "injuries": {"start": r"^1?d20|^roll", "name": r"injur", "text": _TEXT},
    "bands": {"start": r"damage|\bdmg\b", "severity": _SEVERITY},
    "mutations": {
        "name": r"^(\w+ )?mutations?( name)?$",
        "grade": r"grade|tier|severity",
        "roll": r"^1?d(\d+|%)|^roll|^die$|^#$",
        "kind": r"kind|type|flaw|gift",
        "look": r"look|appearance|descri",
        "effect": r"effect|rule|what it does",
    },
    "exposure": {
        "creep": r"creep|contamination",
        "kind": r"^(kind|type|category|source\??|area or source)$",
    },
}
_NEEDED = {
    "about": {"name", "mechanic"},
    "sickness": {"dc"},
    "stages": {"start", "name"},
    "injuries": {"start", "name"},
    "bands": {"start", "severity"},
    "mutations": {"name", "effect"},
}

MOST_TABLES = 500
MOST_ROWS = 99
"""This is more than a ruleset may have, so that the extra rows can be removed in the editor."""
_LONGER_TABLES = {"mutations": MOST_MUTATIONS + MOST_ROWS}


@dataclass
class Header:
    kind: str
    cells: Cells
    roles: dict[str, int]
    times: dict[int, int]
    """These are the rounds of each column that is headed by a time."""


def header_in(cells: Cells) -> Header | None:
    if sum(1 for cell in cells if cell) < 2:
        return None
    words = [folded(cell) if len(cell) <= LONGEST_HEADING else "…" for cell in cells]
    if header := _exposure(cells, words):
        return header
    if any(dc_in(word) is not None for word in words):
        return None
    for kind, needed in _NEEDED.items():
        roles = _roles(kind, words)
        if needed <= roles.keys():
            return Header(kind, cells, roles, {})
    return None


def _exposure(cells: Cells, words: Cells) -> Header | None:
    corner = next(word for word in [*words, "…"] if word)
    unit = "" if time_in(corner) else unit_in(corner)
    times = {n: span for n, word in enumerate(words) if word and (span := time_in(word, unit))}
    if not times:
        return None
    roles = {r: n for r, n in _roles("exposure", words).items() if n > 0 or min(times) > 1}
    others = sum(1 for word in words[min(times) :] if word) - len(times) - len(roles)
    if len(set(times.values())) > 1:
        plausible = others <= len(times)
    else:
        plausible = others <= 0 and min(times) == 1 and bool(re.search(_LEVEL, words[0]))
    return Header("exposure", cells, roles, times) if plausible else None


def _roles(kind: str, words: Cells) -> dict[str, int]:
    roles: dict[str, int] = {}
    for place, word in enumerate(words):
        fitting = (role for role, pattern in _ROLES[kind].items() if re.search(pattern, word))
        if word and (role := next(fitting, None)):
            roles.setdefault(role, place)
    # “Save” holds the DC, unless there is a column for that too.
    if "save" in roles:
        roles.setdefault("dc", roles["save"])
    return roles


HeaderReader = Callable[[Cells], Header | None]


@dataclass
class Table:
    header: Header
    caption: str
    rows: list[Cells] = field(default_factory=list)
    """Group headings and footnotes are among them."""
    notes: list[str] = field(default_factory=list)
    is_turned: bool = False

    @property
    def records(self) -> list[Cells]:
        return [row for row in self.rows if len(filled(row)) > 1]

    @property
    def skipped_note(self) -> str:
        return f"Skipped another table, headed “{' | '.join(self.header.cells):.80}”."

    @property
    def name_column(self) -> int:
        roles = self.header.roles
        if "name" in roles:
            return roles["name"]
        taken = {*roles.values(), *self.header.times}
        width = min(self.header.times, default=0) or len(self.header.cells)
        free = [place for place in range(width) if place not in taken]
        records = self.records
        # A column that numbers the rows, or groups them, is not their name.
        for place in free:
            names = [cell_at(row, place) for row in records]
            if all(names) and len(set(names)) == len(names) and not "".join(names).isdecimal():
                return place
        return next((n for n in free if any(cell_at(row, n) for row in records)), 0)

    def cell(self, row: Cells, role: str) -> str:
        return cell_at(row, self.header.roles.get(role, WIDEST))

    def heading(self, role: str) -> str:
        return self.cell(self.header.cells, role)

    def skipped_columns(self, used: set[int]) -> list[str]:
        places = {place for row in self.records for place, cell in enumerate(row) if cell}
        headings = (cell_at(self.header.cells, n) or n + 1 for n in sorted(places - used))
        return [f"Skipped the {self.header.kind} table’s column “{name}”." for name in headings]


def check_count(tables: int) -> None:
    if tables > MOST_TABLES:
        raise RuleError(f"Over {MOST_TABLES} tables could be meant. Copy out the ones you want.")


def check_rows(tables: Mapping[str, Sized]) -> None:
    for kind, rows in tables.items():
        most = _LONGER_TABLES.get(kind, MOST_ROWS)
        if len(rows) > most:
            raise RuleError(f"The {kind} table has {len(rows):,} rows; the most is {most}.")


def grade_in(cell: str) -> str | None:
    """Returns the grade of mutation that the words name, if they name just one."""
    named = set(re.findall(r"\w+", folded(cell))) & set(GRADES)
    return named.pop() if len(named) == 1 else None


def tables_in(sheet: Worksheet, read_header: HeaderReader = header_in) -> list[Table]:
    """Returns the upright tables, and then those that lie on their side."""
    panels = _side_by_side(sheet.rows, read_header)
    tables = [table for rows in panels for table in _scan(rows, sheet.caption, read_header)]
    for block in (block for panel in panels for _, block in groupby(panel, any)):
        records = [row for row in block if len(filled(row)) > 1]
        if not 1 < len(records) <= WIDEST:
            continue
        turned = transposed(records)
        for table in _scan(turned, sheet.caption, read_header) if read_header(turned[0]) else ():
            table.is_turned = True
            table.notes.append(f"Read the {table.header.kind} table with rows and columns swapped.")
            tables.append(table)
    return tables


def _side_by_side(rows: list[Cells], read_header: HeaderReader) -> list[list[Cells]]:
    """Splits the rows at empty columns if that parts unlike tables, or else closes the gaps."""
    used = {place for row in rows for place, cell in enumerate(row) if cell}
    runs = [list(run) for key, run in groupby(range(WIDEST), used.__contains__) if key]
    if len(runs) > 1:
        panels = [[row[run[0] : run[-1] + 1] for row in rows] for run in runs]
        kinds = [{table.header.kind for table in _scan(panel, "", read_header)} for panel in panels]
        if sum(1 for found in kinds if found) > 1 and len(set().union(*kinds)) > 1:
            return panels
    return [[[cell for place, cell in enumerate(row) if place in used] for row in rows]]


def _scan(rows: list[Cells], caption: str, read_header: HeaderReader) -> list[Table]:
    tables: list[Table] = []
    table = None
    after_gap = False
    for row in rows:
        if len(filled(row)) < 2:
            after_gap = True
            caption = next(iter(filled(row)), caption)
            if table and any(row):
                table.rows.append(row)
            continue
        is_own: bool = table is not None and (
            _belongs(table, row, surely=True) or (not after_gap and _is_next_mutation(table, row))
        )
        if not is_own and (header := read_header(row)):
            if not (table and filled(row) == filled(table.header.cells)):
                tables.append(table := Table(header, caption))
        elif table and after_gap and not _belongs(table, row):
            table.notes.append(f"The {table.header.kind} table ends before “{filled(row)[0]:.80}”.")
            table = None
        elif table:
            table.rows.append(row)
        after_gap = False
    return [_with_corner(table) for table in tables if table.records]


def _with_corner(table: Table) -> Table:
    """Restores the empty corner that a pasted header has lost, if it starts with a time."""
    header = table.header
    if 0 in header.times and max(map(len, table.records)) > len(header.cells):
        table.header = header_in(["", *header.cells]) or header
    return table


def _is_next_mutation(table: Table, row: Cells) -> bool:
    """Goes by the row's shape, since an effect such as “Will DC 15” could pass for a heading."""
    if table.header.kind != "mutations" or len(row) != len(table.header.cells):
        return False
    return not _NEEDED["mutations"] <= _roles("mutations", [folded(cell) for cell in row]).keys()


def _belongs(table: Table, row: Cells, *, surely: bool = False) -> bool:
    """Tells whether the row reads as one of the table's own."""
    has_digits = any(letter.isdigit() for letter in "".join(row))
    if "dc" in table.header.roles:
        cell = table.cell(row, "dc")
        is_as_wide = len(filled(row)) == len(filled(table.header.cells))
        return dc_in(cell) is not None or (not surely and bool(cell) and is_as_wide and has_digits)
    if table.header.kind == "mutations":
        is_numbered = range_in(table.cell(row, "roll")) is not None
        is_graded = folded(table.cell(row, "grade")) in GRADES
        return is_numbered or is_graded or (not surely and _is_next_mutation(table, row))
    if "start" in table.header.roles:
        return range_in(table.cell(row, "start")) is not None
    if surely:
        return False
    if not table.header.roles and not table.header.times:
        return has_digits
    seen = {folded(cell) for earlier in table.rows[-30:] for cell in filled(earlier)[1:]}
    cells = filled([cell_at(row, place) for place in table.header.times])
    known = any(folded(cell) in seen or is_nothing(cell) for cell in cells)
    return known or not seen or len(cells) == len(table.header.times)
