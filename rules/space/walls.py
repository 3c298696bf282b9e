"""Holds a map's walls, doors and windows, and fits new ones to them without leaving cracks."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import Literal, NamedTuple

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from rules.space.geometry import Array
from rules.space.maps import Point

# These are for one map, and windows count as doors.
MOST_SEGMENTS = 5000
MOST_DOORS = 500

Segment = tuple[Point, Point]
DoorState = Literal["open", "closed", "locked"]
DoorKind = Literal["door", "window"]

# A gap under this share of a square is a slip of the hand, and would let a source through.
CRACK = 1 / 25
_OVERSHOOT = 1e-5
# Of the states of doors on one line, the first of these holds for all.
_PRECEDENCE = ("locked", "closed", "open", "window")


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

    def as_players_see_it(self) -> "Door":
        """Returns it with no name, and only closed if it is locked."""
        return Door("", self.ends, "closed" if self.state == "locked" else self.state)


Doors = tuple[Door, ...]


class Doorway(NamedTuple):
    ends: Segment
    cut: dict[Segment, list[Segment]]
    """This maps each wall that gives way to the door to what is left of it on either side."""


def welded(new: Sequence[Segment], old: Sequence[Segment], grid: float) -> list[Segment]:
    """Returns `new`, with each loose end moved onto any other segment that it all but meets."""
    every = [*new, *old]
    tree = shapely.STRtree(lines_of(every))
    crack = grid * CRACK
    for number in _loose_ends(every, len(new)):
        index, end = divmod(number, 2)
        point = every[index][end]
        other_end = every[index][1 - end]
        near = (every[n] for n in tree.query(shapely.Point(point), "dwithin", crack) if n != index)
        spots = [_meeting(point, one, crack) for one in near if other_end not in one]
        if spot := min(spots, key=lambda spot: math.dist(spot, point), default=None):
            every[index] = (other_end, spot) if end else (spot, other_end)
    return every[: len(new)]


def doorway(ends: Segment, walls: Sequence[Segment], grid: float) -> Doorway:
    """Sets a new door into any walls that it lies along."""
    cut: dict[Segment, list[Segment]] = {}
    for wall in walls:
        length = math.dist(*wall)
        alongs = [_along(end, wall) for end in ends]
        is_in_line = all(abs(_aside(end, wall)) <= grid * CRACK for end in ends)
        if is_in_line and min(alongs) < length - _OVERSHOOT and max(alongs) > _OVERSHOOT:
            ends = ends if cut else (_moved_over(ends[0], wall), _moved_over(ends[1], wall))
            (enters, near), (leaves, far) = sorted(zip(alongs, ends, strict=True))
            sides = (((wall[0], near), enters), ((far, wall[1]), length - leaves))
            cut[wall] = [side for side, feet in sides if feet > _OVERSHOOT]
    return Doorway(ends, cut)


def door_names(doors: Doors, kind: DoorKind = "door") -> Iterator[str]:
    """Yields the numbered names that are free."""
    taken = {door.name.casefold() for door in doors}
    names = (f"{kind.capitalize()} {number}" for number in count(1))
    return (name for name in names if name.casefold() not in taken)


def turned_into(kind: DoorKind, door: Door, doors: Doors) -> Door:
    """Returns a door as a window, or a window as a closed door. A name of the GM's own stays."""
    is_numbered = re.fullmatch(rf"{door.kind.capitalize()} \d+", door.name)
    name = next(door_names(doors, kind)) if is_numbered else door.name
    return Door(name, door.ends, "window" if kind == "window" else "closed")


def by_line(doors: Doors, grid: float) -> list[Doors]:
    """Groups the doors that lie on top of each other, as a door and its frame do."""
    if len(doors) < 2:
        return [(door,) for door in doors]
    frames = list(range(len(doors)))
    for longer, shorter in _overlaps([door.ends for door in doors], grid * CRACK):
        if frames[shorter] == shorter:
            frames[shorter] = frames[longer]
    groups: dict[int, Doors] = {}
    for frame, door in zip(frames, doors, strict=True):
        groups[frame] = (*groups.get(frame, ()), door)
    return list(groups.values())


