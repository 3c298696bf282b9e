"""This works out exact odds under the disease mechanic.

Every possible state is stepped from event to event for as long as the timing matters. What is
then left is a plain sickness, which `course` solves to its end.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from msgspec import structs

from rules.dice.expressions import Dice, parse_dice
from rules.engine.events import Event
from rules.engine.play import Rehearsal
from rules.engine.state import World
from rules.gear import Gear, with_gear
from rules.mechanics.disease import course
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.play import PASSES_TO_RECOVER, DiseaseHarm, passes, save_test
from rules.mechanics.grid.character import ExposureDay
from rules.mechanics.grid.schedule import GridOdds, GridStep, steps_of
from rules.odds.base import Band, Budget, Fate, Odds, distribution, results
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY

COST_OF_A_LASTING_POINT = 1 / 20
INCUBATING = -1


class _HealingBeforeSaves(DiseaseHarm):
    """The odds assume that a point heals before each save, in place of the plan's own rests."""

    def before_daily_save(self, character: DiseaseCharacter) -> None:
        character.damage = max(0, character.damage - 1)

    def can_heal(self, character: DiseaseCharacter) -> bool:
        return False


class DiseaseOdds(GridOdds[DiseaseCharacter]):
    """The spread is of the lowest Con reached."""

    simulated_harm = _HealingBeforeSaves()

    def highest_value(self, rules: Ruleset, character: DiseaseCharacter) -> int:
        return character.stats.con

    def fate(
        self,
        rules: Ruleset,
        start: DiseaseCharacter,
        end: DiseaseCharacter,
        events: Sequence[Event],
    ) -> Fate:
        lowest = min([start.con, *(event.numbers["con"] for event in events)])
        gains = ("creep", end.creep - start.creep), ("drain", end.drain - start.drain)
        return Fate(lowest, gains)

    def cost(self, odds: Odds) -> float:
        lasting = odds.gain("creep") + odds.gain("drain")
        return 1 - super().cost(odds) + lasting * COST_OF_A_LASTING_POINT

    def bands(self, rules: Ruleset) -> tuple[Band, ...]:
        # They are wide because one step of severity can multiply the chance of death by ten.
        return Band(0, 0.02, fail=0.25), Band(0.02, 0.75), Band(0.75, 1)

    def danger(self, changes: Iterable[tuple[Odds, Odds]]) -> float:
        """Returns the chance that it kills someone who would have lived."""
        return 1 - math.prod(1 - after.death + before.death for before, after in changes)

    def is_ailing(self, character: DiseaseCharacter) -> bool:
        return bool(character.sickness or character.pending)

    def exact(
        self,
        world: World,
        rules: Ruleset,
        character: DiseaseCharacter,
        plan: Rehearsal | None,
        budget: Budget,
    ) -> Odds:
        return Patient(rules, character, budget).odds(steps_of(plan, character.id))


class State(NamedTuple):
    con: int
    drain: int
    lowest: int
    failed: bool = False
    sickness: str | None = None
    due: float = math.inf
    streak: int = 0
    """It counts passes in a row, or is INCUBATING."""
    pending: tuple[tuple[int, str], ...] = ()
    care: int = 0

    @property
    def next_event(self) -> float:
        return min(self.due, *(due for due, _ in self.pending)) if self.pending else self.due

    def well(self) -> "State":
        return self._replace(sickness=None, due=math.inf, streak=0)


Chances = dict[State, float]
Branches = Iterator[tuple[State, float]]


