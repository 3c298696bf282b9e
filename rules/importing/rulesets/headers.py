"""Tells a table's kind, and what each column holds, from its header row."""

import re
from dataclasses import dataclass

from rules.importing.files.cells import dc_in, folded, time_in, unit_in
from rules.importing.files.worksheets import Cells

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
}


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
