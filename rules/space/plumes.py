"""The shape of a plume: a teardrop that widens downwind."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules.space.places import Point

WIDTH = 0.2
"""At its widest, from its middle to one side, as a share of its length."""
_CORNERS_A_SIDE = 14


def teardrop(origin: Point, tip: Point, size: float = 1, front: float = 1) -> tuple[Point, ...]:
    """`size` scales it towards its origin. It is cut off at `front`, a share of the whole way."""
    east, south = tip[0] - origin[0], tip[1] - origin[1]
    # Corners keep their places as the front moves, so ground that it has covered stays covered.
    turns = (math.pi * number / _CORNERS_A_SIDE for number in range(_CORNERS_A_SIDE + 1))
    side: list[Point] = []
    for turn in turns:
        along = size * (1 - math.cos(turn)) / 2
        across = size * WIDTH * math.sin(turn) * math.sqrt(math.sin(turn / 2)) / 0.86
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


def share_downwind(ends: tuple[Point, ...], point: Point) -> float:
    """How far a point lies along a plume: 0 at its origin, and 1 at its tip."""
    (x, y), (to_x, to_y) = ends
    return ((point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)) / math.dist(*ends) ** 2


def downwind(origin: Point, heading: float, feet: float) -> Point:
    """`heading` is in degrees clockwise from the top of the map."""
    turn = math.radians(heading)
    return origin[0] + feet * math.sin(turn), origin[1] - feet * math.cos(turn)
