"""Every kind of spell effect, by its key."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.spells.effect import Effect

COMMON_EFFECTS = ("text", "shield", "detect", "suppress", "attack", "area", "zone")
"""Each is a module of `rules.spells.effects` with an `EFFECT`. A mechanic may declare more."""


@cache
def _common() -> dict[str, Effect]:
    """Loaded at first use, since the effects import the engine that asks for them."""
    effects = (import_module(f"rules.spells.effects.{name}").EFFECT for name in COMMON_EFFECTS)
    return {effect.key: effect for effect in effects}


def all_effects() -> dict[str, Effect]:
    own = (effect for mechanic in all_mechanics() for effect in mechanic.spell_effects)
    return _common() | {effect.key: effect for effect in own}


def effect_named(key: str) -> Effect:
    found = _common().get(key) or all_effects().get(key)
    if not found:
        raise RuleError(f"There is no effect called “{key:.40}”.", "effect")
    return found


def effects_under(key: str) -> list[Effect]:
    """Those that a mechanic can play."""
    mechanic = mechanic_named(key)
    common = (effect for effect in _common().values() if effect.works_with(mechanic))
    return [*common, *mechanic.spell_effects]


def all_parameters() -> set[str]:
    return {name for effect in all_effects().values() for name in effect.parameters}


def unread_parameters(key: str) -> set[str]:
    return all_parameters() - set(effect_named(key).parameters)


@contextmanager
def registered(effect: Effect) -> Iterator[None]:
    """Adds an effect that is not built in, for a while."""
    _common()[effect.key] = effect
    try:
        yield
    finally:
        del _common()[effect.key]
