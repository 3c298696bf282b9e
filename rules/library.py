"""Reads rulesets from JSON: the built-in data files and homebrew alike."""

from importlib.resources import files

import msgspec

from rules.errors import RuleError
from rules.ruleset import Ruleset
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
    return read_ruleset((files("rules") / "data" / f"{key}.json").read_bytes())
