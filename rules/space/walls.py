"""Holds a map's walls, doors and windows, and fits new ones to them without leaving cracks."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Literal

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from rules.space.geometry import Array
from rules.space.places import Point

# These are for one map, and windows count as doors.
MOST_SEGMENTS = 5000
MOST_DOORS = 500

Segment = tuple[Point, Point]
DoorState = Literal["open", "closed", "locked"]
DoorKind = Literal["door", "window"]


def segments_along(line: Iterable[Point]) -> list[Segment]:
    """Returns the segments between a line's points. A point that is repeated makes none."""
    return [(a, b) for a, b in pairwise(line) if a != b]


def array_of(segments: Sequence[Segment] | Array) -> Array:
    """Returns an array that is indexed by segment, then by end, then by axis."""
    return np.asarray(segments, dtype=np.float64).reshape(-1, 2, 2)


def lines_of(segments: Sequence[Segment] | Array) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(array_of(segments)))


class Walls(tuple[Segment, ...]):
    """A map's walls are straight segments. The same object serves until they are edited."""

    @cached_property
    def array(self) -> Array:
        return array_of(self)


NO_WALLS = Walls()


class Door(Struct, frozen=True, forbid_unknown_fields=True):
    """A door may be a window. A map keeps both in one list, since either can become the other."""

    name: str
    """No other door or window of its map has it."""
    ends: Segment
    state: DoorState | Literal["window"] = "closed"

    @property
    def kind(self) -> DoorKind:
        return "window" if self.state == "window" else "door"

    @property
    def casts_shadow(self) -> bool:
        return self.state in ("closed", "locked")

    @property
    def stops_walkers(self) -> bool:
        return self.state in ("locked", "window")

    def as_players_see_it(self) -> "Door":
        """Returns it with no name, and only closed if it is locked."""
        return Door("", self.ends, "closed" if self.state == "locked" else self.state)


Doors = tuple[Door, ...]
