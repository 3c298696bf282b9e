"""Every mechanic's display, by the mechanic's key."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from rules.mechanics.registry import BUILT_IN_MECHANICS
from rules.ruleset import Ruleset

if TYPE_CHECKING:
    from campaigns.core.displays import Display


@cache
def _by_key() -> "dict[str, Display]":
    """Loaded at first use, since displays import the presenters and forms that ask for them."""
    return {key: import_module(f"campaigns.mechanics.{key}").DISPLAY for key in BUILT_IN_MECHANICS}


def all_displays() -> "list[Display]":
    return list(_by_key().values())


def display_named(key: str) -> "Display":
    return _by_key()[key]


def display_of(rules: Ruleset) -> "Display":
    return display_named(rules.mechanic)


@contextmanager
def registered(key: str, display: "Display") -> Iterator[None]:
    """Adds the display of a mechanic that is not built in, for a while."""
    _by_key()[key] = display
    try:
        yield
    finally:
        del _by_key()[key]
