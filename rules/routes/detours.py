"""Finds the shortest way round some shapes, exactly, by a graph of their corners."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.odds.base import Budget, OverBudgetError
from rules.routes.mazes import through_maze
from rules.routes.terrain import Graph, Path, Shape, Terrain, as_path
from rules.space.geometry import Array, cross

EXACT_STEPS = 60_000
PAIRS_A_STEP = 60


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
