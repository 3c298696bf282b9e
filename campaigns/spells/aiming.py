"""Where on a map a spell is aimed, and who is there."""

import math
from dataclasses import dataclass
from functools import cached_property

from campaigns.core.presenters.figures import Shape, circle
from campaigns.core.scene import Scene
from rules.actions.spells import Cast
from rules.engine.state import Character
from rules.space.places import Map, Place, Point
from rules.spells.spell import Spell
from rules.units.distances import format_distance
from rules.units.words import listed


@dataclass(frozen=True)
class Aim:
    scene: Scene
    spell: Spell | None
    caster: Character | None
    tapped: Point | None = None

    @property
    def is_on_caster(self) -> bool:
        return bool(self.spell and self.spell.centres_on_caster and self.caster)

    @property
    def map(self) -> Map | None:
        """The map on which it is cast, whichever page it is cast from."""
        if self.caster and (self.is_on_caster or not self.scene.map):
            return self.scene.world.maps.get(self.caster.map or "")
        return self.scene.map

    @cached_property
    def tokens(self) -> dict[str, Point]:
        """Where everyone on that map stands, by their id."""
        here, active = self.map, (c for c in self.scene.world.everyone if c.active)
        places = {creature.id: creature.position(self.scene.clock) for creature in active}
        return {key: p.at for key, p in places.items() if here and p and p.map == here.id}

    @property
    def origin(self) -> Point | None:
        return self.tokens.get(self.caster.id) if self.caster else None

    @property
    def area(self) -> tuple[Point, int] | None:
        """Its centre and its radius."""
        centre = self.origin if self.is_on_caster else self.tapped
        return (centre, self.spell.radius) if self.spell and self.spell.radius and centre else None

    @property
    def place(self) -> Place | None:
        return Place(self.map.id, self.area[0]) if self.map and self.area else None

    def caught(self) -> set[str] | None:
        """Those in its area, or None if tokens do not decide who its targets are."""
        if not self.area or not self.spell or not self.spell.behaviour.takes_all_in_area:
            return None
        centre, radius = self.area
        inside = {key for key, at in self.tokens.items() if math.dist(at, centre) <= radius}
        return inside - {self.caster.id} if self.caster and self.is_on_caster else inside

    def shapes(self) -> list[Shape]:
        if self.map != self.scene.map:
            return []
        shapes = []
        if self.origin and self.spell and self.spell.reach:
            shapes.append(circle(self.origin, self.spell.reach, "reach"))
        if self.area:
            shapes.append(circle(*self.area, "draft"))
        return shapes

    def out_of_range(self, cast: Cast) -> list[str]:
        origin, reach = self.origin, cast.spell.reach
        if not origin or not reach or not self.map:
            return []
        spots = {self.scene.name(key): at for key, at in self.tokens.items() if key in cast.targets}
        source = self.scene.world.zones.get(cast.source or "")
        if source and source.centre and source.map == self.map.id:
            spots[source.name] = source.centre
        if cast.at:
            spots = {"That spot": cast.at.at}
        far = [name for name, at in spots.items() if math.dist(origin, at) > reach]
        if not far:
            return []
        return [f"{listed(far)}: beyond the range of {format_distance(reach, self.map.unit)}."]
