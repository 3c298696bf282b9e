"""Keeps movement, and what comes of it, as the rounds at which something changes."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Generic, TypeVar

from rules.engine.character import Character
from rules.space.geometry import Motion, Span, merged, overlaps
from rules.space.maps import Point, Spot, Walk

Thing = TypeVar("Thing")


class Timetable(Generic[Thing]):
    """Tells which things apply in each of some `rounds`, and keeps only the changes.

    It is worked out a few legs at a time, and only as far ahead as it is asked about. Given a
    span of time, `find` names each thing with the rounds in which it applies."""

    def __init__(
        self,
        rounds: Span,
        motions: Sequence[Motion],
        find: Callable[[Span], Iterable[tuple[Thing, Iterable[Span]]]],
    ) -> None:
        self._known_until, self._end = rounds
        self._stages = _stages(rounds, motions)
        self._find = find
        self._rounds: list[float] = []
        self._things: list[list[Thing]] = [[]]

    def at(self, moment: int) -> list[Thing]:
        while self._known_until <= moment:
            self._extend()
        return self._things[bisect_right(self._rounds, moment)]

    def next_change(self, moment: int) -> float:
        while (index := bisect_right(self._rounds, moment)) == len(self._rounds):
            if self._known_until == self._end:
                return math.inf
            self._extend()
        return self._rounds[index]

    def _extend(self) -> None:
        start = self._known_until
        end = next(self._stages)
        # A round of margin, since what happens just outside a round can count for it.
        found = list(self._find((start - 1, end + 1)))
        toggles: dict[float, set[int]] = defaultdict(set, {start: set()})
        for index, (_, rounds) in enumerate(found):
            for first, after in merged(overlaps(rounds, (start, end))):
                toggles[first].add(index)
                toggles[after].add(index)
        applying: set[int] = set()
        for moment in sorted(toggles.keys() - {end}):
            applying ^= toggles[moment]
            things = [found[index][0] for index in sorted(applying)]
            if things != self._things[-1]:
                self._rounds.append(moment)
                self._things.append(things)
        self._known_until = end


def _stages(rounds: Span, motions: Sequence[Motion]) -> Iterator[float]:
    """Yields where each stage of work ends. The first is one round, which is all a page needs."""
    reached, end = rounds
    for legs in chain((0, 4, 16), repeat(32)):
        stops = (
            motion.times[min(bisect_right(motion.times, reached) + legs, len(motion.times) - 1)]
            for motion in motions
            if motion.times[-1] > reached
        )
        stop = min(stops, default=None)
        if stop is None:
            break
        reached = math.ceil(stop) if legs else reached + 1
        if reached >= end:
            break
        yield reached
    yield end


class Motions:
    """Tells how each token moves, in rounds from `origin`. Those who move alike share one object,
    so that a party's walk is cut against the zones only once."""

    def __init__(self, origin: int) -> None:
        self.origin = origin
        self._spots: dict[object, Motion] = {}
        self._walks: list[tuple[object, Motion]] = []
        self._known: dict[str, tuple[Walk | Spot, Motion]] = {}

    def of(self, character: Character) -> Motion | None:
        how = character.walk or character.spot
        if how is None or not character.is_on_map:
            return None
        known = self._known.get(character.id)
        if not known or known[0] is not how:
            known = self._known[character.id] = how, self._motion(how)
        return known[1]

    def standing(self, map_id: str, at: Point) -> Motion:
        if (map_id, at) not in self._spots:
            self._spots[map_id, at] = Motion(((0, *at),))
        return self._spots[map_id, at]

    def _motion(self, how: Walk | Spot) -> Motion:
        if isinstance(how, Spot):
            return self.standing(how.map, how.at)
        key = how.map, how.started, how.track
        # Not a dict, since hashing a long track is slow and comparing it with itself is not.
        for known, motion in self._walks:
            if known == key:
                return motion
        motion = Motion(how.track, how.started - self.origin)
        self._walks.append((key, motion))
        return motion
