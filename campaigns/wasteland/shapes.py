"""Makes outlines and lines that look as if nature had drawn them."""

import math
from collections.abc import Iterable
from random import Random

import numpy as np
import shapely
from shapely import LineString, Polygon, affinity

from rules.space.geometry import Array
from rules.space.maps import Point

_WAVES = 12
_FINEST = 0.0015
"""An outline keeps no detail finer than this, since each corner slows the route planner."""


def step(point: Point, heading: float, length: float) -> Point:
    """Returns the point that far away. The heading is in radians, clockwise from the east."""
    return point[0] + length * math.cos(heading), point[1] + length * math.sin(heading)


def warped(points: Array, chance: Random, strength: float, wavelength: float) -> Array:
    """Moves each point by about `strength`, and its neighbours alike."""
    moved = points.copy()
    for _ in range(_WAVES):
        share = chance.uniform(0.25, 1)
        crests = step((0, 0), chance.uniform(0, math.tau), math.tau / (wavelength * share))
        swing = step((0, 0), chance.uniform(0, math.tau), strength * share * 2 / math.sqrt(_WAVES))
        moved += np.outer(np.sin(points @ crests + chance.uniform(0, math.tau)), swing)
    return moved


def solid(shape: shapely.Geometry) -> Polygon:
    """Returns its largest piece, with no holes, as a zone needs."""
    largest = max(shapely.get_parts(shape), key=lambda part: part.area)
    return Polygon(largest.exterior).simplify(_FINEST)


def rough(shape: Polygon, chance: Random, strength: float, wavelength: float) -> Polygon:
    edge = shapely.get_coordinates(shape.exterior.segmentize(wavelength / 25))
    return solid(Polygon(warped(edge, chance, strength, wavelength)).buffer(0))


def oval(centre: Point, heading: float, along: float, across: float) -> Polygon:
    stretched = affinity.scale(shapely.Point(centre).buffer(1), along, across)
    return affinity.rotate(stretched, heading, use_radians=True)


def winding(stops: Iterable[Point], chance: Random, strength: float) -> LineString:
    """Returns a line that wanders from the first stop to the last, near those between."""
    straight = shapely.get_coordinates(LineString(stops).segmentize(0.005))
    window = np.hanning(17)
    padded = np.pad(straight, ((8, 8), (0, 0)), mode="reflect", reflect_type="odd")
    smooth = np.stack([np.convolve(row, window / window.sum(), "valid") for row in padded.T], 1)
    freedom = np.sqrt(np.abs(np.sin(np.linspace(0, math.pi, len(smooth)))))[:, None]
    return LineString(smooth + freedom * (warped(smooth, chance, strength, 0.4) - smooth))
