"""Lays out land on which the straight way leads through a pass, and any other is far longer.

It knows nothing of radiation or of places, so its picture can give nothing away. Lengths are in
heights of the map, and y runs down.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import Literal, NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon

from campaigns.wasteland.shapes import largest, limb, oval, rough, solid, step, winding
from campaigns.wasteland.tables import Namer
from rules.space.hexes import centre_of
from rules.space.maps import Map, Point

WIDTH = 1.5
HEXES_DOWN = 16
FRAME = shapely.box(0, 0, WIDTH, 1)
GRID = Map("", "", WIDTH, 1, 1 / HEXES_DOWN, hexes="flat")
_INLAND = FRAME.buffer(-0.045)
_TITLE_BOXES = [shapely.box(x, y, x + 0.4, y + 0.19) for x in (0, 1.1) for y in (0, 0.81)]
_LEAST_DETOUR = 1.66
"""The way round a barrier is at least so many times as long as the straight way."""
_TRIES = 60

GroundKind = Literal["city", "plant", "lake", "ridge", "marsh", "wood", "dunes", "crater"]
Kinds = tuple[GroundKind, ...]
IMPASSABLE: Kinds = ("lake", "ridge")
SLOW: Kinds = ("marsh", "wood", "dunes")
_RUINS: Kinds = ("city", "city", "city", "plant", "plant")


class Size(NamedTuple):
    name: str
    hex_miles: int
    half_pass: float

    @property
    def miles_down(self) -> int:
        return self.hex_miles * HEXES_DOWN


SIZES = {
    size.name: size
    for size in (Size("valley", 1, 0.14), Size("region", 3, 0.12), Size("province", 6, 0.105))
}


class Ground(NamedTuple):
    kind: GroundKind
    name: str
    outline: Polygon


class Road(NamedTuple):
    name: str
    line: LineString


@dataclass(frozen=True)
class Land:
    seed: str
    size: Size
    name: str
    start: Point
    goal: Point
    ruin: Ground
    """This is the dead city or the wrecked plant, which fills the pass."""
    blast: Ground
    """This crater is in the ruin, beside the straight way."""
    grounds: tuple[Ground, ...]
    highway: Road
    """It runs from edge to edge, by the start, the ruin and the goal."""
    trail: Road
    """It runs from the start to the goal, round a barrier."""
    title_box: Polygon
    """The picture's title covers this corner."""
    pass_centre: Point
    streams: tuple[LineString, ...] = ()
    """They hinder nobody, and each runs from its spring to a lake, an earlier stream or an edge."""

    @property
    def heading(self) -> float:
        return math.atan2(self.goal[1] - self.start[1], self.goal[0] - self.start[0])

    def ground_of(self, *kinds: GroundKind) -> shapely.Geometry:
        return shapely.union_all([one.outline for one in self.grounds if one.kind in kinds])


def lands(seed: str, size: Size) -> Iterator[Land]:
    """Yields the seed's lands, always in the same order and without end."""
    for number in count():
        own_seed = f"{seed}/{size.name}/{number}"
        chance = Random(own_seed)
        # They are chosen once, so that the layouts that fit most easily do not take over.
        heading = chance.uniform(0, math.tau)
        kinds = chance.choice([IMPASSABLE, IMPASSABLE[::-1]] * 3 + [("ridge",) * 2, ("lake",) * 2])
        namer = Namer(chance)
        layouts = (_laid_out(own_seed, size, heading, kinds, chance, namer) for _ in range(_TRIES))
        if land := next(filter(None, layouts), None):
            yield _with_streams(_with_scenery(land, chance, namer), chance)


