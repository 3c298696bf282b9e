"""Holds what all odds share: their result, their budget, dice, and what a mechanic answers."""

import math
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from rules.actions import Action
from rules.dice.cup import Test
from rules.dice.expressions import Dice, Term
from rules.engine.checkpoints import checkpoint
from rules.engine.events import Event
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.mechanics.protocol import C_contra, Harm
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.clock import DAY

Result = TypeVar("Result", bound=Hashable)
MOST_TOTALS_KEPT = 400
STEPS_A_CHECKPOINT = 100


@dataclass(frozen=True)
class Odds:
    fail: float
    """This is the chance of failing at least one save that the plan calls for."""
    spread: tuple[float, ...]
    """Each value of the mechanic's measure, such as the lowest Con reached, has this chance."""
    death: float
    gains: tuple[tuple[str, float], ...] = ()
    """These are other figures to expect, such as lasting harm, by name."""
    plays: int = 0
    """The odds rest on this many simulated plays. With none, they are exact."""

    def gain(self, name: str) -> float:
        return dict(self.gains).get(name, 0)

    @property
    def margin(self) -> float:
        """Returns the most that any chance here is likely to be off by, 19 times in 20."""
        return 0.98 / self.plays**0.5 if self.plays else 0

    @property
    def mean(self) -> float:
        return sum(value * chance for value, chance in enumerate(self.spread))


def any_death(party: Iterable[Odds]) -> float:
    """Returns the chance that at least one of them dies. No die is shared between two."""
    return 1 - math.prod(1 - odds.death for odds in party)


class Band(NamedTuple):
    """A band is the least and the most danger that suit one harshness."""

    low: float
    high: float
    fail: float = 0
    """Somebody must also be at least this likely to fail a save."""

    @property
    def aim(self) -> float:
        return self.low + (self.high - self.low) / 3

    def miss(self, danger: float) -> float:
        """Returns how far outside it the danger lies, as a ratio less 1."""
        too_low = (self.low - danger) / max(danger, 1e-9)
        return max(too_low, danger / self.high - 1, 0)


class Landing(NamedTuple):
    """A landing is one way in which a hit can land."""

    chance: float
    radiation: Dice
    halved: bool = False


class OverBudgetError(Exception):
    """The work budget has run out."""


class Budget:
    """Counts steps and not seconds, so that the same question always gets the same answer."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        if steps > self.left % STEPS_A_CHECKPOINT:
            checkpoint()
        self.left -= steps
        if self.left < 0:
            raise OverBudgetError

    @contextmanager
    def share(self, most: int) -> Iterator["Budget"]:
        """Lends a part of this budget. If the part runs out, the rest is still there."""
        allowed = max(0, min(most, self.left))
        part = Budget(allowed)
        try:
            yield part
        finally:
            self.left -= allowed - max(0, part.left)


def distribution(dice: Dice) -> tuple[tuple[int, float], ...]:
    """Returns each total with its chance. As in play, a total below 0 counts as 0."""
    return _kept_distribution(dice) or _distribution(dice)


@lru_cache(maxsize=256)
def _kept_distribution(dice: Dice) -> tuple[tuple[int, float], ...] | None:
    """Returns a cached distribution, or None for a long one, which holds the cache under 10 MB."""
    return _distribution(dice) if dice.high - dice.low <= MOST_TOTALS_KEPT else None


def _distribution(dice: Dice) -> tuple[tuple[int, float], ...]:
    chances = np.ones(1)
    for term in dice.terms:
        chances = np.convolve(chances, _chances_of(term))
    totals: dict[int, float] = defaultdict(float)
    for total, chance in enumerate(chances.tolist(), start=dice.low):
        if chance:
            totals[max(0, total)] += chance
    return tuple(totals.items())


def _chances_of(term: Term) -> NDArray[np.float64]:
    """Returns the chance of each whole number from the term's lowest worth to its highest."""
    least = min(term.values)
    count = abs(term.number)
    sums = np.ones(1)
    one_die = np.bincount(term.values)[least:] / term.sides
    for _ in range(count):
        sums = np.convolve(sums, one_die)
    lowest = min(term.extremes)
    places = [term.worth(count * least + index) - lowest for index in range(len(sums))]
    return np.asarray(np.bincount(places, weights=sums), dtype=np.float64)


def results(test: Test, judge: Callable[[int, int], Result]) -> dict[Result, float]:
    """Returns the chance of each thing that `judge` can make of the kept face and the total."""
    lean = test.lean()
    bonus = test.bonus
    ways: dict[Result, int] = defaultdict(int)
    for face in range(1, 21):
        ways[judge(face, face + bonus)] += 20 + lean * (2 * face - 21)
    return {result: count / 400 for result, count in ways.items()}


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

    def bands(self, rules: Ruleset) -> tuple[Band, ...]:
        """Returns the danger of a rough, a harsh and a brutal way, if these rules measure any."""
        return ()

    def danger(self, changes: Iterable[tuple[Odds, Odds]]) -> float:
        """Returns what radiation costs a party, from each one's odds without it and with it."""
        return max(self.cost(after) - self.cost(before) for before, after in changes)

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

    def exposure_of(self, plan: Rehearsal, who: str) -> Hashable:
        """Returns all that `exact` reads of a plan for one character, with nothing to name them."""
        stretches = plan.stretches.get(who, ())
        return tuple((start, rounds, frozenset(levels)) for start, rounds, levels in stretches)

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
