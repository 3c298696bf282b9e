"""Finds room for a pack of creatures round a spot."""

import math
from collections.abc import Iterator
from itertools import chain, islice, product, repeat

import numpy as np
import shapely

from rules.engine.state import World
from rules.space.geometry import holds, lines_from
from rules.space.maps import Map, Point, Spot
from rules.space.obstacles import impassable_on
from rules.space.shadows import clear_of
from rules.space.walls import NO_WALLS, array_of, lines_of

WIDEST_SQUARE = 30
ELBOW_ROOM = 5
"""On a map with wider squares, such as an overland one, they stand this many feet apart."""
FEW_SQUARES = 20
"""On a map with more across, a token is wider than a square, so they leave one between them."""
_STEPS = range(-6, 7)
_NEAREST_FIRST = sorted(product(_STEPS, _STEPS), key=lambda step: (math.hypot(*step), step[::-1]))


def room_round(world: World, centre: Spot, count: int, reach: float = math.inf) -> list[Spot]:
    """Returns the nearest free spots that can be reached in a straight line.
    In a tight room they stand closer, and only those for whom there is no room share the centre."""
    free = (Spot(centre.map, point) for point in _free_points(world, centre, reach))
    return list(islice(chain(free, repeat(centre)), count))


def _free_points(world: World, centre: Spot, reach: float) -> Iterator[Point]:
    game_map = world.maps[centre.map]
    spots = (one.position(world.campaign.clock) for one in world.with_offstage if one.is_on_map)
    taken = [centre.at, *(spot.at for spot in spots if spot and spot.map == centre.map)]
    gaps = _gaps(game_map)
    # A place's pin is drawn above its point, and would hide a token there.
    pins = (place.at for place in world.places_on(centre.map))
    taken += [(x, y - height) for x, y in pins for height in (0, gaps[0])]
    solids = _solids(world, centre)
    x, y = centre.at
    for gap in gaps:
        points = [(x + across * gap, y + down * gap) for across, down in _NEAREST_FIRST[1:]]
        blocked = set(solids.query(lines_from(centre.at, np.array(points)), "intersects")[0])
        for index, point in enumerate(points):
            is_near = math.dist(point, centre.at) <= reach
            is_open = is_near and index not in blocked and game_map.holds(point)
            if is_open and all(math.dist(point, other) > gap / 2 for other in taken):
                taken.append(point)
                yield point


def _gaps(game_map: Map) -> list[float]:
    """Returns how far apart they stand, and then how close if room runs out."""
    square = game_map.grid if game_map.grid <= WIDEST_SQUARE else ELBOW_ROOM
    gaps = [square, square / 2, square / 4]
    has_small_squares = square == game_map.grid and game_map.width > FEW_SQUARES * square
    return [2 * square, *gaps] if has_small_squares else gaps


def _solids(world: World, centre: Spot) -> shapely.STRtree:
    """Returns what blocks the way. Even an open door counts, so that a pack keeps to one room."""
    doors = array_of([door.ends for door in world.doors.get(centre.map, ())])
    segments = np.concatenate([world.walls.get(centre.map, NO_WALLS).array, doors])
    ground = [z.outline for z in impassable_on(centre.map, world) if not holds(z, centre.at)]
    return shapely.STRtree([*lines_of(clear_of(segments, centre.at)), *ground])
