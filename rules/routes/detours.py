"""The shortest way round some shapes, exactly, by a graph of their corners."""

from itertools import pairwise

import numpy as np
import rustworkx
import shapely
from numpy.typing import NDArray

from rules.odds.base import Budget, TooTangledError
from rules.routes.corridors import Path, threaded
from rules.routes.terrain import Shape, Terrain
from rules.space.walls import Array

EXACT_STEPS = 60_000
PAIRS_A_STEP = 60


def shortest(terrain: Terrain, obstacles: list[Shape], budget: Budget) -> Path | None:
    """Among too many corners, a way that is only nearly the shortest."""
    try:
        with budget.share(EXACT_STEPS) as share:
            return _exactly(terrain, obstacles, share)
    except TooTangledError:
        return threaded(terrain, shapely.union_all(obstacles), budget)


def _exactly(terrain: Terrain, obstacles: list[Shape], budget: Budget) -> Path | None:
    """Only those shapes join the graph that the best path so far has run into."""
    if not obstacles:
        return terrain.ends
    tree, met = shapely.STRtree(obstacles), set[int]()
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
    lengths = np.hypot(ways[..., 0], ways[..., 1])
    is_taut = grazes(ways, before[:, None], after[:, None])
    pairs = np.argwhere(np.triu(is_taut & is_taut.T, 1))
    budget.spend(len(pairs))
    clear = pairs[~shapely.intersects(blocked, shapely.linestrings(corners[pairs]))]
    graph: rustworkx.PyGraph[None, float] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * len(corners))
    graph.add_edges_from(
        list(zip(*clear.T.tolist(), lengths[tuple(clear.T)].tolist(), strict=True))
    )
    found = rustworkx.dijkstra_shortest_paths(graph, 0, 1, weight_fn=float)
    return tuple((x, y) for x, y in corners[list(found[1])].tolist()) if 1 in found else None


def grazes(ways: Array, before: Array, after: Array) -> NDArray[np.bool_]:
    """Returns whether both sides of a corner lie on one hand of each way.
    A shortest path meets a corner in no other manner."""
    east, south = ways[..., 0], ways[..., 1]
    first, second = (east * arm[..., 1] - south * arm[..., 0] for arm in (before, after))
    return np.asarray(first * second >= -1e-9 * (east**2 + south**2))


def corners_of(terrain: Terrain, blocked: Shape) -> tuple[Array, Array, Array]:
    """The two ends and every outward corner, each with the directions of its two sides."""
    padded = shapely.orient_polygons(blocked.buffer(terrain.clearance, join_style="mitre"))
    rows = [np.hstack([np.array(terrain.ends), np.zeros((2, 4))])]
    left, top, right, bottom = terrain.frame
    for ring in shapely.get_rings(shapely.get_parts(padded)):
        points = shapely.get_coordinates(ring)[:-1]
        before, after = (np.roll(points, step, axis=0) - points for step in (1, -1))
        before, after = (arm / np.hypot(*arm.T)[:, None] for arm in (before, after))
        outward = after[:, 0] * before[:, 1] > after[:, 1] * before[:, 0]
        on_map = ((points >= (left, top)) & (points <= (right, bottom))).all(axis=1)
        rows.append(np.hstack([points, before, after])[outward & on_map])
    table = np.vstack(rows)
    return table[:, :2], table[:, 2:4], table[:, 4:]