class Patient:
    def __init__(self, rules: Ruleset, character: DiseaseCharacter, budget: Budget) -> None:
        self.rules = rules
        self.character = character
        self.budget = budget
        self._passing = cache(self._work_out_passing)
        # These are asked for every state, and many states share an answer.
        self._severity = cache(rules.severity)
        self._rank = cache(rules.rank)
        self._chances = cache(lambda dice: distribution(parse_dice(dice)))

    def odds(self, steps: list[GridStep]) -> Odds:
        states = {self._present(): 1.0}
        creep = 0.0
        cure_at = self.character.cure_at
        settlings = [step for step in steps if step.day]
        gains = _creep_gains(self.rules, self.character, settlings)
        for step, gain in zip(settlings, gains, strict=True):
            if cure_at is not None and cure_at <= step.at:
                states = self._cured(states, cure_at)
                cure_at = None
            states = self._until(states, step.at)
            creep += gain * sum(chance for state, chance in states.items() if state.con)
            if step.severity:
                states = self._spread(states, partial(self._first_save, step))
        if cure_at is not None:
            states = self._cured(states, cure_at)
        return self._to_the_end(self._until_daily(states), creep)

    def _present(self) -> State:
        start = self.character
        sickness = start.sickness
        pending = tuple((p.due, p.severity) for p in start.pending)
        state = State(start.con, start.drain, start.con, pending=pending, care=start.care)
        # A pause for the last pass's damage leaves a sickness that is as good as over.
        if not sickness or sickness.passes >= PASSES_TO_RECOVER:
            return state
        streak = INCUBATING if sickness.incubating else sickness.passes
        return state._replace(sickness=sickness.severity, due=sickness.due, streak=streak)

    def _spread(self, states: Chances, branch: Callable[[State], Branches]) -> Chances:
        later: Chances = defaultdict(float)
        for state, chance in states.items():
            outcomes = list(branch(state))
            self.budget.spend(len(outcomes))
            for outcome, share in outcomes:
                later[outcome] += chance * share
        return later

    def _until(self, states: Chances, time: float) -> Chances:
        done: Chances = defaultdict(float)
        while states:
            for state in [state for state in states if state.next_event > time]:
                done[state] += states.pop(state)
            states = self._spread(states, self._next_event)
        return done

    def _cured(self, states: Chances, time: int) -> Chances:
        def cure(state: State) -> Branches:
            yield state.well()._replace(pending=(), care=0), 1

        return self._spread(self._until(states, time - 1), cure)

    def _until_daily(self, states: Chances) -> Chances:
        """Steps on until nothing is left but daily saves that are all alike."""
        doses_end = max((item.until or 0 for item in self.character.gear), default=0)
        done: Chances = defaultdict(float)
        while states:
            tangled: Chances = defaultdict(float)
            for state, chance in states.items():
                timed = bool(state.pending) or state.due < doses_end
                # With nothing to come before or after, the time of an event makes no difference.
                kept = state if timed or not state.sickness else state._replace(due=doses_end)
                unusual = state.sickness and (state.care or state.streak == INCUBATING)
                (tangled if timed or unusual else done)[kept] += chance
            states = self._spread(tangled, self._next_event)
        return done

    def _first_save(self, step: GridStep, state: State) -> Branches:
        severity = step.severity
        rank = self._rank
        assert severity
        if not state.con or rank(state.sickness) >= rank(severity.key):
            yield state, 1
            return
        passing = self._passing(state.con, severity, tuple(step.gear), 0)
        pending = tuple(p for p in state.pending if rank(p[1]) >= rank(severity.key))
        state = state._replace(pending=pending)
        harmless = parse_dice(severity.pass_damage) == Dice()
        if harmless:
            yield state, passing
        for rolled, chance in self._chances(severity.incubation):
            due = step.at + max(1, rolled * severity.incubation_unit)
            if not harmless:
                yield state._replace(pending=(*pending, (due, severity.key))), passing * chance
            sick = state._replace(
                failed=True, sickness=severity.key, due=min(due, state.due), streak=INCUBATING
            )
            yield sick, (1 - passing) * chance

    def _next_event(self, state: State) -> Branches:
        now = state.next_event
        for index, (due, key) in enumerate(state.pending):
            if due == now:
                rest = state._replace(pending=state.pending[:index] + state.pending[index + 1 :])
                yield from self._harm(rest, self._severity(key), 1, failed=False)
                return
        severity = self._severity(state.sickness or "")
        later = state._replace(due=now + DAY, streak=0)
        if state.streak == INCUBATING:
            yield from self._harm(later, severity, 1, failed=True)
            return
        rested = min(state.con + 1, self.character.stats.con - state.drain)
        later = later._replace(con=rested, care=0)
        passing = self._passing(later.con, severity, self._gear_at(now), state.care)
        yield from self._harm(later, severity, 1 - passing, failed=True)
        recovers = state.streak + 1 >= PASSES_TO_RECOVER
        passed = later.well() if recovers else later._replace(streak=state.streak + 1)
        yield from self._harm(passed, severity, passing, failed=False)

    def _harm(self, state: State, severity: Severity, chance: float, *, failed: bool) -> Branches:
        rest = state[3:]
        for points, share in self._chances(
            severity.fail_damage if failed else severity.pass_damage
        ):
            con = state.con - points
            drain = state.drain + 1 if failed and severity.drain and points > 0 else state.drain
            if con <= 0:
                yield State(0, drain, 0, state.failed), chance * share
            else:
                yield State(con, drain, min(con, state.lowest), *rest), chance * share

    def _gear_at(self, time: float) -> tuple[Gear, ...]:
        held = (item for item in self.character.gear if item.in_effect)
        return tuple(item.gear for item in held if item.until is None or item.until > time)

    def _work_out_passing(
        self, con: int, severity: Severity, gear: tuple[Gear, ...], care: int
    ) -> float:
        weakened = structs.replace(self.character, damage=self.character.stats.con - con, drain=0)
        test = with_gear(save_test(weakened, severity, care), gear)
        return results(test, partial(passes, dc=severity.dc))[True]

    def _to_the_end(self, states: Chances, creep: float) -> Odds:
        start = self.character
        top = start.stats.con - start.drain
        gear = self._gear_at(math.inf)
        above = np.zeros(start.stats.con + 1)
        drain = 0.0
        courses = {}
        for state, chance in states.items():
            drained = state.drain - start.drain
            drain += chance * drained
            if not state.sickness:
                above[: state.lowest] += chance
                continue
            severity = self.rules.severity(state.sickness)
            # A sickness that drains nothing is solved for the Con that is left to heal up to.
            size, block = (top, drained) if severity.drain else (top - drained, 0)
            if (severity.key, size) not in courses:
                self.budget.spend(course.effort(size, severity))
                passing = tuple(self._passing(con, severity, gear, 0) for con in range(1, size + 1))
                courses[severity.key, size] = course.solve(severity, passing)
            solved = courses[severity.key, size]
            where = (block, state.streak, state.con - 1)
            above[: state.lowest] += chance * solved.stays_above[where][: state.lowest]
            drain += chance * float(solved.drain[where])
        spread = tuple(np.clip(-np.diff(above, prepend=1), 0, 1).tolist())
        fail = sum(chance for state, chance in states.items() if state.failed)
        return Odds(fail, spread, spread[0], (("creep", creep), ("drain", drain)))


def _creep_gains(
    rules: Ruleset, character: DiseaseCharacter, steps: list[GridStep]
) -> Iterator[float]:
    """Yields what each settling is expected to add, for someone who lives to see it."""
    today = character.day or ExposureDay(ends=0)
    day: int | None = today.ends
    peak = today.peak
    given = {today.given: 1.0}
    for step in steps:
        if step.day != day:
            day = step.day
            peak = None
            given = {0: 1.0}
        if rules.level_rank(step.level) <= rules.level_rank(peak):
            yield 0
            continue
        later: dict[int, float] = defaultdict(float)
        for rolled, share in distribution(parse_dice(rules.level(step.level).creep)):
            for earlier, chance in given.items():
                later[max(rolled, earlier)] += chance * share
        yield sum(n * p for n, p in later.items()) - sum(n * p for n, p in given.items())
        peak = step.level
        given = later
