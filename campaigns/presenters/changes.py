"""A correction or an edit in words: each field with its old and its new value."""

from collections.abc import Iterator
from typing import Any

from campaigns.presenters.phrases import Phrase, listed, signed
from campaigns.presenters.working import NUMBER_NAMES, Data, Wording
from rules.ruleset import Ruleset
from rules.units.clock import format_span

_CORRECTED = NUMBER_NAMES | {
    "sickness": "sickness",
    "incubating": "incubating",
    "due_in": "time to onset or next save",
    "passes": "passes in a row",
    "pending": "lesser damage still to land",
    "injuries": "injuries",
}
_EDITED = {
    "name": "name",
    "con": "Con",
    "save": "save bonus",
    "level": "level",
    "speed": "speed",
    "creep_threshold": "Creep threshold",
    "ac": "AC",
    "spell_dc": "spell DC",
    "spell_attack": "spell attack",
    "poison": "poison damage",
    "advantage": "advantage against poison",
    "immune": "immune to radiation",
}


def _corrected(rules: Ruleset, data: Data) -> Phrase:
    changes = list(_changes(rules, data["changes"], _CORRECTED))
    for level in rules.levels:
        if rounds := data.get("totals", {}).get(level.key):
            changes.append(f"rounds today at {level.name} {rounds[0]} to {rounds[1]}")
    if data["revived"]:
        changes.append("brought back to life")
    return [": ".join(filter(None, ["corrected by hand", ", ".join(changes)]))]


def _edited(rules: Ruleset, data: Data) -> Phrase:
    # Version 1 named the fields, and kept no values.
    named = [_EDITED[name] for name in data.get("fields", ())]
    changes = [*named, *_changes(rules, data.get("changes", {}), _EDITED)]
    return [f"sheet changed: {', '.join(changes) or 'nothing'}"]


def _changes(rules: Ruleset, changes: Data, labels: dict[str, str]) -> Iterator[str]:
    """In the order of `labels`, since PostgreSQL does not keep that of a JSON object."""
    for name, label in labels.items():
        if name in changes:
            old, new = (_in_words(rules, name, value) for value in changes[name])
            yield f"{label} {old} to {new}"


def _in_words(rules: Ruleset, name: str, value: Any) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    match name:
        case "sickness":
            return rules.severity(value).name
        case "due_in":
            return format_span(value)
        case "injuries":
            return listed(value)
        case "save" | "spell_attack":
            return signed(value)
    return str(value)


WORDINGS: dict[str, Wording] = {"corrected": _corrected, "edited": _edited}
