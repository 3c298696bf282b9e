"""This works out exact odds under the exhaustion mechanic, whose states are few."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from msgspec import structs

from rules.engine.damage import Blow
from rules.engine.events import Event
from rules.engine.play import Rehearsal
from rules.engine.state import Options, World
from rules.gear import Gear, with_gear
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.exhaustion.play import judge, levels_for, save_test, taken
from rules.mechanics.grid.character import ExposureDay
from rules.mechanics.grid.schedule import GridOdds, steps_of
from rules.odds.base import Band, Budget, Fate, Landing, Odds, distribution, results
from rules.ruleset import Ruleset, Severity
from rules.space.surroundings import Surroundings

State = tuple[int, int, bool]
"""A state is the levels of exhaustion, those that today has given, and whether a save failed."""
Chances = dict[State, float]


class ExhaustionOdds(GridOdds[ExhaustionCharacter]):
    """The spread is of the final level of exhaustion."""

    def highest_value(self, rules: Ruleset, character: ExhaustionCharacter) -> int:
        return FATAL_EXHAUSTION

    def fate(
        self,
        rules: Ruleset,
        start: ExhaustionCharacter,
        end: ExhaustionCharacter,
        events: Sequence[Event],
    ) -> Fate:
        return Fate(end.exhaustion)

    def bands(self, rules: Ruleset) -> tuple[Band, ...]:
        return Band(0.25, 1), Band(1, 2.5), Band(2.5, 4.5)

    def danger(self, changes: Iterable[tuple[Odds, Odds]]) -> float:
        """Returns the levels that it is expected to give whoever fares worst."""
        return max(after.mean - before.mean for before, after in changes)

    def exact(
        self,
        world: World,
        rules: Ruleset,
        character: ExhaustionCharacter,
        plan: Rehearsal | None,
        budget: Budget,
    ) -> Odds:
        saves = _Saves(world.campaign.options, character)
        today = character.day or ExposureDay(ends=0)
        day = today.ends
        states = {(character.exhaustion, today.given, False): 1.0}
        for step in steps_of(plan, character.id):
            later: Chances = defaultdict(float)
            for (levels, given, failed), chance in states.items():
                is_relieved = step.day is None and 0 < levels < FATAL_EXHAUSTION
                rested = levels - 1 if is_relieved else levels
                state = rested, given if step.day in (None, day) else 0, failed
                for outcome, share in saves.outcomes(state, step.severity, step.gear):
                    later[outcome] += chance * share
            states = later
            day = step.day or day
        return _summed(states)

    def exact_after_hit(
        self, world: World, rules: Ruleset, target: ExhaustionCharacter, landings: Sequence[Landing]
    ) -> Odds:
        bands: dict[str | None, float] = defaultdict(float)
        for chance, dice, halved in landings:
            for damage, share in distribution(dice):
                blow = Blow(damage).halved() if halved else Blow(damage)
                left = taken(target, blow, shielded=False).radiation
                bands[rules.band(left) if left else None] += chance * share
        saves = _Saves(world.campaign.options, target)
        gear = Surroundings(world, rules).working_gear(target)
        states: Chances = defaultdict(float)
        for band, chance in bands.items():
            severity = rules.severity(band) if band else None
            for state, share in saves.outcomes((target.exhaustion, 0, False), severity, gear):
                states[state] += chance * share
        return _summed(states)


class _Saves:
    def __init__(self, options: Options, character: ExhaustionCharacter) -> None:
        self.options = options
        self.character = character
        self._results = cache(self._work_out)

    def _work_out(
        self, levels: int, severity: Severity, gear: tuple[Gear, ...]
    ) -> list[tuple[int, bool, float]]:
        tired = structs.replace(self.character, other_exhaustion=levels, from_radiation=0)
        test = with_gear(save_test(self.options, tired, severity), gear)
        found = results(test, partial(judge, self.options, dc=severity.dc))
        return [(levels_for(severity, r), r != "success", chance) for r, chance in found.items()]

    def outcomes(
        self, state: State, severity: Severity | None, gear: list[Gear]
    ) -> Iterator[tuple[State, float]]:
        levels, given, failed = state
        if not severity or levels >= FATAL_EXHAUSTION or self.character.is_tireless:
            yield state, 1
            return
        for due, fails, chance in self._results(levels, severity, tuple(gear)):
            gained = min(max(0, due - given), FATAL_EXHAUSTION - levels)
            yield (levels + gained, given + gained, failed or fails), chance


def _summed(states: Chances) -> Odds:
    spread = [0.0] * (FATAL_EXHAUSTION + 1)
    for (levels, _, _), chance in states.items():
        spread[levels] += chance
    fail = sum(chance for (_, _, failed), chance in states.items() if failed)
    return Odds(fail, tuple(spread), spread[-1])
