"""The odds of an action: exact where the budget allows, and otherwise simulated."""

from collections.abc import Collection
from dataclasses import dataclass, field

from msgspec import structs

from rules.actions import Action
from rules.actions.casting import Cast, times_rolled
from rules.actions.health import Hit
from rules.dice.cup import Roller
from rules.dice.expressions import Dice, parse_dice
from rules.engine.state import Character, World
from rules.errors import RuleError
from rules.mechanics.disease.odds import Patient
from rules.mechanics.exhaustion import odds as exhaustion
from rules.mechanics.exhaustion.play import d20_test
from rules.odds.base import Budget, Odds, TooTangledError, results
from rules.odds.schedule import Step, rounds_exposed, schedules
from rules.odds.simulation import simulate
from rules.ruleset import Ruleset
from rules.space.surroundings import Surroundings

EXACT_STEPS = 60_000
"""For one character. A step takes about 3 microseconds."""
STEPS = 500_000
MOST_PLAYS = 1000


def focused_on(world: World, who: Collection[str]) -> World:
    """A copy in which the others still walk, carry and shield, but cost no dice."""
    world = world.copy()
    for other in world.everyone:
        if other.id not in who:
            other.stats = structs.replace(other.stats, immune=True)
            other.sickness, other.pending = None, []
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
    exposed: int = 0
    """Rounds of exposure in the last plan, for whoever has the most."""

    def odds(
        self, action: Action, who: Collection[str], *, bystanders: bool = False
    ) -> dict[str, Odds]:
        """With `bystanders`, also for everyone else whom the action exposes.
        Raises TooTangledError if even a rough answer is beyond the budget."""
        characters = self.world.characters
        if isinstance(action, Hit) or (isinstance(action, Cast) and action.spell.strikes):
            return {key: self._struck(action, characters[key]) for key in who}
        steps = schedules(self.world, self.rules, action, self.budget)
        self.exposed = max((rounds_exposed(characters[key], steps[key]) for key in who), default=0)
        at_risk = list(who)
        if bystanders:
            others = (c for c in self.world.everyone if c.id not in who)
            at_risk += [c.id for c in others if rounds_exposed(c, steps[c.id])]
        found = {key: self.exact(characters[key], steps[key]) for key in at_risk}
        tangled = [key for key, odds in found.items() if odds is None]
        guessed = self._simulated(action, tangled) if tangled else {}
        return {key: odds or guessed[key] for key, odds in found.items()}

    def exact(self, character: Character, steps: list[Step]) -> Odds | None:
        if self.rules.mechanic == "exhaustion":
            return exhaustion.after_steps(self.world.campaign.options, character, steps)
        allowed = min(self.exact_steps, self.budget.left // 3)
        share = Budget(allowed)
        try:
            return Patient(self.rules, character, share).odds(steps)
        except TooTangledError:
            return None
        finally:
            self.budget.left -= allowed - max(0, share.left)

    def _simulated(self, action: Action, who: list[str]) -> dict[str, Odds]:
        world = focused_on(self.world, who)
        return simulate(world, self.rules, action, who, self.roller, self.budget, self.most_plays)

    def _struck(self, action: Cast | Hit, target: Character) -> Odds:
        around = Surroundings(self.world, self.rules)
        ways = (
            [(1.0, parse_dice(action.damage), False)]
            if isinstance(action, Hit)
            else self._ways(action, target)
        )
        if around.shields.cover(target):
            ways = [(1, Dice(), False)]
        sufferer = exhaustion.Sufferer(self.world.campaign.options, target)
        return exhaustion.after_blow(self.rules, sufferer, around.working_gear(target), ways)

    def _ways(self, cast: Cast, target: Character) -> list[tuple[float, Dice, bool]]:
        options, dice = (
            self.world.campaign.options,
            cast.spell.radiation_dice(max(cast.slot, cast.spell.level)),
        )
        if cast.spell.effect == "area":
            if (dc := cast.dc) is None:
                raise RuleError("Type the save DC.", "dc")
            saves = results(
                d20_test(options, target, dc, target.stats.save), lambda _, total: total >= dc
            )
            lesser = dice if cast.spell.half_on_save else Dice()
            return [
                (chance, lesser if passed else dice, passed) for passed, chance in saves.items()
            ]
        test = cast.attack_test(self.world, target)
        landed = results(test, lambda face, total: times_rolled(face, total, test.dc))
        return [(chance, dice.rolled(times), False) for times, chance in landed.items()]
