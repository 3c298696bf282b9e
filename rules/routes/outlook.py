"""The radiation that a journey would meet, as shapes. It only suggests routes, which are then
judged by playing them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import shapely

from rules.routes.terrain import Shape, Terrain
from rules.space.geometry import is_sheltered_from
from rules.space.hazards import all_parts_at, changes_of, easings_of
from rules.space.lighting import lit_by
from rules.space.places import Zone
from rules.space.shadows import Shade

STAGES = 6
DAWDLING = 3
"""How many times as long as the fastest way a way round is taken to last, at most."""


class Hazard(NamedTuple):
    shape: Shape
    danger: int
    """Its level's place among those that are met, from 1."""


class Phase(NamedTuple):
    """The ground that one zone makes hot for a stretch of time, in rounds from the departure."""

    shape: Shape
    starts: float
    ends: float


Spread = list[Phase]
"""Phases with no break between them, each of which covers the one before."""


@dataclass(frozen=True)
class Outlook:
    terrain: Terrain
    departure: int
    rounds: int
    """That the fastest way takes."""

    @cached_property
    def changing(self) -> list[Zone]:
        start, end = self.departure, self.departure + DAWDLING * self.rounds
        hot = (zone for zone in self.terrain.zones if zone.level)
        return [zone for zone in hot if any(start < time <= end for time in changes_of(zone))]

    @property
    def changes_left(self) -> int:
        """How many changes the hot zones have yet to make, however long from now."""
        return sum(map(len, self._changes.values()))

    def on_arrival(self) -> list[Hazard]:
        """Each place as it will be when those who go straight there pass it."""
        found, start = list(self._steady), shapely.Point(self.terrain.ends[0])
        stage_feet, nearer = math.dist(*self.terrain.ends) / STAGES, shapely.Polygon()
        for stage in range(1, STAGES + 1) if self.changing else ():
            reached = start.buffer(stage * stage_feet)
            time = self.departure + self.rounds * stage // STAGES
            for level, shape in self._shapes(self.changing, time):
                found.append((level, (shape & reached if stage < STAGES else shape) - nearer))
            nearer = reached
        return self._ranked(found)

    def at_worst(self) -> list[Hazard]:
        """All the ground that is hot at some time of a slow journey."""
        times = (self.departure + self.rounds * n for n in range(DAWDLING + 1))
        shifting = (one for time in times for one in self._shapes(self.changing, time))
        return self._ranked([*self._steady, *shifting])

    def lasting(self) -> list[Hazard]:
        """What no wait will ease."""
        rules = self.terrain.rules
        zones = (zone for zone in self.terrain.zones if zone.level and not easings_of(zone, rules))
        return self._ranked(list(self._shapes(zones, self.departure)))

    @cached_property
    def heats(self) -> list[int]:
        """The heat of every level that a journey could meet, from the mildest."""
        rules = self.terrain.rules
        levels = {level for level, _ in self._fixed}
        levels.update(level for _, _, parts in self._timeline for level, _ in parts)
        return sorted(map(rules.heat, levels))

    def always(self, heat: int) -> list[Shape]:
        """Returns the ground that never changes and is at least that hot."""
        return [shape for level, shape in self._fixed if self.terrain.rules.heat(level) >= heat]

    def spreads(self, heat: int) -> list[Spread]:
        """Returns the ground that is at least that hot for a time."""
        found: list[Spread] = []
        for starts, ends, parts in self._timeline:
            hot = [shape for level, shape in parts if self.terrain.rules.heat(level) >= heat]
            phase = Phase(shapely.union_all(hot), starts, ends)
            if not phase.shape.area:
                continue
            if found and _follows(found[-1][-1], phase):
                found[-1].append(phase)
            else:
                found.append([phase])
        return found

    @cached_property
    def _changes(self) -> dict[str, list[int]]:
        """The times at which each hot zone is yet to change, by its id."""
        hot = (zone for zone in self.terrain.zones if zone.level)
        return {z.id: sorted({t for t in changes_of(z) if t > self.departure}) for z in hot}

    @cached_property
    def _fixed(self) -> list[tuple[str, Shape]]:
        zones = (z for z in self.terrain.zones if z.level and not self._changes[z.id])
        return list(self._shapes(zones, self.departure))

    @cached_property
    def _timeline(self) -> list[tuple[float, float, list[tuple[str, Shape]]]]:
        """Each stretch between two changes of a zone, with the zone's parts during it."""
        found = []
        for zone in self.terrain.zones:
            if changes := self._changes.get(zone.id):
                for starts, ends in pairwise([self.departure, *changes, math.inf]):
                    parts = list(self._shapes([zone], int(starts)))
                    found.append((starts - self.departure, ends - self.departure, parts))
        return found

    @cached_property
    def _steady(self) -> list[tuple[str, Shape]]:
        changing = {zone.id for zone in self.changing}
        steady = (z for z in self.terrain.zones if z.level and z.id not in changing)
        return list(self._shapes(steady, self.departure))

    @cached_property
    def _shade(self) -> Shade:
        return self.terrain.world.shade(self.terrain.game_map.id)

    def _shapes(self, zones: Iterable[Zone], time: int) -> Iterator[tuple[str, Shape]]:
        shelters = [z for z in self.terrain.zones if z.kind == "shelter" and z.live(time)]
        for part in all_parts_at(zones, self.terrain.rules, time):
            lit = lit_by(part, self._shade)
            shape = part.outline if lit is None else lit
            for shelter in shelters:
                if shape.intersects(shelter.outline) and is_sheltered_from(shelter, part):
                    # A circle's outline is a little larger than the circle.
                    shape = shape - shelter.outline.buffer(-0.01 * shelter.radius)
            yield part.level or "", shape

    def _ranked(self, found: list[tuple[str, Shape]]) -> list[Hazard]:
        danger = self.terrain.rules.heat
        solid = [(danger(level), shape) for level, shape in found if shape.area]
        order = sorted({one for one, _ in solid})
        return [Hazard(shape, order.index(one) + 1) for one, shape in solid]


def _follows(earlier: Phase, later: Phase) -> bool:
    if earlier.ends != later.starts:
        return False
    return bool((earlier.shape - later.shape).area <= 1e-9 * earlier.shape.area)
