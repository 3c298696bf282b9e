"""Maps, zones and walks. All lengths are in feet, and y runs down from a map's top left."""

from functools import cached_property
from typing import Literal

import shapely
from msgspec import Struct

Point = tuple[float, float]
Track = tuple[tuple[float, float, float], ...]
"""Where someone is at each time: (rounds, x, y), with straight lines between."""
Unit = Literal["ft", "m", "mi", "km"]
Revealed = Literal["", "outline", "level"]
Pace = Literal["own", "slow", "normal", "fast"]
ZoneKind = Literal["area", "source", "shelter", "wall", "slow"]
FEET: dict[Unit, float] = {"ft": 1, "m": 1 / 0.3048, "mi": 5280, "km": 1000 / 0.3048}
FARTHEST = 25_000 * 5280


class Map(Struct, frozen=True, forbid_unknown_fields=True):
    id: str
    name: str
    width: float
    height: float
    grid: float
    """The side of a square."""
    unit: Unit = "ft"
    """How its distances are read out."""
    shared: bool = False
    """Whether players can open it."""

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.height


class Zone(Struct, frozen=True, omit_defaults=True, dict=True, forbid_unknown_fields=True):
    """A polygon or circle on a map, a circle round its carrier, or a place with no shape."""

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
    """Whether it is walled off from detecting spells."""
    on: bool = True
    starts: int | None = None
    ends: int | None = None
    revealed: Revealed = ""
    """How much of it the players' map shows."""

    @property
    def drawn(self) -> bool:
        return self.map is not None and self.carrier is None

    @cached_property
    def box(self) -> tuple[float, float, float, float]:
        if self.centre:
            (x, y), radius = self.centre, self.radius
            return x - radius, y - radius, x + radius, y + radius
        xs, ys = zip(*self.corners, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def outline(self) -> shapely.Polygon:
        """For a circle, a polygon that just holds it."""
        if self.centre:
            return shapely.Point(self.centre).buffer(self.radius * 1.005, quad_segs=8)
        return shapely.Polygon(self.corners)

    def live(self, clock: int) -> bool:
        begun = self.starts is None or self.starts <= clock
        return self.on and begun and (self.ends is None or clock < self.ends)


class Place(Struct, frozen=True, forbid_unknown_fields=True):
    map: str
    at: Point


class March(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A walk as the GM orders it."""

    map: str
    path: tuple[Point, ...]
    speed: float
    """Feet a round."""
    hours: int | None = None
    """Of travel each day, with a rest where it ends. None walks without a break."""
    unit: Unit = "ft"
    pace: Pace | None = None
    """With a pace, the speed is worked out from whoever sets out."""
    carried: tuple[str, ...] = ()
    heeds: bool = False
    """Whether it stops before a walker's Geiger counter would rise."""


class Walk(Struct, forbid_unknown_fields=True):
    """A walk under way."""

    map: str
    track: Track
    started: int
    ends: int
    speed: float | None = None
    """With the hours, what it takes to plan the rest again. Version 1 kept neither."""
    hours: int | None = None
    heeds: bool = False
    warned: int | None = None
    """The rounds into it at which a counter last warned."""

    def is_shared_with(self, other: "Walk | None") -> bool:
        if not other:
            return False
        return (self.map, self.started, self.track) == (other.map, other.started, other.track)
