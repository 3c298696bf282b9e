"""Turns a land into an adventure under one ruleset, with as much fallout as is asked for."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import shapely
from django.utils.functional import cached_property
from msgspec import structs

from campaigns.wasteland.land import FRAME, GRID, IMPASSABLE, SLOW, WIDTH, Land
from campaigns.wasteland.pinning import REACH, Pinned, pins_of
from campaigns.wasteland.shapes import oval, rough, solid, step
from campaigns.wasteland.tables import Monster
from rules.actions.adventures import Adventure, Creature
from rules.dice.save_numbers import usual_save
from rules.dice.styles import D20
from rules.engine.character import Attack, StatBlock
from rules.gear import Gear
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.hazards import MILE, crater_at
from rules.space.maps import Artifact, Map, Point, Spot, Zone, ZoneKind
from rules.space.places import Place, Provision
from rules.space.storms import path_across
from rules.units.clock import HOUR

MAP_ID = "0" * 16
_RING_NAMES = ("{}", "{} outskirts", "{} fringe")
_STORM_SPEED = 10 * MILE / HOUR
_STORM_WIDTH = 0.3
_GLOW = 10
"""Loot and monsters are radioactive for this many feet around."""


class Fallout(NamedTuple):
    """This is the ring that closes the pass, from which all other radiation follows."""

    strength: int
    """This is its level, counting a ruleset's areas from the mildest."""
    depth: float
    """It covers about this share of the way through the ruin."""


