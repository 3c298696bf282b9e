"""Gives the odds of an action: exact where the budget allows, and otherwise simulated."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from rules.actions import Action
from rules.actions.health import Hit
from rules.actions.spells import Cast
from rules.dice.cup import Roller
from rules.dice.expressions import Dice, parse_dice
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import Character, World
from rules.mechanics.registry import mechanic_of
from rules.odds.base import Budget, Landing, Odds, OverBudgetError
from rules.odds.model import OddsModel
from rules.odds.simulation import simulate
from rules.ruleset import Ruleset
from rules.space.surroundings import Surroundings

EXACT_STEPS = 60_000
"""One character's exact odds may take this many steps, of about 3 microseconds each."""
STEPS = 500_000
MOST_PLAYS = 1000


def focused_on(world: World, who: Collection[str]) -> World:
    """Returns a copy in which the others still walk, carry and shield, but cost no dice."""
    world = world.copy()
    for other in world.everyone:
        if other.id not in who:
            other.stats = structs.replace(other.stats, immune=True)
            for timer in list(other.harm_timers()):
                timer.cancel()
    return world


@dataclass
class Forecaster:
    """Answers questions about one world, all from one work budget."""

    world: World
    rules: Ruleset
    roller: Roller
    budget: Budget = field(default_factory=lambda: Budget(STEPS))
    exact_steps: int = EXACT_STEPS
    most_plays: int = MOST_PLAYS

    def odds(
        self, action: Action, who: Collection[str], *, bystanders: bool = False
    ) -> dict[str, Odds]:
        """Returns their odds and, with `bystanders`, those of everyone else whom it exposes. Raises
        OverBudgetError if even a rough answer is beyond the budget."""
        if isinstance(action, Hit) or (isinstance(action, Cast) and action.spell.strike):
            found = {key: self._struck(action, self.world.characters[key]) for key in who}
            return self._completed(action, found)
        return self.of_plan(action, self.rehearse(action), who, bystanders=bystanders)

    def rehearse(self, action: Action) -> Rehearsal:
        return self.model.rehearse(self.world, self.rules, action, self.budget)

    def of_plan(
        self, action: Action, plan: Rehearsal, who: Collection[str], *, bystanders: bool = False
    ) -> dict[str, Odds]:
        """Returns the odds of an action that has been rehearsed already."""
        at_risk = list(who)
        if bystanders:
            others = (c.id for c in self.world.everyone if c.id not in who)
            at_risk += filter(plan.rounds_exposed, others)
        found = {key: self.exact(self.world.characters[key], plan) for key in at_risk}
        return self._completed(action, found)

    def _completed(self, action: Action, found: dict[str, Odds | None]) -> dict[str, Odds]:
        """Simulates the odds that could not be exact."""
        missing = [key for key, odds in found.items() if odds is None]
        guessed = {}
        if missing:
            world = focused_on(self.world, missing)
            guessed = simulate(
                world, self.rules, action, missing, self.roller, self.budget, self.most_plays
            )
        return {key: odds or guessed[key] for key, odds in found.items()}

    @property
    def model(self) -> OddsModel[Any]:
        return mechanic_of(self.rules).odds

    def exact(self, character: Character, plan: Rehearsal | None = None) -> Odds | None:
        """Returns their odds under the plan, or as they are with none. None means over budget."""
        try:
            # Most of the budget is kept back, for the others and for a simulation.
            with self.budget.share(min(self.exact_steps, self.budget.left // 3)) as share:
                return self.model.exact(self.world, self.rules, character, plan, share)
        except OverBudgetError:
            return None

    def _struck(self, action: Cast | Hit, target: Character) -> Odds | None:
        if isinstance(action, Hit):
            landings = [Landing(1, parse_dice(action.damage))]
        else:
            assert action.spell.strike
            landings = action.spell.strike.landings(self.world, self.rules, action, target)
        if Surroundings(self.world, self.rules).shields.cover(target):
            landings = [Landing(1, Dice())]
        return self.model.exact_after_hit(self.world, self.rules, target, landings)
