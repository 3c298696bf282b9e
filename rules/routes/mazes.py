"""Finds a short way through a maze that has too many corners for the exact search.

The open ground is cut into triangles. The shortest chain of them is found by the middles of their
sides, and a string is then pulled taut through it.
"""

from collections.abc import Iterator

import numpy as np
import shapely

from rules.odds.base import Budget
from rules.routes.terrain import Graph, Path, Shape, Terrain
from rules.space.places import Point

Gate = tuple[Point, Point]
"""A gate is a side between two triangles, as its left and right ends for whoever passes it."""
STEPS_A_CORNER = 5


def through_maze(terrain: Terrain, blocked: Shape, budget: Budget) -> Path | None:
    budget.spend(STEPS_A_CORNER * int(shapely.get_num_coordinates(blocked)))
    start, goal = terrain.ends
    rooms = shapely.get_parts(shapely.box(*terrain.frame) - terrain.padded(blocked))
    room, other = (min(rooms, key=shapely.Point(end).distance) for end in terrain.ends)
    if room is not other:
        return None
    sides = _sides_passed(shapely.get_parts(shapely.constrained_delaunay_triangles(room)), terrain)
    return tuple(_taut(start, [*_facing(start, sides), (goal, goal)]))


def _sides_passed(triangles: np.typing.NDArray[np.object_], terrain: Terrain) -> list[Gate]:
    first, last = (
        int(shapely.distance(triangles, shapely.Point(e)).argmin()) for e in terrain.ends
    )
    if first == last:
        return []
    rings = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
    corners, ids = np.unique(rings.reshape(-1, 2), axis=0, return_inverse=True)
    ids = ids.reshape(-1, 4)
    pairs = np.sort(np.stack([ids[:, :3], ids[:, 1:]], axis=2).reshape(-1, 2), axis=1)
    sides, side_ids = np.unique(pairs, axis=0, return_inverse=True)
    side_ids = side_ids.reshape(-1, 3)
    start = len(sides)
    goal = len(sides) + 1
    links = np.vstack(
        [
            *(side_ids[:, pair] for pair in ((0, 1), (1, 2), (2, 0))),
            [(start, side) for side in side_ids[first]],
            [(goal, side) for side in side_ids[last]],
        ]
    )
    middles = np.vstack([corners[sides].mean(axis=1), terrain.ends])
    passed = Graph(middles, links).cheapest(start, goal)
    return [((a[0], a[1]), (b[0], b[1])) for a, b in corners[sides[passed[1:-1]]].tolist()]


def _facing(start: Point, sides: list[Gate]) -> Iterator[Gate]:
    """Yields the sides as gates. The end that each shares with the last stays on the same hand."""
    gate: Gate | None = None
    for a, b in sides:
        is_in_order = (a == gate[0] or b == gate[1]) if gate else _turn(start, b, a) > 0
        gate = (a, b) if is_in_order else (b, a)
        yield gate


def _taut(start: Point, gates: list[Gate]) -> Iterator[Point]:
    """Yields the bends. From each, the view narrows gate by gate, and closes at the next bend."""
    bend = start
    passed = 0
    yield start
    while passed < len(gates):
        left, right = gates[passed]
        left_at = right_at = passed
        closing = gates[-1][0], len(gates)
        for index in range(passed + 1, len(gates)):
            to_left, to_right = gates[index]
            if _turn(bend, left, to_right) > 0:
                closing = left, left_at + 1
                break
            if _turn(bend, right, to_left) < 0:
                closing = right, right_at + 1
                break
            if _turn(bend, left, to_left) <= 0:
                left = to_left
                left_at = index
            if _turn(bend, right, to_right) >= 0:
                right = to_right
                right_at = index
        bend, passed = closing
        yield bend


def _turn(origin: Point, a: Point, b: Point) -> float:
    """Returns a number above 0 if `b` lies to the left of `a`."""
    return (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])
