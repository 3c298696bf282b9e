"""Guesses where a journey would meet radiation, to suggest routes that are then played."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import shapely

from rules.routes.terrain import Shape, Terrain
from rules.space.geometry import is_sheltered_from
from rules.space.hazards import all_parts_at, change_times, weakening_times
from rules.space.maps import Zone
from rules.space.shadows import OpaqueWalls, lit_by
from rules.space.storms import step_times, swept

STAGES = 6
STORM_STAGES = 24
"""A storm's steps during a journey are taken together in at most this many runs."""
SLOWEST = 3
"""A way round is taken to last at most this many times as long as the fastest way."""


class Hazard(NamedTuple):
    shape: Shape
    heat: int


class TimedArea(NamedTuple):
    """One zone makes this ground hot for a stretch of time, in rounds from the departure."""

    shape: Shape
    starts: float
    ends: float
    is_storm: bool = False


GrowingArea = list[TimedArea]
"""These areas follow each other with no break, and each covers the one before."""


@dataclass(frozen=True)
class HotGround:
    terrain: Terrain
    departure: int
    rounds: int
    """The fastest way takes this long."""

    @cached_property
    def changing(self) -> list[Zone]:
        end = self._latest
        return [z for z in self.terrain.hot if any(time <= end for time in self._changes[z.id])]

    @property
    def changes_left(self) -> int:
        """Returns how many changes the hot zones have yet to make, however long from now."""
        return sum(map(len, self._changes.values()))

    def on_arrival(self) -> list[Hazard]:
        """Returns each place as it will be when those who go straight there pass it."""
        found = list(self._steady)
        start = shapely.Point(self.terrain.ends[0])
        stage_feet = math.dist(*self.terrain.ends) / STAGES
        nearer = shapely.Polygon()
        for stage in range(1, STAGES + 1) if self.changing else ():
            reached = start.buffer(stage * stage_feet)
            time = self.departure + self.rounds * stage // STAGES
            for shape, heat in self._hazards(self.changing, time):
                found.append(Hazard((shape & reached if stage < STAGES else shape) - nearer, heat))
            nearer = reached
        return _with_area(found)

    def at_worst(self) -> list[Hazard]:
        """Returns all the ground that is hot at some time of a slow journey."""
        times = (self.departure + self.rounds * n for n in range(SLOWEST + 1))
        storms = [zone for zone in self.changing if zone.is_storm]
        others = [zone for zone in self.changing if not zone.is_storm]
        shifting = (one for time in times for one in self._hazards(others, time))
        passing = (one for z in storms for one in self._swept(z, self.departure, self._latest + 1))
        return _with_area([*self._steady, *shifting, *passing])

    def permanent(self) -> list[Hazard]:
        """Returns the hazards that no wait will ease."""
        zones = (zone for zone in self.terrain.hot if not weakening_times(zone, self.terrain.rules))
        return _with_area(self._hazards(zones, self.departure))

    @cached_property
    def heats(self) -> list[int]:
        """Returns the heat of every level that a journey could meet, from the mildest."""
        heats = {hazard.heat for hazard in self._fixed}
        heats.update(hazard.heat for _, _, _, parts in self._timeline for hazard in parts)
        return sorted(heats)

    def always(self, heat: int) -> list[Shape]:
        """Returns the ground that never changes and is at least that hot."""
        return [hazard.shape for hazard in self._fixed if hazard.heat >= heat]

    def growing(self, heat: int) -> list[GrowingArea]:
        """Returns the ground that is at least that hot for a time."""
        found: list[GrowingArea] = []
        for zone, starts, ends, parts in self._timeline:
            hot = [hazard.shape for hazard in parts if hazard.heat >= heat]
            area = TimedArea(shapely.union_all(hot), starts, ends, zone.is_storm)
            if not area.shape.area:
                continue
            if found and _follows(found[-1][-1], area):
                found[-1].append(area)
            else:
                found.append([area])
        return found

    @property
    def _latest(self) -> int:
        """Returns when a slow journey ends."""
        return self.departure + SLOWEST * self.rounds

    @cached_property
    def _changes(self) -> dict[str, list[int]]:
        """Returns the times at which each hot zone is yet to change, by its id."""
        return {zone.id: self._changes_of(zone) for zone in self.terrain.hot}

    def _changes_of(self, zone: Zone) -> list[int]:
        times = set(change_times(zone))
        if zone.is_storm:
            later = [time for time in step_times(zone) if time > self.departure]
            steps = later[: bisect_right(later, self._latest) + 1]
            times.update(steps[:: len(steps) // STORM_STAGES + 1], steps[-1:])
        return sorted(time for time in times if time > self.departure)

    @cached_property
    def _fixed(self) -> list[Hazard]:
        zones = (z for z in self.terrain.hot if not self._changes[z.id])
        return list(self._hazards(zones, self.departure))

    @cached_property
    def _timeline(self) -> list[tuple[Zone, float, float, list[Hazard]]]:
        """Returns each stretch between two changes of a zone, with the zone's parts during it."""
        found = []
        for zone in self.terrain.hot:
            if changes := self._changes[zone.id]:
                for starts, ends in pairwise([self.departure, *changes, math.inf]):
                    if zone.is_storm:
                        parts = self._swept(zone, int(starts), ends)
                    else:
                        parts = list(self._hazards([zone], int(starts)))
                    found.append((zone, starts - self.departure, ends - self.departure, parts))
        return found

    @cached_property
    def _steady(self) -> list[Hazard]:
        changing = {zone.id for zone in self.changing}
        steady = (z for z in self.terrain.hot if z.id not in changing)
        return list(self._hazards(steady, self.departure))

    @cached_property
    def _walls(self) -> OpaqueWalls:
        return self.terrain.world.opaque_walls(self.terrain.game_map.id)

    def _swept(self, storm: Zone, starts: int, ends: float) -> list[Hazard]:
        """Returns all the ground that a storm covers between those times."""
        times = step_times(storm)
        first = max(starts, times[0])
        if first >= min(ends, times[-1]):
            return []
        return list(self._hazards([swept(storm, first, ends - 1)], first))

    def _hazards(self, zones: Iterable[Zone], time: int) -> Iterator[Hazard]:
        shelters = [z for z in self.terrain.zones if z.kind == "shelter" and z.live(time)]
        for part in all_parts_at(zones, self.terrain.rules, time):
            lit = lit_by(part, self._walls)
            shape = part.outline if lit is None else lit
            for shelter in shelters:
                if shape.intersects(shelter.outline) and is_sheltered_from(shelter, part):
                    # A circle's outline is a little larger than the circle.
                    shape = shape - shelter.outline.buffer(-0.01 * shelter.radius)
            yield Hazard(shape, self.terrain.rules.heat(part.level))


def _with_area(hazards: Iterable[Hazard]) -> list[Hazard]:
    return [hazard for hazard in hazards if hazard.shape.area]


def _follows(earlier: TimedArea, later: TimedArea) -> bool:
    if earlier.ends != later.starts:
        return False
    return bool((earlier.shape - later.shape).area <= 1e-9 * earlier.shape.area)
