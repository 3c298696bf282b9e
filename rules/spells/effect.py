"""A kind of effect is one class, found by its key: its parameters, inputs and what it does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics, mechanic_named

if TYPE_CHECKING:
    from rules.actions.spells import Cast
    from rules.engine.character import Character
    from rules.engine.damage import Blow
    from rules.engine.game import Game
    from rules.engine.state import Running, World
    from rules.mechanics.protocol import Mechanic
    from rules.odds.base import Landing
    from rules.ruleset import Ruleset
    from rules.spells.spell import Spell


Input = Literal["at", "who", "foes", "source", "slot", "dc", "attack", "ac", "level", "wind"]

EFFECT_MODULES = ("simple", "harmful")
"""Each is a module of `rules.spells.effects` with `EFFECTS`. A mechanic may declare more."""


class Effect(ABC):
    key: str
    """It is stored in every spell that has it."""
    label: str
    parameters: tuple[str, ...] = ()
    """It reads these fields of `Spell`. The editor shows only those, and checks them."""
    inputs: tuple[Input, ...] = ()
    """The GM is asked for these at each casting."""

    needs_duration = False
    is_instant = False
    """It leaves nothing running, but for the caster's concentration."""
    centres_on_caster = False
    takes_all_in_area = False
    """Whoever has a token within its radius is a target."""

    # These say what it does for as long as it runs.
    shields = False
    senses = False
    suppresses = False
    keeps_zone = False

    @abstractmethod
    def summary(self, spell: Spell) -> str:
        """Says in a line what the app does with the spell."""

    @abstractmethod
    def apply(self, game: Game, cast: Cast, creatures: list[Character]) -> None: ...

    def works_with(self, mechanic: Mechanic[Any]) -> bool:
        return True

    def cautions(self, world: World, cast: Cast) -> Iterator[str]:
        return iter(())

    def level_choice(self, rules: Ruleset, spell: Spell) -> tuple[str, str]:
        """Returns the label of the "level" input, and that of choosing none."""
        return "Level", "None"

    def restarts(self, new: Running, old: Running) -> bool:
        """Tells whether a casting takes the place of an earlier one."""
        return new.caster is not None and (old.name, old.caster) == (new.name, new.caster)


class Strike(Effect):
    """A strike is an effect that deals a hit, and so has a preview of its damage, and odds."""

    is_instant = True

    def works_with(self, mechanic: Mechanic[Any]) -> bool:
        return mechanic.hits is not None

    @abstractmethod
    def extremes(self, cast: Cast) -> tuple[Blow, Blow]:
        """Returns the least and the most that a target who is struck can be dealt."""

    @abstractmethod
    def landings(
        self, world: World, rules: Ruleset, cast: Cast, target: Character
    ) -> list[Landing]: ...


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
