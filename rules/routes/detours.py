"""Finds the shortest way round some shapes, by a graph of their corners or a mesh of triangles."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.odds.base import Budget, OverBudgetError
from rules.routes.terrain import Graph, Path, Shape, Terrain, as_path
from rules.space.geometry import Array, cross
from rules.space.maps import Point

EXACT_STEPS = 60_000
PAIRS_A_STEP = 60
STEPS_A_CORNER = 5

Gate = tuple[Point, Point]
"""A gate is a side between two triangles, as its left and right ends for whoever passes it."""


def shortest(terrain: Terrain, obstacles: list[Shape], budget: Budget) -> Path | None:
    """Returns the shortest way or, among too many corners, one that is nearly the shortest."""
    try:
        with budget.share(EXACT_STEPS) as share:
            return _exactly(terrain, obstacles, share)
    except OverBudgetError:
        return through_maze(terrain, shapely.union_all(obstacles), budget)


def _exactly(terrain: Terrain, obstacles: list[Shape], budget: Budget) -> Path | None:
    """Returns the shortest way. A shape joins the graph only once a path has run into it."""
    if not obstacles:
        return terrain.ends
    tree = shapely.STRtree(obstacles)
    met = set[int]()
    path: Path | None = terrain.ends
    while path:
        legs = shapely.linestrings(list(pairwise(path)))
        struck = set(tree.query(legs, predicate="intersects")[1].tolist())
        if struck <= met:
            return None if struck else path
        met |= struck
        path = _round(terrain, shapely.union_all([obstacles[index] for index in met]), budget)
    return None


def _round(terrain: Terrain, blocked: Shape, budget: Budget) -> Path | None:
    shapely.prepare(blocked)
    corners, before, after = corners_of(terrain, blocked)
    budget.spend(len(corners) ** 2 // PAIRS_A_STEP)
    ways = corners[None, :] - corners[:, None]
    is_taut = grazes(ways, before[:, None], after[:, None])
    pairs = np.argwhere(np.triu(is_taut & is_taut.T, 1))
    budget.spend(len(pairs))
    clear = pairs[~shapely.intersects(blocked, shapely.linestrings(corners[pairs]))]
    return as_path(corners[Graph(corners, clear).cheapest(0, 1)]) or None


def grazes(ways: Array, before: Array, after: Array) -> NDArray[np.bool_]:
    """Returns whether both sides of a corner lie on one hand of each way.
    A shortest path meets a corner in no other manner."""
    slack = 1e-9 * (ways[..., 0] ** 2 + ways[..., 1] ** 2)
    return np.asarray(cross(ways, before) * cross(ways, after) >= -slack)


def corners_of(terrain: Terrain, blocked: Shape) -> tuple[Array, Array, Array]:
    """Returns the two ends and every outward corner, each with the directions of its two sides."""
    padded = shapely.orient_polygons(terrain.padded(blocked))
    rows = [np.hstack([np.array(terrain.ends), np.zeros((2, 4))])]
    for ring in shapely.get_rings(shapely.get_parts(padded)):
        points = shapely.get_coordinates(ring)[:-1]
        before, after = (np.roll(points, step, axis=0) - points for step in (1, -1))
        before, after = (arm / np.hypot(*arm.T)[:, None] for arm in (before, after))
        is_outward = cross(after, before) > 0
        rows.append(np.hstack([points, before, after])[is_outward & terrain.in_frame(points)])
    table = np.vstack(rows)
    return table[:, :2], table[:, 2:4], table[:, 4:]


def through_maze(terrain: Terrain, blocked: Shape, budget: Budget) -> Path | None:
    """Cuts the open ground into triangles, and pulls a string taut through their shortest chain."""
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
