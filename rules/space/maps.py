"""Defines maps, zones and walks. Lengths are in feet, and y runs down from a map's top left."""

import math
from functools import cached_property
from typing import Literal

import shapely
from msgspec import Struct, structs

from rules.gear import Gear, Known

Point = tuple[float, float]
Track = tuple[tuple[float, float, float], ...]
"""A track says where someone is at each time, as (rounds, x, y), with straight lines between."""
Unit = Literal["ft", "m", "mi", "km"]
Hexes = Literal["", "flat", "pointed"]
Revealed = Literal["", "outline", "level"]
Pace = Literal["own", "slow", "normal", "fast"]
ZoneKind = Literal["area", "source", "shelter", "wall", "slow"]
FEET: dict[Unit, float] = {"ft": 1, "m": 1 / 0.3048, "mi": 5280, "km": 1000 / 0.3048}
FARTHEST = 25_000 * 5280
PART_MARK = "/"
_PLUME_WIDTH = 0.2
"""At its widest, a plume reaches this share of its length to either side."""
_CORNERS_A_SIDE = 14
_SIDES_AN_END = 24


class Map(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    width: float
    height: float
    grid: float
    """This is the side of a square, or the distance between the centres of neighbouring hexes."""
    unit: Unit = "ft"
    """Its distances are read out in this unit."""
    shared: bool = False
    """Players can open a shared map."""
    walls_shown: bool = False
    """The players' map then has its walls and doors."""
    shared_on_arrival: bool = False
    """It becomes shared when a player character first stands on it."""
    hexes: Hexes = ""
    """Its grid is of hexes whose tops have this shape, or else of squares."""
    shift_x: float = 0
    shift_y: float = 0
    """Its hexes are moved right and down by these shares of one, to lie over a picture's own."""

    @property
    def is_for_players(self) -> bool:
        """Returns whether it is shared, or will be when the party arrives."""
        return self.shared or self.shared_on_arrival

    @property
    def hex_size(self) -> float:
        """Returns 0 if it has squares."""
        return self.grid if self.hexes else 0

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.height


class Artifact(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """An artifact is the radioactive gear that a source is."""

    key: str
    gear: Gear
    known: Known = None


class Zone(Struct, frozen=True, omit_defaults=True, dict=True, forbid_unknown_fields=True):
    """A zone is a polygon or circle on a map, a circle round its carrier, or has no shape."""

    id: str
    name: str
    kind: ZoneKind = "area"
    level: str | None = None
    map: str | None = None
    corners: tuple[Point, ...] = ()
    centre: Point | None = None
    radius: float = 0
    carrier: str | None = None
    creature_save: int | None = None
    """A source that has a Constitution save is a creature."""
    barrier: bool = False
    """A barrier walls it off from detecting spells."""
    on: bool = True
    starts: int | None = None
    ends: int | None = None
    revealed: Revealed = ""
    """The players' map shows this much of it."""
    through_walls: bool = False
    fades: tuple[int, ...] = ()
    """From each of these times it is one level weaker."""
    spread: Literal["", "crater", "plume", "storm"] = ""
    """A crater or a plume weakens outwards, and a plume's corners are its origin and its tip.
    A storm has a radius, and its corners are where its centre is as it starts and as it ends."""
    drift: int = 0
    """A plume takes this many rounds to reach its tip."""
    artifact: Artifact | None = None
    """Its carrier has the gear. Switched off, it is in a lead box."""

    @property
    def whole(self) -> str:
        """Returns its id or, if it is a part of a crater, a plume or a storm, theirs."""
        return self.id.partition(PART_MARK)[0]

    @property
    def is_storm(self) -> bool:
        return self.spread == "storm"

    @property
    def times(self) -> list[int]:
        """Returns its start, its end and its fadings, where it has them."""
        return [time for time in (self.starts, self.ends, *self.fades) if time is not None]

    def shifted(self, rounds: int) -> "Zone":
        return structs.replace(
            self,
            starts=None if self.starts is None else self.starts + rounds,
            ends=None if self.ends is None else self.ends + rounds,
            fades=tuple(time + rounds for time in self.fades),
        )

    @property
    def is_shaded(self) -> bool:
        """Returns whether walls stop it. They do not stop a source that is drawn as an outline."""
        return self.kind == "source" and not self.through_walls and not self.corners

    @property
    def is_by_contact(self) -> bool:
        return self.artifact is not None and not self.radius

    @property
    def border(self) -> tuple[Point, ...]:
        """Returns the corners of all the ground that it ever covers."""
        if self.is_storm:
            start, end = self.corners
            way = end[0] - start[0], end[1] - start[1]
            return lozenge(start, way, math.hypot(*way), self.radius)
        if self.spread != "plume":
            return self.corners
        origin, tip = self.corners
        return teardrop(origin, tip)

    @property
    def drawn(self) -> bool:
        return self.map is not None and self.carrier is None

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        if self.centre:
            x, y = self.centre
            return x - self.radius, y - self.radius, x + self.radius, y + self.radius
        xs, ys = zip(*self.border, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def outline(self) -> shapely.Polygon:
        """Returns its polygon, which for a circle is one that just holds it."""
        if self.centre:
            return shapely.Point(self.centre).buffer(self.radius * 1.005, quad_segs=8)
        return shapely.Polygon(self.border)

    def live(self, clock: int) -> bool:
        begun = self.starts is None or self.starts <= clock
        return self.on and begun and (self.ends is None or clock < self.ends)


def teardrop(origin: Point, tip: Point, size: float = 1, front: float = 1) -> tuple[Point, ...]:
    """Returns a plume's corners, scaled by `size` and cut off at `front`, a share of the way."""
    east = tip[0] - origin[0]
    south = tip[1] - origin[1]
    # Corners keep their places as the front moves, so ground that it has covered stays covered.
    side: list[Point] = []
    for number in range(_CORNERS_A_SIDE + 1):
        turn = math.pi * number / _CORNERS_A_SIDE
        along = size * (1 - math.cos(turn)) / 2
        across = size * _PLUME_WIDTH * math.sin(turn) * math.sqrt(math.sin(turn / 2)) / 0.86
        if along > front:
            last_along, last_across = side[-1]
            share = (front - last_along) / (along - last_along)
            side.append((front, last_across + (across - last_across) * share))
            break
        side.append((along, across))
    mirrored = [(along, -across) for along, across in side[:0:-1] if across > 1e-9]
    return tuple(
        (origin[0] + along * east - across * south, origin[1] + along * south + across * east)
        for along, across in side + mirrored
    )


def lozenge(
    start: Point, way: Point, length: float, radius: float, flank: float = 0
) -> tuple[Point, ...]:
    """Returns the corners of what a circle covers as it goes `length` feet in the direction of
    `way`. Its straight sides run on for `flank` feet at each end."""
    east = way[0] / math.hypot(*way)
    south = way[1] / math.hypot(*way)
    turns = (math.pi * number / _SIDES_AN_END for number in range(_SIDES_AN_END + 1))
    end = [(max(flank, radius * math.sin(turn)), radius * math.cos(turn)) for turn in turns]
    front = [(length + along, across) for along, across in end]
    back = [(-along, -across) for along, across in end]
    return tuple(
        (start[0] + along * east - across * south, start[1] + along * south + across * east)
        for along, across in front + back
    )


class Spot(Struct, frozen=True, forbid_unknown_fields=True):
    """A spot is a point on a map."""

    map: str
    at: Point


class March(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A march is a walk as the GM orders it."""

    map: str
    path: tuple[Point, ...]
    speed: float
    """This is in feet a round."""
    hours: int | None = None
    """They travel this long each day, and then rest. With None they walk without a break."""
    unit: Unit = "ft"
    pace: Pace | None = None
    """With a pace, the speed is worked out from whoever sets out."""
    carried: tuple[str, ...] = ()
    heeds: bool = False
    """A march that heeds stops before a walker's Geiger counter would rise."""
    wait: int = 0
    """They shelter for this many rounds before the journey proper."""
    legs_to_shelter: int = 0
    """This much of the path comes before that wait."""
    on_foot: bool = False
    """Hours on foot count towards a forced march, and those in a vehicle do not."""
    hex_size: float = 0
    """Its length is also told in hexes of this size, if its map had any."""


class Walk(Struct, forbid_unknown_fields=True):
    """A walk is a march that is under way."""

    map: str
    track: Track
    started: int
    """Its first day of travel begins then. Any sheltering comes before, at times below 0."""
    ends: int
    speed: float
    """The speed and the hours are kept so that the rest can be planned again."""
    hours: int | None = None
    heeds: bool = False
    warned: int | None = None
    """A counter last warned this many rounds into it."""
    on_foot: bool = False
    carried: tuple[str, ...] = ()

    @property
    def ordered(self) -> int:
        return self.started + round(self.track[0][0])

    def is_shared_with(self, other: "Walk | None") -> bool:
        if not other:
            return False
        return (self.map, self.started, self.track) == (other.map, other.started, other.track)
