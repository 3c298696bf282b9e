"""The registry finds every mechanic by its key."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rules.errors import RuleError

if TYPE_CHECKING:
    from rules.mechanics.protocol import Mechanic
    from rules.ruleset import Ruleset

BUILT_IN_MECHANICS = ("disease", "exhaustion", "dose")
"""Each is a package here with a `MECHANIC`, and one in `campaigns.mechanics` with a `DISPLAY`."""
USUAL_FOR_CATALOGUE = "exhaustion"
"""New spells and gear are for this one unless their author says otherwise."""


@cache
def _by_key() -> "dict[str, Mechanic[Any]]":
    """Loads the mechanics at first use, since they import the engine that asks for them."""
    return {key: import_module(f"rules.mechanics.{key}").MECHANIC for key in BUILT_IN_MECHANICS}


def all_mechanics() -> "list[Mechanic[Any]]":
    return list(_by_key().values())


def mechanic_named(key: str) -> "Mechanic[Any]":
    if key not in _by_key():
        raise RuleError(f"There is no kind of rules called “{key:.40}”.", "mechanic")
    return _by_key()[key]


def mechanic_of(rules: "Ruleset") -> "Mechanic[Any]":
    return mechanic_named(rules.mechanic)
