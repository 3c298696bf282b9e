"""Ways that cut through zones where they are thin or weak, found on a grid."""

from collections.abc import Iterator

import numpy as np
import rustworkx
import shapely

from rules.routes.corridors import Path
from rules.routes.outlook import Hazard
from rules.routes.terrain import Shape, Terrain
from rules.space.walking import SLOWDOWN
from rules.space.walls import Array

CELLS = 56
SAMPLES = 48
MOVES = ((1, 0), (0, 1), (1, 1), (1, -1))
WARINESS = (0.1, 1, 20)
"""How many feet of clean ground one foot at the mildest level is worth avoiding."""


class Grid:
    def __init__(self, terrain: Terrain, hazards: list[Hazard]) -> None:
        self.terrain = terrain
        left, top, right, bottom = terrain.frame
        self.cell = max(right - left, bottom - top) / CELLS
        self.origin = np.array([left, top])
        self.shape = (
            max(1, int((right - left) / self.cell)) + 1,
            max(1, int((bottom - top) / self.cell)) + 1,
        )
        self.points = self.origin + self.cell * np.indices(self.shape).reshape(2, -1).T
        self.pace = self._painted([(shape, SLOWDOWN) for shape in terrain.slow], 1)
        self.harm = self._painted([(h.shape, 3 ** (h.danger - 1)) for h in hazards], 0)

    def paths(self) -> Iterator[Path]:
        edges = self._edges()
        graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
        graph.add_nodes_from([None] * len(self.points))
        graph.add_edges_from(list(zip(*edges.T.tolist(), range(len(edges)), strict=True)))
        lengths = np.hypot(*(self.points[edges[:, 0]] - self.points[edges[:, 1]]).T)
        start, goal = self._cells(np.array(self.terrain.ends)).tolist()
        for wariness in self._warinesses():
            costs = self.pace * (1 + wariness * self.harm)
            weights = (lengths * costs[edges].sum(axis=1)).tolist()
            found = rustworkx.dijkstra_shortest_paths(
                graph, start, goal, weight_fn=weights.__getitem__
            )
            if goal in found:
                ends = np.array(self.terrain.ends)
                stops = np.vstack([ends[0], self.points[list(found[goal])], ends[1]])
                yield self._straightened(stops, costs)

    def _warinesses(self) -> Iterator[float]:
        """How heavily each search weighs harm against time."""
        # Without slow ground, a search that ignores harm would only find the shortest path again.
        if self.pace.max() > 1:
            yield 0
        if self.harm.any():
            yield from WARINESS

    def _painted(self, shapes: list[tuple[Shape, float]], ground: float) -> Array:
        values = np.full(len(self.points), float(ground))
        indices = np.arange(len(self.points)).reshape(self.shape)
        for shape, value in shapes:
            if shape.is_empty:
                continue
            box = (np.array(shape.bounds).reshape(2, 2) - self.origin) / self.cell
            (left, top), (right, bottom) = np.clip(box, 0, CELLS).astype(int) + np.array([[0], [1]])
            near = indices[left:right, top:bottom].ravel()
            inside = near[shapely.intersects_xy(shape, self.points[near])]
            values[inside] = np.maximum(values[inside], value)
        return values

    def _edges(self) -> np.typing.NDArray[np.int64]:
        cells = np.indices(self.shape).reshape(2, -1).T
        pairs = []
        for move in MOVES:
            kept = cells[((cells + move >= 0) & (cells + move < self.shape)).all(axis=1)]
            pairs.append(np.stack([kept, kept + move], axis=1) @ (self.shape[1], 1))
        edges: np.typing.NDArray[np.int64] = np.vstack(pairs)
        return np.delete(edges, self._blocked(self.points[edges]), axis=0)

    def _blocked(self, lines: Array) -> np.typing.NDArray[np.int64]:
        """The indices of those that meet something solid."""
        if not self.terrain.solids:
            return np.array([], dtype=np.int64)
        tree = shapely.STRtree(np.asarray(shapely.linestrings(lines)))
        return np.asarray(tree.query(self.terrain.solids, predicate="intersects")[1])

    def _cells(self, points: Array) -> np.typing.NDArray[np.int64]:
        cells = np.clip(np.rint((points - self.origin) / self.cell), 0, np.array(self.shape) - 1)
        return np.asarray(cells.astype(np.int64) @ (self.shape[1], 1))

    def _cost(self, starts: Array, ends: Array, costs: Array) -> Array:
        shares = ((np.arange(SAMPLES) + 0.5) / SAMPLES)[:, None, None]
        found = costs[self._cells(starts + shares * (ends - starts))].mean(axis=0)
        return np.asarray(found * np.hypot(*(ends - starts).T))

    def _straightened(self, stops: Array, costs: Array) -> Path:
        """Skip ahead wherever a straight line is clear of walls and costs no more."""
        spent = np.concatenate([[0], np.cumsum(self._cost(stops[:-1], stops[1:], costs))])
        kept = [0]
        while (here := kept[-1]) < len(stops) - 1:
            ahead = stops[here + 1 :]
            lines = np.stack([np.broadcast_to(stops[here], ahead.shape), ahead], axis=1)
            good = self._cost(lines[:, 0], ahead, costs) <= (spent[here + 1 :] - spent[here]) * 1.01
            good[self._blocked(lines)] = False
            kept.append(here + 1 + int(np.flatnonzero(good).max(initial=0)))
        return tuple((x, y) for x, y in stops[kept].tolist())
