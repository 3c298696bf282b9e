"""Finds each kind of spell effect by its key."""

from functools import cache
from importlib import import_module

from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics, mechanic_named
from rules.spells.effect import Effect

EFFECT_MODULES = ("simple", "harmful")
"""Each is a module of `rules.spells.effects` with `EFFECTS`. A mechanic may declare more."""


@cache
def _common() -> dict[str, Effect]:
    """Loads the effects at first use, since they import the engine that asks for them."""
    modules = (import_module(f"rules.spells.effects.{name}") for name in EFFECT_MODULES)
    return {effect.key: effect for module in modules for effect in module.EFFECTS}


def all_effects() -> dict[str, Effect]:
    own = (effect for mechanic in all_mechanics() for effect in mechanic.spell_effects)
    return _common() | {effect.key: effect for effect in own}


def effect_named(key: str) -> Effect:
    found = _common().get(key) or all_effects().get(key)
    if not found:
        raise RuleError(f"There is no effect called “{key:.40}”.", "effect")
    return found


def effects_under(key: str) -> list[Effect]:
    """Returns the effects that a mechanic can play."""
    mechanic = mechanic_named(key)
    common = (effect for effect in _common().values() if effect.works_with(mechanic))
    return [*common, *mechanic.spell_effects]


def all_parameters() -> set[str]:
    return {name for effect in all_effects().values() for name in effect.parameters}


def unread_parameters(key: str) -> set[str]:
    return all_parameters() - set(effect_named(key).parameters)
