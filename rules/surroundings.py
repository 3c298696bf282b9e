"""What irradiates whom, round by round."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from rules.geometry import (
    Motion,
    Span,
    holds,
    merged,
    rounds_touching,
    spans_in,
    spans_near,
    without,
)
from rules.places import Place, Walk, Zone
from rules.state import Character, World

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
        self._origin = origin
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

    def _motion(self, how: Walk | Place) -> Motion:
        if isinstance(how, Place):
            return self._shared.setdefault(how, Motion.standing(how.at))
        key = how.map, how.started, how.track
        if key not in self._shared:
            self._shared[key] = Motion(how.track, how.started - self._origin)
        return self._shared[key]


class Surroundings:
    """Follows a world as its clock runs. Make a new one once a zone has been edited."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._origin = world.table.clock
        self._motions = Motions(self._origin)
        self._zones = [zone for zone in world.zones.values() if zone.on]
        self._carried = [(z, world.characters[z.carrier]) for z in self._zones if z.carrier]
        self._switches = sorted(
            {t for z in self._zones for t in (z.starts, z.ends) if t is not None}
        )
        self._timetables: dict[object, Timetable[Zone]] = {}

    def levels(self, character: Character) -> set[str]:
        """The levels that reach a character in the round that starts now."""
        if character.sheet.immune:
            return set()
        levels = {zone.level for zone in self.zones(character) if zone.level}
        return levels | {character.stay.level} if character.stay else levels

    def zones(self, character: Character) -> list[Zone]:
        """The areas and sources that a character is in, in the round that starts now."""
        if not self._zones or not character.active:
            return []
        clock, timetable = self.world.table.clock, self._timetable(character)
        drawn = timetable.at(clock - self._origin) if timetable else []
        if not character.inside and not self._carried:
            return drawn
        own = [zone for zone, carrier in self._carried if carrier is character]
        own += [self.world.zones[key] for key in character.inside]
        return list({z.id: z for z in drawn + own if z.live(clock)}.values())

    def next_change(self, party: list[Character]) -> float:
        """The next time at which what reaches any of them may change."""
        if not self._zones:
            return math.inf
        clock = self.world.table.clock
        timetables = {self._timetable(character) for character in party}
        changes = [self._origin + t.next_change(clock - self._origin) for t in timetables if t]
        switch = bisect_right(self._switches, clock)
        return min([*changes, *self._switches[switch : switch + 1]], default=math.inf)

    def _timetable(self, character: Character) -> Timetable[Zone] | None:
        motion = self._motions.of(character)
        if not motion:
            return None
        carriers = tuple(self._motions.of(carrier) for _, carrier in self._carried)
        key = motion, carriers, bisect_right(self._switches, self.world.table.clock)
        if key not in self._timetables:
            reach = self._reach(motion, character.map)
            self._timetables[key] = Timetable((z, map(rounds_touching, s)) for z, s in reach)
        return self._timetables[key]

    def _reach(self, motion: Motion, map_id: str | None) -> Iterable[tuple[Zone, list[Span]]]:
        clock = self.world.table.clock
        drawn = [z for z in self._zones if z.map == map_id and z.drawn and z.live(clock)]
        inside = spans_in(motion, [zone for zone in drawn if zone.level or zone.kind == "shelter"])
        shelters = [zone for zone in drawn if zone.kind == "shelter" and zone.id in inside]
        for zone in drawn:
            if zone.level and zone.id in inside:
                holes = [span for s in shelters if not _within(s, zone) for span in inside[s.id]]
                yield zone, without(inside[zone.id], holes)
        for zone, carrier in self._carried:
            source = self._motions.of(carrier)
            if source and carrier.map == map_id and zone.live(clock):
                shared = spans_in(source, shelters)
                holes = [h for s in shelters for h in without(inside[s.id], shared.get(s.id, []))]
                yield zone, without(spans_near(motion, source, zone.radius), holes)


def _within(shelter: Zone, zone: Zone) -> bool:
    """A shelter is no help against what is in there with you."""
    if zone.kind == "source" and zone.centre:
        return holds(shelter, zone.centre)
    return bool(shelter.outline.covers(zone.outline))
