"""This works out the odds of each stage, and the dose to expect."""

from collections.abc import Hashable, Iterable, Sequence

from rules.actions import Action
from rules.engine.events import Event
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.mechanics.dose.chain import Chain
from rules.mechanics.dose.character import DoseCharacter, protection_of
from rules.mechanics.dose.events import Shed
from rules.mechanics.dose.ruleset import DoseRuleset, dose_rules, stage_number_among
from rules.mechanics.dose.schedule import DoseStep, RestRecorder, steps_of, with_counts
from rules.mechanics.dose.ticks import Gain
from rules.odds.base import Band, Budget, Fate, Landing, Odds, OddsModel
from rules.ruleset import Ruleset
from rules.space.surroundings import Surroundings

STEPS_A_STRETCH = 5


class DoseOdds(OddsModel[DoseCharacter]):
    """The spread is of the final stage's number. Its gains are the final "dose", what is
    "gained" on the way, and that as a "share" of the last threshold."""

    short_stay = 0

    def highest_value(self, rules: Ruleset, character: DoseCharacter) -> int:
        return len(rules.stages)

    def fate(
        self, rules: Ruleset, start: DoseCharacter, end: DoseCharacter, events: Sequence[Event]
    ) -> Fate:
        rules = dose_rules(rules)
        gains = _gains(rules, start, end.dose - start.dose)
        return Fate(rules.stage_number(end.stats, end.dose), gains)

    def turning_points(self, world: World, rules: Ruleset, stay: Action, who: str) -> Iterable[int]:
        rules = dose_rules(rules)
        character = world.characters[who]
        assert isinstance(character, DoseCharacter)
        points: list[int] = []
        stretches = rehearse(world, rules, stay, RestRecorder()).stretches.get(who, [])
        for stretch, level, count in with_counts(rules, character, stretches):
            begins = stretch.start - world.campaign.clock
            if level.instant_dose(count):
                points.append(begins)
            first_tick = begins + level.rounds_to_tick(count) - 1
            points += range(first_tick, begins + stretch.rounds, level.every)
        return points

    def cost(self, odds: Odds) -> float:
        return odds.gain("share")

    def bands(self, rules: Ruleset) -> tuple[Band, ...]:
        return (Band(0.1, 0.3), Band(0.3, 0.6), Band(0.6, 0.95)) if rules.stages else ()

    def rehearse(self, world: World, rules: Ruleset, action: Action, budget: Budget) -> Rehearsal:
        plan = super().rehearse(world, rules, action, budget)
        budget.spend(STEPS_A_STRETCH * sum(map(len, plan.stretches.values())))
        return plan

    def exposure_of(self, plan: Rehearsal, who: str) -> Hashable:
        rests = tuple((e.at, e.amount) for e in plan.events if isinstance(e, Shed) and e.who == who)
        return super().exposure_of(plan, who), rests

    def exact(
        self,
        world: World,
        rules: Ruleset,
        character: DoseCharacter,
        plan: Rehearsal | None,
        budget: Budget,
    ) -> Odds:
        rules = dose_rules(rules)
        steps = steps_of(rules, character, plan, world.campaign.clock) if plan else []
        return after_steps(rules, character, steps, budget)

    def exact_after_hit(
        self, world: World, rules: Ruleset, target: DoseCharacter, landings: Sequence[Landing]
    ) -> Odds:
        rules = dose_rules(rules)
        protection = protection_of(target.stats, Surroundings(world, rules).working_gear(target))
        thresholds = rules.thresholds(target.stats)
        spread = [0.0] * (len(rules.stages) + 1)
        gained = 0.0
        is_immune = rules.is_immune(target.stats)
        for chance, dice, halved in landings:
            amounts = [(0, 1.0)] if is_immune else Gain(dice, halved).amounts(protection)
            for amount, share in amounts:
                spread[stage_number_among(thresholds, target.dose + amount)] += chance * share
                gained += chance * share * amount
        return _odds(rules, target, 0, spread, gained)


def after_steps(
    rules: DoseRuleset, character: DoseCharacter, steps: Sequence[DoseStep], budget: Budget
) -> Odds:
    chain = Chain(rules, character, steps, budget)
    return _odds(rules, character, chain.fail, chain.stages, chain.gained)


def _odds(
    rules: DoseRuleset, start: DoseCharacter, fail: float, spread: Sequence[float], gained: float
) -> Odds:
    death = sum(n for stage, n in zip(rules.stages, spread[1:], strict=True) if stage.dead)
    return Odds(fail, tuple(spread), float(death), _gains(rules, start, gained))


def _gains(
    rules: DoseRuleset, start: DoseCharacter, gained: float
) -> tuple[tuple[str, float], ...]:
    share = gained / max([1, *rules.thresholds(start.stats)])
    return ("dose", float(start.dose + gained)), ("gained", gained), ("share", share)
