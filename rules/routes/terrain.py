"""A map's zones as shapes to keep out of."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import shapely
from msgspec import structs

from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.space.geometry import is_sheltered_from
from rules.space.places import Map, Point, Zone

Shape: TypeAlias = shapely.Geometry


@dataclass(frozen=True)
class Hazard:
    shape: Shape
    danger: int
    """Its level's place among those on this map, from 1."""


@dataclass(frozen=True)
class Terrain:
    world: World
    rules: Ruleset
    game_map: Map
    travellers: tuple[str, ...]
    ends: tuple[Point, Point]

    @cached_property
    def frame(self) -> tuple[float, float, float, float]:
        """Routes keep to the map, or to wherever off it the ends are."""
        xs, ys = zip(
            (0.0, 0.0), (self.game_map.width, self.game_map.height), *self.ends, strict=True
        )
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def clearance(self) -> float:
        return max(self.game_map.width, self.game_map.height) / 10_000

    @cached_property
    def zones(self) -> list[Zone]:
        """One that is yet to start counts, since it may start on the way."""
        clock = self.world.campaign.clock
        placed = (self._placed(zone) for zone in self.world.zones.values())
        here = (zone for zone in placed if zone.drawn and zone.map == self.game_map.id)
        timed = ("area", "source", "slow")
        return [z for z in here if z.live(max(clock, z.starts or 0) if z.kind in timed else clock)]

    def _placed(self, zone: Zone) -> Zone:
        carrier = self.world.characters.get(zone.carrier or "")
        place = carrier.position(self.world.campaign.clock) if carrier else None
        if not place or not zone.radius or zone.carrier in self.travellers:
            return zone
        return structs.replace(zone, carrier=None, map=place.map, centre=place.at)

    def of_kind(self, kind: str) -> list[Shape]:
        return [zone.outline for zone in self.zones if zone.kind == kind]

    @cached_property
    def hazards(self) -> list[Hazard]:
        hot = [(zone, zone.level) for zone in self.zones if zone.level]
        shelters = [zone for zone in self.zones if zone.kind == "shelter"]
        order = sorted({self.rules.level_danger(level) for _, level in hot})
        return [
            Hazard(_without(zone, shelters), order.index(self.rules.level_danger(level)) + 1)
            for zone, level in hot
        ]


def _without(zone: Zone, shelters: list[Zone]) -> Shape:
    shape = zone.outline
    for shelter in shelters:
        if shape.intersects(shelter.outline) and is_sheltered_from(shelter, zone):
            # A circle's outline is a little larger than the circle.
            shape = shape - shelter.outline.buffer(-0.01 * shelter.radius)
    return shape
