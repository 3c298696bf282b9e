"""Movement and what comes of it, kept as the rounds at which something changes."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from rules.engine.state import Character
from rules.space.geometry import (
    Motion,
    Span,
    merged,
)
from rules.space.places import Place, Point, Walk

Thing = TypeVar("Thing")


class Timetable(Generic[Thing]):
    """Which things apply in each round, kept as the rounds at which that changes."""

    def __init__(self, stretches: Iterable[tuple[Thing, Iterable[Span]]]) -> None:
        changes: dict[float, list[tuple[Thing, bool]]] = defaultdict(list)
        for thing, rounds in stretches:
            for first, after in merged(span for span in rounds if span[0] < span[1]):
                changes[first].append((thing, True))
                changes[after].append((thing, False))
        self._rounds = sorted(changes)
        self._things: list[list[Thing]] = [[]]
        for moment in self._rounds:
            gone = {id(thing) for thing, begins in changes[moment] if not begins}
            kept = [thing for thing in self._things[-1] if id(thing) not in gone]
            self._things.append(kept + [thing for thing, begins in changes[moment] if begins])

    def at(self, moment: int) -> list[Thing]:
        return self._things[bisect_right(self._rounds, moment)]

    def next_change(self, moment: int) -> float:
        index = bisect_right(self._rounds, moment)
        return self._rounds[index] if index < len(self._rounds) else math.inf


class Motions:
    """How each token moves, in rounds from `origin`. Those who move alike share one object,
    so that a party's walk is cut against the zones only once."""

    def __init__(self, origin: int) -> None:
        self.origin = origin
        self._shared: dict[object, Motion] = {}
        self._known: dict[str, tuple[Walk | Place, Motion]] = {}

    def of(self, character: Character) -> Motion | None:
        how = character.walk or character.place
        if how is None or character.presence != "present":
            return None
        known = self._known.get(character.id)
        if not known or known[0] is not how:
            known = self._known[character.id] = how, self._motion(how)
        return known[1]

    def standing(self, map_id: str, at: Point) -> Motion:
        if (map_id, at) not in self._shared:
            self._shared[map_id, at] = Motion.standing(at)
        return self._shared[map_id, at]

    def _motion(self, how: Walk | Place) -> Motion:
        if isinstance(how, Place):
            return self.standing(how.map, how.at)
        key = how.map, how.started, how.track
        if key not in self._shared:
            self._shared[key] = Motion(how.track, how.started - self.origin)
        return self._shared[key]
