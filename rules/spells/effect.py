"""A kind of effect is one class: its parameters, its inputs, its summary and what it does."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from rules.actions.spells import Cast
    from rules.engine.damage import Blow
    from rules.engine.game import Game
    from rules.engine.state import Character, Running, World
    from rules.mechanics.protocol import Mechanic
    from rules.odds.base import Landing
    from rules.ruleset import Ruleset
    from rules.spells.spell import Spell

Input = Literal["at", "who", "foes", "source", "slot", "dc", "attack", "ac", "level", "wind"]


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