def _laid_out(
    seed: str, size: Size, heading: float, kinds: Kinds, chance: Random, namer: Namer
) -> Land | None:
    """Returns the pass, its barriers and its roads, or None if they did not fit the map."""
    side = heading + chance.choice((-1, 1)) * math.pi / 2
    middle = step((chance.uniform(0.58, 0.92), 0.5), side, -chance.uniform(0.08, 0.26))
    reach = chance.uniform(0.3, 0.44)
    start = centre_of(GRID, step(middle, heading, -reach))
    goal = centre_of(GRID, step(middle, heading, reach))
    way = LineString([start, goal])
    if not _INLAND.contains(way.buffer(0.04)):
        return None
    across = math.atan2(goal[1] - start[1], goal[0] - start[0]) + math.pi / 2
    side = across if math.cos(across - side) > 0 else across + math.pi
    centre = way.interpolate(chance.uniform(0.44, 0.56), normalized=True).coords[0]
    behind = step(start, heading + math.pi + chance.uniform(-0.5, 0.5), WIDTH)
    beyond = step(goal, heading + chance.uniform(-0.5, 0.5), WIDTH)
    bays = rough(LineString([behind, start, goal, beyond]).buffer(0.11), chance, 0.04, 0.5)
    lowland = (bays - shapely.Point(centre).buffer(0.2)) | way.buffer(size.half_pass)
    near = _barrier(kinds[0], step(centre, side, size.half_pass), side, lowland, chance)
    around = _way_round(way, near.buffer(0.04, 3))
    if _way_round(way, near).length < _LEAST_DETOUR * way.length or not _INLAND.contains(around):
        return None
    far = _sealing(kinds[1], step(centre, side, -size.half_pass), side + math.pi, lowland, chance)
    barriers = shapely.union(near, far)
    feet = [step(centre, side, share * size.half_pass) for share in (-1.2, 1.2)]
    if not barriers.contains(shapely.MultiPoint(feet)) or not far.intersects(FRAME.exterior):
        return None
    sprawl = oval(centre, heading, size.half_pass * chance.uniform(1.25, 1.6), size.half_pass * 1.3)
    ruin = rough(sprawl, chance, 0.013, 0.3)
    ends = shapely.MultiPoint([start, goal])
    highway = winding([behind, start, goal, beyond], [ends, ruin], chance, 0.028)
    held = [ends, near, ruin, FRAME.exterior]
    sweep = winding(around.coords, held, chance, 0.03)
    trail = winding(sweep.coords, held, chance, 0.011).simplify(0.0004)
    free = [box for box in _TITLE_BOXES if box.distance(trail.convex_hull | ruin) > 0.02]
    if not free or (highway | trail).distance(barriers) < 0.014 or trail.distance(ruin) < 0.05:
        return None
    if not trail.is_simple or (trail - ends.buffer(0.04)).distance(highway) < 0.012:
        return None
    ruin_kind = chance.choice(_RUINS)
    blast = step(centre, side + chance.choice((-0.4, 0, 0.4, 2.7, 3.1, 3.5)), size.half_pass / 2)
    return Land(
        seed,
        size,
        namer.name(size.name),
        start,
        goal,
        Ground(ruin_kind, namer.name(ruin_kind), solid(ruin - barriers)),
        Ground("crater", namer.name("crater"), shapely.Point(blast).buffer(size.half_pass * 0.22)),
        (Ground(kinds[0], namer.name(kinds[0]), near), Ground(kinds[1], namer.name(kinds[1]), far)),
        Road(namer.name("highway"), highway),
        Road(namer.name("trail"), trail),
        max(free, key=lambda box: box.distance(highway | far)),
        centre,
    )


def _barrier(kind: str, foot: Point, heading: float, lowland: Polygon, chance: Random) -> Polygon:
    """Returns the lake or ridge that the trail goes round, which forks into arms."""
    girth = chance.uniform(0.06, 0.1) if kind == "lake" else chance.uniform(0.05, 0.075)
    heel = step(foot, heading, girth * 0.8)
    fork = step(heel, heading + chance.uniform(-0.6, 0.6), chance.uniform(0.01, 0.15))
    parts = [LineString([heel, fork]).buffer(girth, 4)]
    for turn in chance.choice([(-0.7, 0.7), (-1.2, 1.2), (-1.3, 0.3), (-0.3, 1.3), (-1, 0, 1)]):
        length = chance.uniform(0.18, 0.36)
        parts.append(limb(fork, heading + turn, length, (girth, girth * 0.4), chance))
    return _weathered(shapely.union_all(parts) - lowland, chance)


def _sealing(kind: str, foot: Point, heading: float, lowland: Polygon, chance: Random) -> Polygon:
    """Returns the lake or ridge that runs off the map, and may spread into a coast or a range."""
    spread = chance.uniform(0.06, 0.36 if kind == "lake" else 0.11)
    turns = chance.choice([(0,), (-0.5,), (0.5,), (-0.9, 0.6), (-0.6, 0.9)])
    heel = step(foot, heading, 0.045)
    arms = [limb(heel, heading + turn, 0.8, (0.06, spread), chance) for turn in turns]
    mass = rough(largest(shapely.union_all(arms) & FRAME.buffer(0.1)), chance, 0.03, 0.45)
    return _weathered((mass | shapely.Point(heel).buffer(0.06)) - lowland, chance)


