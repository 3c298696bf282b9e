"""Reads the built-in data files, and homebrew rulesets in the same form."""

from importlib.resources import files

import msgspec

from rules.errors import RuleError
from rules.gear import Gear
from rules.ruleset import Mechanic, Ruleset
from rules.spells import Spell
from rules.validation import problems

BUILT_IN = ("ground-zero", "d20-modern-5e")


def read_ruleset(document: bytes) -> Ruleset:
    try:
        rules = msgspec.json.decode(document, type=Ruleset)
    except msgspec.DecodeError as error:
        raise RuleError(f"This is not a Radsite ruleset: {error}") from error
    if found := problems(rules):
        raise RuleError(" ".join(found))
    return rules


def built_in(key: str) -> Ruleset:
    return read_ruleset(_data(key))


def built_in_spells() -> dict[str, tuple[Mechanic, Spell]]:
    return msgspec.json.decode(_data("spells"), type=dict[str, tuple[Mechanic, Spell]])


def built_in_gear() -> dict[str, tuple[Mechanic, Gear]]:
    return msgspec.json.decode(_data("gear"), type=dict[str, tuple[Mechanic, Gear]])


def _data(name: str) -> bytes:
    return (files("rules") / "data" / f"{name}.json").read_bytes()
