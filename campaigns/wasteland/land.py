"""Lays out land on which the straight way leads through a pass, and any other is far longer.

It knows nothing of radiation or of places, so its picture can give nothing away. Lengths are in
heights of the map, and y runs down.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, pairwise
from random import Random
from typing import Literal, NamedTuple

import shapely
from shapely import LineString, Polygon

from campaigns.wasteland.shapes import oval, rough, solid, step, winding
from campaigns.wasteland.tables import Namer
from rules.space.hexes import centre_of
from rules.space.maps import Map, Point

WIDTH = 1.5
HEXES_DOWN = 16
FRAME = shapely.box(0, 0, WIDTH, 1)
GRID = Map("", "", WIDTH, 1, 1 / HEXES_DOWN, hexes="flat")
_INLAND = FRAME.buffer(-0.075)
_TITLE_BOXES = [shapely.box(x, y, x + 0.4, y + 0.19) for x in (0, 1.1) for y in (0, 0.81)]
_DETOURS = (1.7, 2.05)
"""A barrier grows until the way round its spine is so many times as long as the straight way."""
_STRIDE = 0.03
_TRAIL_GAP = 0.04
_TRIES = 60

GroundKind = Literal["city", "plant", "lake", "ridge", "marsh", "wood", "dunes", "crater"]
IMPASSABLE: tuple[GroundKind, ...] = ("lake", "ridge")
SLOW: tuple[GroundKind, ...] = ("marsh", "wood", "dunes")
_RUINS: tuple[GroundKind, ...] = ("city", "city", "plant")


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
    """They hinder nobody, and each runs from an edge of the map to a lake or another edge."""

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
        namer = Namer(chance)
        # It is chosen once, so that the layouts that fit most easily do not take over.
        heading = chance.uniform(0, math.tau)
        layouts = (_laid_out(own_seed, size, heading, chance, namer) for _ in range(5 * _TRIES))
        if land := next(filter(None, layouts), None):
            yield _with_streams(_with_scenery(land, chance, namer), chance)


def _laid_out(seed: str, size: Size, heading: float, chance: Random, namer: Namer) -> Land | None:
    """Returns the pass, its barriers and its roads, or None if they did not fit the map."""
    start = centre_of(GRID, (chance.uniform(0, WIDTH), chance.uniform(0, 1)))
    goal = centre_of(GRID, step(start, heading, chance.uniform(0.62, 0.9)))
    way = LineString([start, goal])
    if not _INLAND.contains(way):
        return None
    heading = math.atan2(goal[1] - start[1], goal[0] - start[0])
    centre = step(start, heading, way.length * chance.uniform(0.45, 0.55))
    sides = (heading + math.pi / 2, heading - math.pi / 2)
    kinds = chance.choice([IMPASSABLE, IMPASSABLE[::-1]] * 2 + [("ridge",) * 2, ("lake",) * 2])
    outlines = [
        _barrier(kind, way, step(centre, side, size.half_pass), side, chance)
        for kind, side in zip(kinds, sides, strict=True)
    ]
    inland = [outline for outline in outlines if _INLAND.contains(outline)]
    trails = (_way_round(way, outline.buffer(_TRAIL_GAP)) for outline in inland)
    trail = min(filter(None, trails), key=lambda line: line.length, default=None)
    barriers = shapely.union_all(outlines)
    if not trail or barriers.distance(way) < 0.7 * size.half_pass:
        return None
    if any(one not in inland and FRAME.contains(one) for one in outlines):
        return None
    sprawl = oval(centre, heading, size.half_pass * chance.uniform(1.1, 1.45), size.half_pass * 1.3)
    ruin = rough(sprawl, chance, 0.01, 0.25)
    behind = step(start, heading + math.pi + chance.uniform(-0.5, 0.5), WIDTH)
    beyond = step(goal, heading + chance.uniform(-0.5, 0.5), WIDTH)
    legs = (winding(pair, chance, 0.008) for pair in pairwise([behind, start, goal, beyond]))
    highway = LineString([point for leg in legs for point in leg.coords])
    trail = winding(trail.coords, chance, 0.008)
    roads = shapely.union(highway, trail)
    taken = shapely.union_all([trail, way, *outlines, ruin]).buffer(0.02)
    free = [box for box in _TITLE_BOXES if not box.intersects(taken)]
    if not free or roads.distance(barriers) < 0.012 or trail.distance(ruin) < 0.05:
        return None
    grounds = (
        Ground(kind, namer.name(kind), solid(outline & FRAME))
        for kind, outline in zip(kinds, outlines, strict=True)
    )
    ruin_kind = chance.choice(_RUINS)
    blast = step(centre, chance.choice(sides) + chance.uniform(-0.4, 0.4), size.half_pass / 2)
    return Land(
        seed,
        size,
        namer.name(size.name),
        start,
        goal,
        Ground(ruin_kind, namer.name(ruin_kind), solid(ruin - barriers)),
        Ground("crater", namer.name("crater"), shapely.Point(blast).buffer(size.half_pass * 0.22)),
        tuple(grounds),
        Road(namer.name("highway"), highway),
        Road(namer.name("trail"), trail),
        max(free, key=highway.distance),
        centre,
    )


def _barrier(kind: str, way: LineString, foot: Point, heading: float, chance: Random) -> Polygon:
    """Grows a lake or a ridge from one side of the pass, until it is long enough or off the map."""
    start, goal = way.coords
    detour = chance.uniform(*_DETOURS) * way.length
    girth = chance.uniform(0.06, 0.1) if kind == "lake" else chance.uniform(0.04, 0.06)
    spine = [step(foot, heading, girth * 0.6)]
    heading += chance.uniform(-0.5, 0.5)
    bend = chance.uniform(-0.09, 0.09)
    while math.dist(start, spine[-1]) + math.dist(spine[-1], goal) < detour - 2 * girth:
        heading += bend
        bend = 0.9 * bend + chance.uniform(-0.04, 0.04)
        spine.append(step(spine[-1], heading, _STRIDE))
    # Nobody should squeeze by along the very edge, so one that comes near it runs off the map.
    is_sealed = not _INLAND.contains(shapely.MultiPoint(spine).buffer(girth))
    while is_sealed and FRAME.buffer(girth).intersects(shapely.Point(spine[-1])):
        spine.append(step(spine[-1], heading, _STRIDE))
    phase = chance.uniform(0, math.tau)
    discs = []
    for number, point in enumerate(spine):
        from_end = number if is_sealed else min(number, len(spine) - 1 - number)
        swell = 1 + 0.2 * math.sin(phase + number * 0.7) + is_sealed * number * girth * 0.6
        discs.append(shapely.Point(point).buffer(girth * swell * min(1, 0.6 + from_end / 8)))
    joined = solid(shapely.union_all(discs).buffer(0.03).buffer(-0.03))
    return rough(joined, chance, 0.009, 0.2)


def _way_round(way: LineString, obstacle: Polygon) -> LineString | None:
    """Returns the shortest way past the far side of it, unless it curls behind an end."""
    start, goal = way.coords
    rim = list(shapely.union(way, obstacle).convex_hull.exterior.coords)[:-1]
    if start not in rim or goal not in rim:
        return None
    rim = rim[rim.index(start) :] + rim[: rim.index(start)]
    return LineString([start, *rim[:0:-1]] if rim[1] == goal else rim)


def _with_scenery(land: Land, chance: Random, namer: Namer) -> Land:
    """Scatters slow ground, craters and a small barrier where they are in the way of no road."""
    kinds = [*chance.sample(SLOW, 2), *chance.choices(SLOW, k=2), chance.choice(IMPASSABLE)]
    grounds = list(land.grounds)
    roads = (land.highway.line, land.trail.line, LineString([land.start, land.goal]))
    kept_clear = [*roads, land.title_box, land.ruin.outline.buffer(0.04)]
    for kind in [*kinds, *["crater"] * chance.randint(3, 5)]:
        taken = shapely.union_all([*kept_clear, *(ground.outline for ground in grounds)])
        outlines = (_patch(kind, 1 - 0.6 * tried / _TRIES, chance) for tried in range(_TRIES))
        if outline := next((one for one in outlines if one.distance(taken) > 0.025), None):
            grounds.append(Ground(kind, namer.name(kind), solid(outline & FRAME)))
    return replace(land, grounds=tuple(grounds))


def _patch(kind: GroundKind, scale: float, chance: Random) -> Polygon:
    centre = chance.uniform(0.07, WIDTH - 0.07), chance.uniform(0.07, 0.93)
    if kind == "crater":
        return shapely.Point(centre).buffer(chance.uniform(0.014, 0.034))
    length = scale * (chance.uniform(0.14, 0.24) if kind in SLOW else chance.uniform(0.08, 0.14))
    shape = oval(centre, chance.uniform(0, math.pi), length, length * chance.uniform(0.45, 0.75))
    return rough(shape, chance, length / 10, 2 * length)


def _with_streams(land: Land, chance: Random) -> Land:
    """Adds one for each lake that some edge of the map can feed."""
    streams: list[LineString] = []
    ends = shapely.MultiPoint([land.start, land.goal]).buffer(0.03)
    dry = [ends, land.title_box, land.blast.outline, land.ground_of("ridge", "crater", "dunes")]
    for lake in (ground.outline for ground in land.grounds if ground.kind == "lake"):
        mouth = lake.point_on_surface().coords[0]
        avoided = shapely.union_all([*dry, *streams, land.ground_of("lake") - lake.buffer(0.001)])
        springs = (step(mouth, chance.uniform(0, math.tau), 2) for _ in range(_TRIES // 4))
        courses = (winding([spring, mouth], chance, 0.022) for spring in springs)
        fitting = (one for one in courses if one.distance(avoided) > 0.015)
        streams += [one for one in fitting if (one & FRAME - lake).length > 0.2][:1]
    return replace(land, streams=tuple(streams))
