"""Fitting new walls and doors to those that a map has.

A round counts if any point of it is reached, so the finest crack would let a source through.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np
import shapely

from rules.space.places import Point
from rules.space.walls import Doors, Segment, array_of

CRACK = 1 / 25
"""The share of a square under which a gap is taken for a slip of the hand."""
_OVERSHOOT = 1e-5


def welded(new: Sequence[Segment], old: Sequence[Segment], grid: float) -> list[Segment]:
    """`new`, with each loose end moved onto any other segment that it all but meets."""
    every = [*new, *old]
    lines = np.asarray(shapely.linestrings(array_of(every)))
    ends = np.asarray(shapely.points(array_of(list(new)).reshape(-1, 2)))
    tree, crack = shapely.STRtree(lines), grid * CRACK
    for number in _loose_ends(every, len(new)):
        index, end = divmod(number, 2)
        point, other_end = every[index][end], every[index][1 - end]
        near = (every[n] for n in tree.query(ends[number], "dwithin", crack) if n != index)
        spots = [_meeting(point, one, crack) for one in near if other_end not in one]
        if spot := min(spots, key=lambda spot: math.dist(spot, point), default=None):
            every[index] = (other_end, spot) if end else (spot, other_end)
    return every[: len(new)]


def doorway(ends: Segment, walls: Sequence[Segment], grid: float) -> dict[Segment, list[Segment]]:
    """Each wall that a new door lies along, with what is left of it to either side."""
    found = {}
    for wall in walls:
        if all(abs(_aside(end, wall)) <= grid * CRACK for end in ends):
            (enters, near), (leaves, far) = sorted((_along(end, wall), end) for end in ends)
            length = math.dist(*wall)
            if enters < length - _OVERSHOOT and leaves > _OVERSHOOT:
                sides = (((wall[0], near), enters), ((far, wall[1]), length - leaves))
                found[wall] = [side for side, feet in sides if feet > 0]
    return found


def door_names(doors: Doors) -> Iterator[str]:
    """Those that are free."""
    taken = {door.name.casefold() for door in doors}
    return (name for number in count(1) if (name := f"Door {number}").casefold() not in taken)


def _loose_ends(segments: list[Segment], among_first: int) -> list[int]:
    """Each is numbered as twice its segment's index, plus 1 for the second end."""
    ends = array_of(segments).reshape(-1, 2)
    _, which, uses = np.unique(ends, axis=0, return_inverse=True, return_counts=True)
    return list(np.flatnonzero(uses[which.ravel()][: 2 * among_first] == 1))


def _meeting(point: Point, wall: Segment, crack: float) -> Point:
    nearest = min(wall, key=lambda end: math.dist(end, point))
    length, along = math.dist(*wall), _along(point, wall)
    if math.dist(nearest, point) <= crack or not 0 < along < length:
        return nearest
    # Just through it, since rounding could leave a point that is on it a hair short.
    aside = _aside(point, wall)
    step = (aside + math.copysign(_OVERSHOOT, aside)) / length
    (x, y), (to_x, to_y) = wall
    return point[0] + step * (to_y - y), point[1] - step * (to_x - x)


def _along(point: Point, wall: Segment) -> float:
    (x, y), (to_x, to_y) = wall
    return ((point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)) / math.dist(*wall)


def _aside(point: Point, wall: Segment) -> float:
    (x, y), (to_x, to_y) = wall
    return ((point[1] - y) * (to_x - x) - (point[0] - x) * (to_y - y)) / math.dist(*wall)
