"""Makes outlines and lines that look as if nature had drawn them."""

import math
from collections.abc import Iterable
from itertools import count
from random import Random

import numpy as np
import shapely
from shapely import Geometry, LineString, Polygon, affinity

from rules.space.geometry import Array
from rules.space.maps import Point

_WAVES = 16
_STRIDE = 0.045
_MOST_CORNERS = 110
"""Each corner of an outline slows the route planner."""


def step(point: Point, heading: float, length: float) -> Point:
    """Returns the point that far away. The heading is in radians, clockwise from the east."""
    return point[0] + length * math.cos(heading), point[1] + length * math.sin(heading)


def warped(points: Array, chance: Random, strength: float, wavelength: float) -> Array:
    """Moves each point by about `strength`, and its neighbours alike."""
    moved = points.copy()
    for _ in range(_WAVES):
        share = 0.14 ** chance.random()
        crests = step((0, 0), chance.uniform(0, math.tau), math.tau / (wavelength * share))
        swing = step(
            (0, 0), chance.uniform(0, math.tau), strength * share * 2.6 / math.sqrt(_WAVES)
        )
        moved += np.outer(np.sin(points @ crests + chance.uniform(0, math.tau)), swing)
    return moved


def largest(shape: Geometry) -> Polygon:
    return max(shapely.get_parts(shape), key=lambda part: part.area, default=Polygon())


def solid(shape: Geometry) -> Polygon:
    """Returns its largest piece, with no holes and few corners, as a zone needs."""
    piece = Polygon(largest(shape).exterior)
    simpler = (piece.simplify(0.0007 * 1.45**tried) for tried in count())
    return next(one for one in simpler if len(one.exterior.coords) <= _MOST_CORNERS)


def rough(shape: Polygon, chance: Random, strength: float, wavelength: float) -> Polygon:
    edge = shapely.get_coordinates(shape.exterior.segmentize(wavelength / 30))
    return solid(Polygon(warped(edge, chance, strength, wavelength)).buffer(0))


def oval(centre: Point, heading: float, along: float, across: float) -> Polygon:
    stretched = affinity.scale(shapely.Point(centre).buffer(1), along, across)
    return affinity.rotate(stretched, heading, use_radians=True)


def limb(root: Point, heading: float, length: float, girths: Point, chance: Random) -> Polygon:
    """Returns a bending, branching arm, whose girth goes from the first to the second."""
    bend = chance.uniform(-1, 1) * _STRIDE / max(length, 0.3)
    parts = [shapely.Point(root).buffer(girths[0], 4)]
    last = parts[0]
    for girth in np.linspace(*girths, round(length / _STRIDE)):
        heading += bend + chance.uniform(-0.2, 0.2)
        root = step(root, heading, _STRIDE)
        disc = shapely.Point(root).buffer(girth * chance.uniform(0.8, 1.2), 4)
        parts.append(shapely.multipolygons([last, disc]).convex_hull)
        last = disc
        if length > 0.17 and chance.random() < 0.45:
            turn = chance.choice((-1, 1)) * chance.uniform(0.7, 1.4)
            reach = min(0.17, girth + chance.uniform(0.02, 0.1))
            parts.append(limb(root, heading + turn, reach, (girth * 0.75, 0.014), chance))
    return largest(shapely.union_all(parts))


def smoothed(line: LineString, spacing: float) -> Array:
    """Returns its points, no further apart than the spacing, with each corner rounded."""
    points: Array = shapely.get_coordinates(line.segmentize(spacing))
    for _ in range(6):
        points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
    return points


def winding(
    stops: Iterable[Point], held: list[Geometry], chance: Random, sway: float
) -> LineString:
    """Returns a line that wanders past the stops, and wanders least where it is near `held`."""
    points = smoothed(LineString(stops), sway / 3)
    clearance = shapely.distance(shapely.points(points), shapely.GeometryCollection(held))
    freedom = np.tanh(clearance / (3 * sway))[:, None] ** 2
    return LineString(points + freedom * (warped(points, chance, sway, 22 * sway) - points))
