"""Whether a spot is only a short walk away, when walls may stand between."""

import heapq
import math

import numpy as np
import shapely

from rules.engine.state import World
from rules.space.geometry import holds, lines_from
from rules.space.obstacles import barriers_on, impassable_on
from rules.space.places import Place, Point
from rules.space.shadows import clear_of
from rules.space.walls import lines_of

# A way round keeps this many feet clear of a corner.
_CLEARANCE = 0.001
_MOST_SOLIDS = 200
# Among more solids, or after trying more lines, a way round is taken not to exist.
_MOST_LINES = 3000


def can_reach(world: World, start: Place | None, goal: Place, feet: float) -> bool:
    """Returns whether a walk of at most so many feet leads from the start to the goal, without
    crossing a wall, a window, a locked door or impassable ground."""
    if not start or start.map != goal.map or math.dist(start.at, goal.at) > feet:
        return False
    if start.at == goal.at:
        return True
    solid = _solids_near(world, goal.map, (start.at, goal.at), feet)
    if not solid.intersects(shapely.LineString([start.at, goal.at])):
        return True
    is_simple = shapely.get_num_geometries(solid) <= _MOST_SOLIDS
    return bool(is_simple) and _has_way_round(solid, start.at, goal.at, feet)


def _solids_near(
    world: World, map_id: str, ends: tuple[Point, Point], feet: float
) -> shapely.Geometry:
    """Returns what may be in the way, but for what an end lies on, since they can step off that."""
    segments = clear_of(clear_of(barriers_on(map_id, world), ends[0]), ends[1])
    ground = [z.outline for z in impassable_on(map_id, world) if not any(holds(z, e) for e in ends)]
    shapes = np.array([*lines_of(segments), *ground], dtype=object)
    is_near = shapely.dwithin(shapes, shapely.LineString(ends).centroid, feet / 2)
    return shapely.GeometryCollection(list(shapes[is_near]))


def _has_way_round(solid: shapely.Geometry, start: Point, goal: Point, feet: float) -> bool:
    """Searches by A* over the straight lines that join the corners of the solids."""
    padded = solid.buffer(_CLEARANCE, cap_style="square", join_style="mitre")
    tree = shapely.STRtree(shapely.get_parts(solid))
    spots = np.unique(np.vstack([shapely.get_coordinates(padded), goal]), axis=0)
    to_goal = np.hypot(*(spots - goal).T)
    shortest = np.full(len(spots), math.inf)
    queue = [(0.0, 0.0, start)]
    tried = 0
    while queue and tried < _MOST_LINES:
        _, walked, here = heapq.heappop(queue)
        lengths = walked + np.hypot(*(spots - here).T)
        worthwhile = np.flatnonzero((lengths < shortest) & (lengths + to_goal <= feet))
        tried += len(worthwhile)
        blocked = tree.query(lines_from(here, spots[worthwhile]), predicate="intersects")[0]
        for index in np.delete(worthwhile, blocked):
            if not to_goal[index]:
                return True
            shortest[index] = length = lengths[index]
            heapq.heappush(queue, (length + to_goal[index], length, tuple(spots[index])))
    return False
