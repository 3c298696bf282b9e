"""Holds what the searches share: a map's walls and zones as shapes, and a graph to search."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np
import rustworkx
import shapely
from numpy.typing import NDArray

from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.space.geometry import Array
from rules.space.hazards import placed
from rules.space.maps import Map, Point, Zone
from rules.space.obstacles import barriers_on, impassable_on

Shape: TypeAlias = shapely.Geometry
Path = tuple[Point, ...]
Indices = NDArray[np.int64]
WALL_GAP = 1 / 8
"""A route keeps this share of a square from a wall, where there is room."""


@dataclass(frozen=True)
class Terrain:
    world: World
    rules: Ruleset
    game_map: Map
    travellers: tuple[str, ...]
    ends: tuple[Point, Point]

    @cached_property
    def frame(self) -> tuple[float, float, float, float]:
        """Returns the box that routes keep to: the map, and wherever off it the ends are."""
        xs, ys = zip(
            (0.0, 0.0), (self.game_map.width, self.game_map.height), *self.ends, strict=True
        )
        return min(xs), min(ys), max(xs), max(ys)

    @property
    def clearance(self) -> float:
        return max(self.game_map.width, self.game_map.height) / 10_000

    @cached_property
    def end_points(self) -> Shape:
        return shapely.MultiPoint(self.ends)

    def in_frame(self, points: Array) -> NDArray[np.bool_]:
        return np.asarray(((points >= self.frame[:2]) & (points <= self.frame[2:])).all(axis=1))

    def padded(self, shape: Shape) -> Shape:
        return shape.buffer(self.clearance, join_style="mitre")

    def avoidable(self, shapes: Iterable[Shape]) -> list[Shape]:
        """Returns the shapes that neither end lies in."""
        return [shape for shape in shapes if not shape.intersects(self.end_points)]

    @cached_property
    def zones(self) -> list[Zone]:
        """Returns the map's zones, less those that the travellers carry whichever way they go."""
        left = (z for z in self.world.zones.values() if z.carrier not in self.travellers)
        lying = (placed(zone, self.world) for zone in left)
        here = (zone for zone in lying if zone.on and zone.drawn and zone.map == self.game_map.id)
        return [zone for zone in here if zone.radius or not zone.centre]

    @cached_property
    def hot(self) -> list[Zone]:
        """Returns the areas and sources, less the storms that have gone."""
        clock = self.world.campaign.clock
        hot = (zone for zone in self.zones if zone.level)
        return [zone for zone in hot if not zone.is_storm or clock < (zone.ends or 0)]

    @cached_property
    def slow(self) -> list[Shape]:
        """Returns the slow ground. What is yet to start counts, since it may start on the way."""
        clock = self.world.campaign.clock
        slow = (zone for zone in self.zones if zone.kind == "slow")
        return [zone.outline for zone in slow if zone.live(max(clock, zone.starts or 0))]

    @cached_property
    def impassable(self) -> list[Shape]:
        return [zone.outline for zone in impassable_on(self.game_map.id, self.world)]

    @cached_property
    def wall_lines(self) -> Shape:
        """Returns the walls, the windows and the locked doors as lines."""
        segments = barriers_on(self.game_map.id, self.world)
        return shapely.line_merge(shapely.MultiLineString(segments.tolist()))

    @cached_property
    def solids(self) -> list[Shape]:
        """Returns all that no route may touch."""
        doors = self.world.doors.get(self.game_map.id, ())
        gaps = [math.dist(*door.ends) / 4 for door in doors]
        gaps += [self.wall_lines.distance(shapely.Point(end)) / 3 for end in self.ends]
        gap = np.nanmin([self.game_map.grid * WALL_GAP, *gaps])
        lines = shapely.get_parts(self.wall_lines)
        thick = shapely.buffer(lines, gap, cap_style="square", join_style="mitre", mitre_limit=2)
        return [*self.impassable, *thick]


class Graph:
    """A graph joins points by links, each of which is a pair of their indices."""

    def __init__(self, points: Array, links: Indices) -> None:
        self._lengths = np.hypot(*(points[links[:, 0]] - points[links[:, 1]]).T)
        self._graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
        self._graph.add_nodes_from([None] * len(points))
        self._graph.add_edges_from(list(zip(*links.T.tolist(), range(len(links)), strict=True)))

    def cheapest(self, start: int, goal: int, costs_a_foot: Array | float = 1) -> list[int]:
        """Returns the indices of the points on the cheapest way, or none if there is no way."""
        cost_of = (self._lengths * costs_a_foot).tolist().__getitem__
        found = rustworkx.dijkstra_shortest_paths(self._graph, start, goal, weight_fn=cost_of)
        return list(found[goal]) if goal in found else []


def as_path(points: Array) -> Path:
    return tuple((x, y) for x, y in points.tolist())