def _weathered(shape: shapely.Geometry, chance: Random) -> Polygon:
    """Roughens it and cuts it to the map. Land that it would cut off becomes part of it."""
    worn = largest(shape.buffer(0.01, 3).buffer(-0.022, 3).buffer(0.012, 3))
    return solid(FRAME - largest(FRAME - rough(worn, chance, 0.008, 0.15)))


def _way_round(way: LineString, obstacle: Polygon) -> LineString:
    """Returns the shortest way past the far side of it, or none if it curls behind an end."""
    start, goal = way.coords
    rim = list(shapely.union(way, obstacle).convex_hull.exterior.coords)[:-1]
    if start not in rim or goal not in rim:
        return LineString()
    rim = rim[rim.index(start) :] + rim[: rim.index(start)]
    return LineString([start, *rim[:0:-1]] if rim[1] == goal else rim)


def _with_scenery(land: Land, chance: Random, namer: Namer) -> Land:
    """Fits small barriers, slow ground and craters into the room that the roads leave."""
    common, rare = chance.sample(SLOW, 2)
    kinds: list[GroundKind] = [common, chance.choice(IMPASSABLE), rare, common]
    kinds += [chance.choice(IMPASSABLE), rare, common][: land.size.hex_miles // 2]
    kinds += ["crater"] * chance.randint(3, 5)
    grounds = list(land.grounds)
    roads = (land.highway.line, land.trail.line, LineString([land.start, land.goal]))
    kept_clear = [*roads, land.title_box, land.ruin.outline, land.ground_of(*IMPASSABLE)]
    room = FRAME.buffer(0.1) - shapely.union_all(kept_clear).simplify(0.003).buffer(0.028, 3)
    for kind in kinds:
        outlines = (_patch(kind, land.size, room, chance) for _ in range(_TRIES))
        if outline := next(filter(None, outlines), None):
            grounds.append(Ground(kind, namer.name(kind), outline))
            room -= outline.buffer(0.028, 3)
    return replace(land, grounds=tuple(grounds))


def _patch(kind: GroundKind, size: Size, room: Polygon, chance: Random) -> Polygon | None:
    centre = chance.uniform(0.06, WIDTH - 0.06), chance.uniform(0.06, 0.94)
    heading = chance.uniform(0, math.tau)
    disc = shapely.Point(centre).buffer(size.half_pass * chance.uniform(0.12, 0.22))
    if not room.contains(disc.buffer(0.02)):
        return None
    if kind == "crater":
        return disc
    length = size.half_pass * chance.uniform(1.3, 2.3)
    if kind in SLOW:
        shape = rough(oval(centre, heading, length, length * 0.6), chance, 0.035, 0.5)
    else:
        shape = limb(centre, heading, length, (length / 5, 0.02), chance)
    fitted = largest((shape & room).buffer(-0.02, 3)).buffer(0.02, 3)
    if (fitted & FRAME).area < 0.6 * shape.area:
        return None
    outline = _weathered(fitted, chance)
    return outline if room.buffer(0.016, 2).contains(outline) else None


def _with_streams(land: Land, chance: Random) -> Land:
    """Adds the long ones first, so that the short ones join them."""
    streams: list[LineString] = []
    ends = shapely.MultiPoint([land.start, land.goal]).buffer(0.03)
    dry = shapely.union_all([ends, land.ruin.outline, land.ground_of("ridge", "crater", "dunes")])
    # A stream may cross a road or the map's edge, but not follow it.
    lines = shapely.union_all([land.highway.line, land.trail.line, FRAME.buffer(-0.02).exterior])
    margins = lines.simplify(0.003).buffer(0.024, 2)
    waters = land.ground_of("lake").buffer(-0.004, 1)
    for least in np.linspace(0.5, 0.1, 2 * _TRIES):
        spring = shapely.Point(chance.uniform(-0.1, WIDTH + 0.1), chance.uniform(-0.1, 1.1))
        outlet = waters if waters and chance.random() < 0.7 else FRAME.buffer(0.02).exterior
        mouth = shapely.shortest_line(spring, outlet).coords[1]
        straight = LineString([spring, mouth])
        if (straight & _INLAND).length < least or straight.intersects(dry) or len(streams) > 5:
            continue
        course = winding(straight.coords, [shapely.Point(mouth), dry], chance, 0.03)
        course = winding(course.coords, [shapely.Point(mouth)], chance, 0.007)
        is_apart = not waters.dwithin(course - shapely.Point(mouth).buffer(0.09), 0.05)
        if is_apart and course.distance(dry) > 0.012 and (course & margins).length < 0.13:
            streams.append(course)
            waters |= course.buffer(0.0005, 1)
    return replace(land, streams=tuple(streams))