def on_line_of(name: str, doors: Doors, grid: float) -> Doors:
    """Returns the door of that name with any others on its line, or nothing if there is none."""
    groups = (group for group in by_line(doors, grid) if any(door.name == name for door in group))
    return next(groups, ())


def as_one(doors: Doors) -> Door:
    """Returns the one door that those on a line amount to. It has the name of the first."""
    if len(doors) == 1:
        return doors[0]
    ends = sorted(
        (end for door in doors for end in door.ends), key=lambda end: _along(end, doors[0].ends)
    )
    leading = min(doors, key=lambda door: _PRECEDENCE.index(door.state))
    return Door(doors[0].name, (ends[0], ends[-1]), leading.state)


def one_to_a_line(doors: Doors, grid: float) -> Doors:
    return tuple(map(as_one, by_line(doors, grid)))


def _overlaps(segments: list[Segment], crack: float) -> list[tuple[int, int]]:
    """Returns the index of a segment and that of a shorter one, over half of which lies along it.
    The pairs of the longest segments come first."""
    ends = array_of(segments)
    lines = lines_of(ends)
    lengths = shapely.length(lines)
    ranks = np.argsort(np.argsort(-lengths, kind="stable"))
    pairs = shapely.STRtree(lines).query(lines, "dwithin", crack)
    longer, shorter = pairs[:, ranks[pairs[0]] < ranks[pairs[1]]]
    across, down = (ends[longer, 1] - ends[longer, 0]).T / lengths[longer]
    xs, ys = (ends[shorter] - ends[longer, :1]).T
    leeway = np.minimum(crack, lengths[shorter] / 4)
    is_in_line = (abs(ys * across - xs * down) <= leeway).all(axis=0)
    starts, stops = np.clip(xs * across + ys * down, 0, lengths[longer])
    found = np.column_stack([longer, shorter])[
        is_in_line & (abs(stops - starts) > lengths[shorter] / 2)
    ]
    return sorted(map(tuple, found.tolist()), key=lambda pair: ranks[pair[0]])


def _loose_ends(segments: list[Segment], among_first: int) -> list[int]:
    """Returns the unshared ends, each as twice its index, plus 1 for a second end."""
    ends = array_of(segments).reshape(-1, 2)
    _, which, uses = np.unique(ends, axis=0, return_inverse=True, return_counts=True)
    return list(np.flatnonzero(uses[which.ravel()][: 2 * among_first] == 1))


def _meeting(point: Point, wall: Segment, crack: float) -> Point:
    nearest = min(wall, key=lambda end: math.dist(end, point))
    length = math.dist(*wall)
    along = _along(point, wall)
    if math.dist(nearest, point) <= crack or not 0 < along < length:
        return nearest
    # Just through it, since rounding could leave a point that is on it a hair short.
    return _moved_over(point, wall, _OVERSHOOT)


def _moved_over(point: Point, wall: Segment, beyond: float = 0) -> Point:
    """Returns the point moved onto the wall's line, and so far beyond it."""
    aside = _aside(point, wall)
    step = (aside + math.copysign(beyond, aside)) / math.dist(*wall)
    (x, y), (to_x, to_y) = wall
    return point[0] + step * (to_y - y), point[1] - step * (to_x - x)


def _along(point: Point, wall: Segment) -> float:
    (x, y), (to_x, to_y) = wall
    return ((point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)) / math.dist(*wall)


def _aside(point: Point, wall: Segment) -> float:
    (x, y), (to_x, to_y) = wall
    return ((point[1] - y) * (to_x - x) - (point[0] - x) * (to_y - y)) / math.dist(*wall)
