"""Says what the odds ask of a mechanic. With only the abstract methods, its odds are simulated."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from rules.actions import Action
from rules.engine.events import Event
from rules.engine.rehearsal import Rehearsal, rehearse
from rules.engine.state import World
from rules.mechanics.protocol import C_contra, Harm
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, Landing, Odds
from rules.ruleset import Ruleset
from rules.units.clock import DAY


class Fate(NamedTuple):
    """A fate is how one simulated play left a character."""

    value: int
    """This is their place in `Odds.spread`."""
    gains: tuple[tuple[str, float], ...] = ()


class OddsModel(Protocol[C_contra]):
    short_stay: int = DAY
    """Up to this length, a stay's turning points are few enough to be tried one by one."""

    @abstractmethod
    def highest_value(self, rules: Ruleset, character: C_contra) -> int:
        """Returns the last place in `Odds.spread`."""

    @abstractmethod
    def fate(
        self, rules: Ruleset, start: C_contra, end: C_contra, events: Sequence[Event]
    ) -> Fate: ...

    @abstractmethod
    def turning_points(self, world: World, rules: Ruleset, stay: Action, who: str) -> Iterable[int]:
        """Returns the lengths of the stay after which one more round could change its outcome."""

    def cost(self, odds: Odds) -> float:
        """Returns the harm to expect, where 1 is all of someone's health. It ranks routes."""
        return odds.mean / (len(odds.spread) - 1)

    @property
    def simulated_harm(self) -> Harm[C_contra] | None:
        """Returns what a simulation plays under, if the odds assume what play does not."""
        return None

    def is_ailing(self, character: C_contra) -> bool:
        """Returns whether a simulation must play on to learn their fate."""
        return False

    def rehearse(self, world: World, rules: Ruleset, action: Action, budget: Budget) -> Rehearsal:
        """Rehearses the action to its very end, with all that `exact` needs to know of it."""
        return rehearse(world, rules, action, mechanic_of(rules).harmless)

    def exact(
        self,
        world: World,
        rules: Ruleset,
        character: C_contra,
        plan: Rehearsal | None,
        budget: Budget,
    ) -> Odds | None:
        """Returns their odds under the plan, or as they are with none. None has them simulated."""
        return None

    def exact_after_hit(
        self, world: World, rules: Ruleset, target: C_contra, landings: Sequence[Landing]
    ) -> Odds | None:
        return None