@dataclass(frozen=True)
class Blueprint:
    land: Land
    rules: Ruleset

    @cached_property
    def map(self) -> Map:
        height = self.land.size.miles_down * MILE
        return structs.replace(
            GRID,
            id=MAP_ID,
            name=self.land.name,
            width=WIDTH * height,
            height=height,
            grid=self.land.size.hex_miles * MILE,
            unit="mi",
            shared_on_arrival=True,
        )

    @cached_property
    def places(self) -> tuple[Place, ...]:
        """Returns the start, the goal and then the others."""
        return tuple(self._place(number, pin) for number, pin in enumerate(self.pinned))

    @cached_property
    def without_fallout(self) -> Adventure:
        zones = [*self._hindrances()]
        creatures = []
        for number, (sketch, at) in enumerate(self.pinned):
            # Beside the pin, it is not trodden on by those who only pass through.
            beside = self.in_feet(step(at, self.land.heading + math.pi / 2, REACH / 2))
            source = Zone(_id("c", number), "", "source", self._source_level, radius=_GLOW)
            if loot := sketch.loot:
                gear = Gear(loot.name, loot.description, strength=1, radius=_GLOW)
                artifact = Artifact(_id("d", number), gear, known=False)
                lying = structs.replace(source, map=MAP_ID, centre=beside, artifact=artifact)
                zones.append(structs.replace(lying, name=loot.name))
            if monster := sketch.monster:
                creatures.append(self._creature(number, monster, beside))
                zones.append(structs.replace(source, name=monster.name, carrier=creatures[-1].id))
        return Adventure(
            self.land.name,
            (self.map,),
            tuple(zones),
            places=self.places,
            creatures=tuple(creatures),
        )

    def adventure(self, fallout: Fallout, calm_until: int | None = None) -> Adventure:
        """Returns all of it. Some lands have a storm, which comes only after `calm_until`."""
        zones = [*self.without_fallout.zones, *self._rings(fallout), *self._craters(fallout)]
        if calm_until is not None:
            zones += self._storms(fallout, calm_until)
        return structs.replace(self.without_fallout, zones=tuple(zones))

    def in_feet(self, point: Point) -> Point:
        return round(point[0] * self.map.height), round(point[1] * self.map.height)

    @cached_property
    def pinned(self) -> list[Pinned]:
        return pins_of(self.land)

    @property
    def _source_level(self) -> str:
        return self.rules.source_level(1).key

    def _place(self, number: int, pin: Pinned) -> Place:
        sketch = pin.sketch
        is_tainted = sketch.water == "tainted"
        taint = self.rules.source_level(2).key
        water = Provision("water", taint, HOUR) if is_tainted else Provision("water")
        return Place(
            _id("a", number),
            sketch.name,
            MAP_ID,
            self.in_feet(pin.at),
            round(REACH * self.map.height),
            sketch.text,
            sketch.notes,
            sketch.shelter,
            (water,) if sketch.water else (),
            revealed=pin.at in (self.land.start, self.land.goal),
        )

    def _creature(self, number: int, monster: Monster, at: Point) -> Creature:
        has_ac = "ac" in mechanic_of(self.rules).stats_read(self.rules)
        style = mechanic_of(self.rules).save_style(self.rules)
        save = monster.save if style == D20 else usual_save(style)
        stats = StatBlock(monster.name, monster.con, save, immune=True, gms_own=True)
        return Creature(
            _id("b", number),
            structs.replace(stats, ac=monster.ac) if has_ac else stats,
            Spot(MAP_ID, at),
            self.places[number].id,
            foe=True,
            attack=Attack(monster.attack, monster.bonus, level=self._source_level, rounds=HOUR),
        )

    def _drawn(self, key: str, name: str, kind: ZoneKind, outline: shapely.Polygon) -> Zone:
        corners = tuple(self.in_feet((x, y)) for x, y in outline.exterior.coords[:-1])
        return Zone(key, name, kind, map=MAP_ID, corners=corners)

    def _hindrances(self) -> Iterator[Zone]:
        for number, (kind, name, outline) in enumerate(self.land.grounds):
            if kind in IMPASSABLE + SLOW:
                zone = self._drawn(
                    _id("e", number), name, "slow" if kind in SLOW else "wall", outline
                )
                yield structs.replace(zone, revealed="level")

    def _rings(self, fallout: Fallout) -> Iterator[Zone]:
        """Yields the ring that closes the pass, and the milder ones round it."""
        land = self.land
        half_pass = land.size.half_pass
        room = FRAME - land.trail.line.buffer(0.025)
        for number, name in enumerate(_RING_NAMES[: fallout.strength]):
            along = half_pass * (1.1 * fallout.depth + number * (0.17 * fallout.depth + 0.06))
            ring = oval(land.pass_centre, land.heading, along, half_pass * (1.5 + 0.2 * number))
            # All rings are bent alike, so that each stays inside the next.
            outline = solid(rough(ring, Random(land.seed), 0.006, 0.3) & room)
            zone = self._drawn(_id("f", number), name.format(land.ruin.name), "area", outline)
            yield structs.replace(zone, level=self.rules.area_level(fallout.strength - number).key)

    def _craters(self, fallout: Fallout) -> Iterator[Zone]:
        """Yields the blast, and every other crater. The rest are cold, and look the same."""
        land = self.land
        ways = shapely.union(shapely.LineString([land.start, land.goal]), land.trail.line)
        craters = [ground for ground in land.grounds if ground.kind == "crater"]
        for number, (_, name, outline) in enumerate([land.blast, *craters[::2]]):
            centre = outline.centroid
            rim = centre.distance(outline.exterior)
            radius = min(rim + 0.025, 0.9 * centre.distance(ways))
            level = self.rules.area_level(fallout.strength + (1 if number else 2)).key
            spot = Spot(MAP_ID, self.in_feet((centre.x, centre.y)))
            yield crater_at(_id("1", number), name, level, spot, round(radius * self.map.height))

    def _storms(self, fallout: Fallout, calm_until: int) -> Iterator[Zone]:
        chance = Random(f"{self.land.seed}/storm")
        if chance.random() < 0.5:
            return
        target = chance.choice(self.places[1:])
        width = round(_STORM_WIDTH * self.land.size.miles_down) * MILE
        track = path_across(self.map, target.at, chance.randrange(0, 360, 15), width)
        starts = (calm_until // HOUR + chance.randint(2, 6)) * HOUR
        yield Zone(
            _id("2", 0),
            "Rad storm",
            level=self.rules.area_level(max(1, fallout.strength - 1)).key,
            map=MAP_ID,
            corners=track,
            radius=width / 2,
            starts=starts,
            ends=starts + math.ceil(math.dist(*track) / _STORM_SPEED),
            spread="storm",
        )


def _id(series: str, number: int) -> str:
    """Returns an id that serves until the adventure is kept under fresh ones."""
    return f"{series}{number:014x}0"
