"""Finds ways that cut through zones where they are thin or weak, on a grid."""

from collections.abc import Iterator

import numpy as np
import shapely

from rules.engine.checkpoints import checkpoint
from rules.routes.hot_ground import Hazard
from rules.routes.terrain import Graph, Indices, Path, Shape, Terrain, as_path
from rules.space.geometry import Array
from rules.space.walking import SLOWDOWN
from rules.space.walls import lines_of

CELLS = 56
SAMPLES = 48
MOVES = ((1, 0), (0, 1), (1, 1), (1, -1))
HARM_WEIGHTS = (0.1, 1, 20)
"""In each search, a foot at the mildest level counts for this many more feet of clean ground."""


class GridSearch:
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
        heats = sorted({hazard.heat for hazard in hazards})
        self.harm = self._painted([(h.shape, 3 ** heats.index(h.heat)) for h in hazards], 0)

    def paths(self) -> Iterator[Path]:
        edges = self._edges()
        graph = Graph(self.points, edges)
        ends = np.array(self.terrain.ends)
        start, goal = self._cells(ends).tolist()
        # Without slow ground, a search that ignores harm would only find the shortest path again.
        weights: list[float] = [0] if self.pace.max() > 1 else []
        if self.harm.any():
            weights += HARM_WEIGHTS
        for weight in weights:
            checkpoint()
            costs = self.pace * (1 + weight * self.harm)
            if passed := graph.cheapest(start, goal, costs[edges].sum(axis=1)):
                yield self._straightened(np.vstack([ends[0], self.points[passed], ends[1]]), costs)

    def _painted(self, shapes: list[tuple[Shape, float]], ground: float) -> Array:
        values = np.full(len(self.points), float(ground))
        indices = np.arange(len(self.points)).reshape(self.shape)
        for shape, value in shapes:
            checkpoint()
            if shape.is_empty:
                continue
            box = (np.array(shape.bounds).reshape(2, 2) - self.origin) / self.cell
            (left, top), (right, bottom) = np.clip(box, 0, CELLS).astype(int) + np.array([[0], [1]])
            near = indices[left:right, top:bottom].ravel()
            inside = near[shapely.intersects_xy(shape, self.points[near])]
            values[inside] = np.maximum(values[inside], value)
        return values

    def _edges(self) -> Indices:
        cells = np.indices(self.shape).reshape(2, -1).T
        pairs = []
        for move in MOVES:
            kept = cells[((cells + move >= 0) & (cells + move < self.shape)).all(axis=1)]
            pairs.append(np.stack([kept, kept + move], axis=1) @ (self.shape[1], 1))
        edges: Indices = np.vstack(pairs)
        return np.delete(edges, self._blocked(self.points[edges]), axis=0)

    def _blocked(self, lines: Array) -> Indices:
        """Returns the indices of the lines that meet something solid."""
        if not self.terrain.solids:
            return np.array([], dtype=np.int64)
        tree = shapely.STRtree(lines_of(lines))
        return np.asarray(tree.query(self.terrain.solids, predicate="intersects")[1])

    def _cells(self, points: Array) -> Indices:
        cells = np.clip(np.rint((points - self.origin) / self.cell), 0, np.array(self.shape) - 1)
        return np.asarray(cells.astype(np.int64) @ (self.shape[1], 1))

    def _cost(self, starts: Array, ends: Array, costs: Array) -> Array:
        shares = ((np.arange(SAMPLES) + 0.5) / SAMPLES)[:, None, None]
        found = costs[self._cells(starts + shares * (ends - starts))].mean(axis=0)
        return np.asarray(found * np.hypot(*(ends - starts).T))

    def _straightened(self, stops: Array, costs: Array) -> Path:
        """Returns the path, skipping ahead wherever a straight line is clear and costs no more."""
        spent = np.concatenate([[0], np.cumsum(self._cost(stops[:-1], stops[1:], costs))])
        kept = [0]
        while (here := kept[-1]) < len(stops) - 1:
            checkpoint()
            ahead = stops[here + 1 :]
            good = self._cost(stops[here], ahead, costs) <= (spent[here + 1 :] - spent[here]) * 1.01
            good[self._blocked(np.stack(np.broadcast_arrays(stops[here], ahead), axis=1))] = False
            kept.append(here + 1 + int(np.flatnonzero(good).max(initial=0)))
        return as_path(stops[kept])
