"""Finds what a walk would run into, and whether there is a short way round it."""

import heapq
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.space.geometry import Array, Motion, holds, is_sheltered_from, lines_from, spans_in
from rules.space.hazards import all_parts_at, change_times
from rules.space.maps import Point, Spot, Walk, Zone
from rules.space.shadows import clear_of
from rules.space.storms import times_over
from rules.space.walking import by_distance, nights_of
from rules.space.walls import NO_WALLS, array_of, lines_of, one_to_a_line
from rules.units.clock import DAY, HOUR

# A way round keeps this many feet clear of a corner.
_CLEARANCE = 0.001
_MOST_SOLIDS = 200
# Among more solids, or after trying more lines, a way round is taken not to exist.
_MOST_LINES = 3000


class Obstacles(NamedTuple):
    """Names the zones and locked doors in a path's way, and notes any wall or window."""

    impassable: list[str]
    locked: list[str]
    has_wall: bool
    has_window: bool

    @property
    def unnamed(self) -> list[str]:
        """Returns the obstacles that have no name, as a sentence tells of them."""
        return ["a wall"] * self.has_wall + ["a window"] * self.has_window


def obstacles_on(path: Sequence[Point], map_id: str, world: World) -> Obstacles | None:
    """Returns what the path crosses, if anything. A door that is only closed does not count."""
    ground = impassable_on(map_id, world)
    crossed = spans_in(by_distance(path), ground)
    doors = world.doors.get(map_id, ())
    if doors:
        doors = one_to_a_line(doors, world.maps[map_id].grid)
    legs = shapely.STRtree(lines_of(list(pairwise(path))))
    met_walls = legs.query(lines_of(world.walls.get(map_id, NO_WALLS).array), "intersects")[0]
    met_doors = legs.query(lines_of([door.ends for door in doors]), "intersects")[0]
    met = [doors[index] for index in np.unique(met_doors)]
    found = Obstacles(
        [zone.name for zone in ground if zone.id in crossed],
        [door.name for door in met if door.state == "locked"],
        bool(met_walls.size),
        any(door.kind == "window" for door in met),
    )
    return found if any(found) else None


def impassable_on(map_id: str, world: World) -> list[Zone]:
    zones = (zone for zone in world.zones.values() if zone.kind == "wall" and zone.map == map_id)
    return [zone for zone in zones if zone.live(world.campaign.clock)]


def barriers_on(map_id: str, world: World) -> Array:
    """Returns the segments that stop a walker: the walls, the windows and the locked doors."""
    doors = world.doors.get(map_id, ())
    barred = [door.ends for door in doors if door.state in ("locked", "window")]
    return np.concatenate([world.walls.get(map_id, NO_WALLS).array, array_of(barred)])


def camps_in(walk: Walk, world: World, rules: Ruleset) -> set[str]:
    """Returns the names of the areas and sources that would reach the walkers on some night."""
    here = [zone for zone in world.zones.values() if zone.drawn and zone.map == walk.map]
    motion = Motion(walk.track)
    walls = world.opaque_walls(walk.map)
    names = set()
    for night in range(nights_of(walk)):
        dusk = walk.started + night * DAY + (walk.hours or 0) * HOUR
        dawn = walk.started + (night + 1) * DAY
        camp = motion.at(dawn - walk.started)
        about = [zone for zone in here if holds(zone, camp)]
        changes = {time for zone in about for time in change_times(zone)}
        storms = (zone for zone in about if zone.is_storm)
        changes |= {first for storm in storms for first, _ in times_over(storm, camp)}
        for time in (dusk, *(time for time in changes if dusk < time < dawn)):
            parts = [part for part in all_parts_at(about, rules, time) if holds(part, camp)]
            shelters = [part for part in parts if part.kind == "shelter"]
            for zone in parts:
                if not zone.level or any(is_sheltered_from(one, zone) for one in shelters):
                    continue
                if not (zone.is_shaded and zone.centre and walls.hides(zone.centre, camp)):
                    names.add(zone.name)
    return names


def can_reach(world: World, start: Spot | None, goal: Spot, feet: float) -> bool:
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
