"""Finds the quickest way that is never on ground while it is hot, such as out of a plume's path.

It is an A* search over points just outside the zones. Each point keeps the earliest that it can
be reached. A leg from there is cut at the times when the zones change, and each piece is tried
against the zones of its own time. Since fallout only grows, nothing is lost by being early.
A zone that ends and a storm that moves on are the exceptions. A way that is found is still clean,
and `waiting.py` looks for a better one that sets out later.

Time is counted as *effort*: the feet of open ground that the party could have walked by then.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.odds.base import Budget
from rules.routes.detours import corners_of, grazes
from rules.routes.hot_ground import GrowingArea
from rules.routes.terrain import Indices, Path, Shape, Terrain, as_path
from rules.space.geometry import Array, lines_from
from rules.space.maps import March
from rules.space.walking import SLOWDOWN
from rules.units.clock import DAY, HOUR

EXITS_A_RIM = 48
"""The best place to leave ground that is about to turn hot need not be a corner."""
EXITS_A_STORM = 12
"""A storm has a rim for each stage of its way, and those lie close together."""
SLOW_SAMPLES = 48
FEW_CORNERS = 1000
STEPS_AN_AREA = 50
STEPS_A_POINT = 100
CORNERS_A_STEP = 30


@dataclass(frozen=True)
class Legs:
    """Legs are the straight ways on from one point."""

    start: Array
    ways: Array
    efforts: Array
    """Each leg has the effort at evenly spaced points from its start to its end."""

    def during(self, legs: Indices, spans: Array) -> NDArray[np.object_]:
        """Returns the piece of each of those legs that is walked in its span of effort."""
        efforts = self.efforts[legs, None, :]
        parts = (spans[:, :, None] - efforts[..., :-1]) / np.maximum(np.diff(efforts), 1e-9)
        shares = np.clip(parts, 0, 1).mean(axis=2)
        ends = self.start + shares[:, :, None] * self.ways[legs, None, :]
        return np.asarray(shapely.linestrings(ends))

    def overlap(self, spans: Array) -> NDArray[np.bool_]:
        """Returns, for each leg and each span, whether any of the leg is walked in it."""
        return (spans[:, 1] >= self.efforts[:, :1]) & (spans[:, 0] <= self.efforts[:, -1:])


class TimedSearch:
    def __init__(
        self, terrain: Terrain, march: March, obstacles: list[Shape], growing: list[GrowingArea]
    ) -> None:
        """`march` gives the speed and the hours of travel. `obstacles` are there at all times."""
        self._terrain = terrain
        self._obstacles = obstacles
        self._slow = shapely.union_all(terrain.slow)
        areas = [area for one in growing for area in one]
        # For each area, which growing area it is in. For each of those, which area is its last.
        self._growing_of = np.repeat(np.arange(len(growing)), [len(one) for one in growing])
        self._lasts = np.cumsum([len(one) for one in growing], dtype=np.int64) - 1
        self._shapes = np.array([area.shape for area in areas], dtype=object)
        self._are_storms = [one[-1].is_storm for one in growing]
        spans = [[_effort(march, area.starts), _effort(march, area.ends)] for area in areas]
        # The margin keeps rounding from deciding a close race.
        self._spans = np.reshape(spans, (-1, 2)) + np.array([-1, 1]) * terrain.clearance
        shapely.prepare([self._slow, *self._shapes])

    def quickest(self, budget: Budget) -> Path | None:
        """Returns None if there is no way. Where the obstacles are many, each joins the search
        only once a way has run into it."""
        tree = shapely.STRtree(self._obstacles)
        is_few = shapely.get_num_coordinates(tree.geometries).sum() <= FEW_CORNERS
        met = set(range(len(self._obstacles)) if is_few else ())
        stops = self._stops()
        budget.spend(STEPS_AN_AREA * len(self._shapes))
        while True:
            blocked = shapely.union_all([self._obstacles[index] for index in sorted(met)])
            path = self._search(stops, blocked, budget)
            if not path:
                return None
            struck = set(tree.query(shapely.LineString(path), predicate="intersects").tolist())
            if struck <= met:
                return None if struck else path
            met |= struck

    def _stops(self) -> Array:
        """Returns the points at which a way may bend, other than the obstacles' corners."""
        found = [corners_of(self._terrain, self._slow)[0][2:]]
        for shape, is_storm in zip(self._shapes[self._lasts], self._are_storms, strict=True):
            padded = self._terrain.padded(shape)
            rim = shapely.get_coordinates(padded.segmentize(padded.length / EXITS_A_RIM))
            found.append(rim[:: len(rim) // EXITS_A_STORM] if is_storm else rim)
        points = np.unique(np.vstack(found), axis=0)
        return points[self._terrain.in_frame(points)]

    def _search(self, stops: Array, blocked: Shape, budget: Budget) -> Path | None:
        budget.spend(int(shapely.get_num_coordinates(blocked)))
        shapely.prepare(blocked)
        corners, before, after = corners_of(self._terrain, blocked)
        points = np.vstack([corners, stops])
        before, after = (np.vstack([arm, np.zeros_like(stops)]) for arm in (before, after))
        start = 0
        goal = 1
        to_goal = np.hypot(*(points - points[goal]).T)
        efforts = np.full(len(points), math.inf)
        efforts[start] = 0
        previous = np.full(len(points), start)
        is_open = np.ones(len(points), dtype=bool)
        while True:
            estimates = np.where(is_open, efforts + to_goal, math.inf)
            here = int(estimates.argmin())
            if estimates[here] == math.inf:
                return None
            if here == goal:
                break
            is_open[here] = False
            ways = points - points[here]
            at_best = efforts[here] + np.hypot(*ways.T)
            is_sooner = at_best < np.minimum(efforts, efforts[goal] - to_goal) * (1 - 1e-9)
            is_taut = grazes(ways, before, after) & grazes(ways, before[here], after[here])
            is_sooner[goal] = at_best[goal] < efforts[goal]
            ahead = np.flatnonzero(is_open & is_sooner & is_taut)
            budget.spend(STEPS_A_POINT + len(points) // CORNERS_A_STEP + len(ahead))
            ahead = ahead[~shapely.intersects(blocked, lines_from(points[here], points[ahead]))]
            legs = self._legs(points[here], efforts[here], ways[ahead], budget)
            arrivals = legs.efforts[:, -1]
            is_better = (arrivals < efforts[ahead]) & self._are_clean(legs, budget)
            efforts[ahead[is_better]] = arrivals[is_better]
            previous[ahead[is_better]] = here
        passed = [goal]
        while passed[-1] != start:
            passed.append(int(previous[passed[-1]]))
        return as_path(points[passed[::-1]])

    def _legs(self, start: Array, effort: float, ways: Array, budget: Budget) -> Legs:
        """Returns the legs with their efforts. Slow ground is sampled, and doubt counts as slow."""
        costs = np.hypot(*ways.T)[:, None]
        if not self._slow.is_empty:
            budget.spend(len(ways))
            spots = start + np.linspace(0, 1, SLOW_SAMPLES + 1)[None, :, None] * ways[:, None, :]
            is_slow = shapely.intersects_xy(self._slow, spots[..., 0], spots[..., 1])
            costs = np.where(is_slow[:, 1:] | is_slow[:, :-1], SLOWDOWN, 1) * costs / SLOW_SAMPLES
        return Legs(start, ways, effort + np.insert(costs, 0, 0, axis=1).cumsum(axis=1))

    def _are_clean(self, legs: Legs, budget: Budget) -> NDArray[np.bool_]:
        """Returns which legs are never on hot ground. A leg that misses all that a growing area
        will cover is clean, and one that meets what it covers already is not. Only the legs in
        between are tried area by area."""
        is_clean = np.ones(len(legs.ways), dtype=bool)
        is_then = legs.overlap(self._spans)
        areas = np.flatnonzero(is_then.any(axis=0))
        growing, places = np.unique(self._growing_of[areas], return_index=True)
        firsts = areas[places]
        lasts = self._lasts[growing]
        spans = np.stack([self._spans[firsts, 0], self._spans[lasts, 1]], axis=1)
        tried, which = np.nonzero(legs.overlap(spans))
        budget.spend(len(tried))
        pieces = legs.during(tried, spans[which])
        is_clean[tried[shapely.intersects(self._shapes[firsts[which]], pieces)]] = False
        is_near = is_clean[tried]
        is_near[is_near] = shapely.intersects(self._shapes[lasts[which[is_near]]], pieces[is_near])
        is_in_doubt = np.zeros((len(is_clean), len(self._lasts)), dtype=bool)
        is_in_doubt[tried[is_near], growing[which[is_near]]] = True
        tried, areas = np.nonzero(is_then & is_in_doubt[:, self._growing_of])
        budget.spend(len(tried))
        pieces = legs.during(tried, self._spans[areas])
        is_clean[tried[shapely.intersects(self._shapes[areas], pieces)]] = False
        return is_clean


def _effort(march: March, rounds: float) -> float:
    """Returns the effort so many rounds after they set out. It stands still while they camp."""
    if march.hours and rounds < math.inf:
        days, rest = divmod(rounds, DAY)
        rounds = days * march.hours * HOUR + min(rest, march.hours * HOUR)
    return rounds * march.speed
