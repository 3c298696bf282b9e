"""A plan has the same ticks, recoveries and fresh starts whatever the dice say."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import merge
from typing import NamedTuple

from rules.engine.character import Character, RestKind
from rules.engine.game import Game, Stretch
from rules.engine.play import Rehearsal
from rules.mechanics.dose.character import DoseCharacter, Protection, protection_at
from rules.mechanics.dose.events import Shed
from rules.mechanics.dose.play import AFRESH
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, dose_rules
from rules.mechanics.protocol import Harmless


class Ticks(NamedTuple):
    level: DoseLevel
    protection: Protection
    number: int


class Recover(NamedTuple):
    amount: int


class Afresh:
    """The counts start afresh."""


DoseStep = Ticks | Recover | Afresh


class RestRecorder(Harmless):
    """Makes a rehearsal's events say when each rest would remove something."""

    def can_heal(self, character: Character) -> bool:
        return True

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        if amount := dose_rules(game.rules).rest_recovers:
            game.record(Shed(amount, "rest"), character)


def steps_of(
    rules: DoseRuleset, character: DoseCharacter, plan: Rehearsal, start: int
) -> list[DoseStep]:
    rests = (e for e in plan.events if e.who == character.id and isinstance(e, Shed))
    rested = ((rest.at, Recover(rest.amount)) for rest in rests)
    stretches = plan.stretches.get(character.id, [])
    others = _timed_steps(rules, character, stretches, start, plan.world.campaign.clock)
    steps: list[DoseStep] = []
    for _, step in merge(others, rested, key=lambda timed: timed[0]):
        if joined := _joined(steps[-1], step) if steps else None:
            steps[-1] = joined
        else:
            steps.append(step)
    return steps


def with_counts(
    rules: DoseRuleset, character: DoseCharacter, stretches: Iterable[Stretch]
) -> Iterator[tuple[Stretch, DoseLevel, int]]:
    """Yields each stretch, with the level that counts in it and their count there so far."""
    counts = Counter(character.counts)
    since = character.clear_since
    for stretch in stretches:
        if since is not None and stretch.start - since >= AFRESH:
            counts.clear()
        level = rules.worst(stretch.levels)
        since = stretch.start + stretch.rounds
        yield stretch, level, counts[level.key]
        counts[level.key] += stretch.rounds


def ticks_of_stay(
    level: DoseLevel, count: int, rounds: int, protection: Protection
) -> Iterator[Ticks]:
    """Yields what so many more rounds bring to someone who has spent `count` at the level."""
    if instant := level.instant_dose(count):
        yield Ticks(instant, protection, 1)
    if number := level.ticks_in(count, rounds):
        yield Ticks(level, protection, number)


def _timed_steps(
    rules: DoseRuleset, character: DoseCharacter, stretches: Iterable[Stretch], start: int, end: int
) -> Iterator[tuple[int, DoseStep]]:
    """Yields each step with the time by which it is over."""
    since = character.clear_since
    for stretch, level, count in with_counts(rules, character, stretches):
        for step in _in_the_clear(rules, since, start, stretch.start):
            yield stretch.start, step
        start = since = stretch.start + stretch.rounds
        protection = protection_at(character, stretch.start, level)
        for step in ticks_of_stay(level, count, stretch.rounds, protection):
            yield since, step
    for step in _in_the_clear(rules, since, start, end):
        yield end, step


def _in_the_clear(
    rules: DoseRuleset, since: int | None, start: int, end: int
) -> Iterator[DoseStep]:
    if since is None:
        return
    if start < since + AFRESH <= end:
        yield Afresh()
    if rules.recovery and (interval := rules.recovery_interval):
        times = (end - since) // interval - (start - since) // interval
        if times:
            yield Recover(times * rules.recovery.amount)


def _joined(earlier: DoseStep, later: DoseStep) -> DoseStep | None:
    if isinstance(earlier, Recover) and isinstance(later, Recover):
        return Recover(earlier.amount + later.amount)
    if isinstance(earlier, Ticks) and isinstance(later, Ticks) and earlier[:2] == later[:2]:
        return earlier._replace(number=earlier.number + later.number)
    return None
