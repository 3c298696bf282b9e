"""Works out the shadows that walls and shut doors cast.

Seen from a source, a wall's shadow is where three half-planes meet: two are bounded by the rays
through its ends, and the third by the wall. So a straight walk is in it for one span of time.
A wall that the source lies on casts none.
"""

import math
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
import shapely

from rules.space.geometry import Array, Leg, Motion, Span, cross, merged
from rules.space.maps import Point, Zone
from rules.space.walls import Doors, Walls, array_of, lines_of

# A line within this many feet of a wall touches it.
TOUCH = 1e-9
_NEAREST_FIRST = 48


# This holds the cache under 10 MB.
_MOST_SEGMENTS_KEPT = 500


class OpaqueWalls:
    """Holds all that casts a shadow on one map: its walls and its shut doors."""

    def __init__(self, walls: Walls, doors: Doors) -> None:
        shut = array_of([door.ends for door in doors if door.state in ("closed", "locked")])
        self.segments = np.concatenate([walls.array, shut])
        self._shadows: dict[tuple[Point, float], Array] = {}

    def __bool__(self) -> bool:
        return bool(len(self.segments))

    @cached_property
    def _boxes(self) -> tuple[Array, Array]:
        starts, ends = self.segments.transpose(1, 2, 0)
        return np.minimum(starts, ends) - TOUCH, np.maximum(starts, ends) + TOUCH

    def near(self, *points: Point, margin: float = 0) -> Array:
        """Returns the segments that may meet the box round these points."""
        (lefts, tops), (rights, bottoms) = self._boxes
        xs, ys = zip(*points, strict=True)
        across = (lefts <= max(xs) + margin) & (rights >= min(xs) - margin)
        down = (tops <= max(ys) + margin) & (bottoms >= min(ys) - margin)
        return np.asarray(self.segments[across & down])

    def hides(self, source: Point, point: Point) -> bool:
        segments = self.near(source, point)
        if not len(segments):
            return False
        return bool((_depths(_shadows(segments, source), source, point) >= 0).all(axis=1).any())

    def spans_hidden(self, source: Point, radius: float, motion: Motion, lit: Span) -> list[Span]:
        """Returns when the motion is in shadow, during a span in which it is within the radius."""
        if (source, radius) not in self._shadows:
            self._shadows[source, radius] = _shadows(self.near(source, margin=radius), source)
        shadows = self._shadows[source, radius]
        legs = motion.legs_and_stay(lit)
        return merged(span for leg in legs for span in _spans_in(shadows, source, leg))

    def rounds_seen(self, source: Motion, motion: Motion, rounds: Span) -> Iterator[Span]:
        """Yields the rounds at whose start nothing stands between two that may both move."""
        first, after = rounds
        turns = {time for one in (source, motion) for time in one.times if first < time < after}
        moments = {first}
        for start, end in pairwise(sorted({first, *turns, *([after] if after < math.inf else [])})):
            for time in (end, *self._crossings(source, motion, start, end)):
                moments |= {math.floor(time), math.floor(time) + 1, math.floor(time) + 2}
        starts = sorted(moment for moment in moments if first <= moment < after)
        for start, end in pairwise([*starts, after]):
            if not self.hides(source.at(start), motion.at(start)):
                yield start, end

    def _crossings(self, source: Motion, motion: Motion, start: float, end: float) -> list[float]:
        """Returns every time at which a wall may come between two who go straight, or cease to: one
        crosses its line, or the line between them sweeps over one of its ends, or one walks along
        its line and comes to an end."""
        points = [one.at(time) for one in (source, motion) for time in (start, end)]
        walls = self.near(*points)
        a, to_a, b, to_b = np.array(points)
        step_a = to_a - a
        step_b = to_b - b
        along = walls[:, 1] - walls[:, 0]
        corners = walls.reshape(-1, 2) - a
        gap = b - a
        widening = step_b - step_a
        square = cross(widening, -step_a)
        linear = cross(widening, corners) - cross(gap, step_a)
        constant = cross(gap, corners)
        with np.errstate(divide="ignore", invalid="ignore"):
            # This form of the quadratic formula holds when the square's term is 0.
            root = np.sqrt(np.maximum(0, linear**2 - 4 * square * constant))
            half = -(linear + np.copysign(root, linear)) / 2
            shares = [half / square, constant / half]
            for point, step in ((a, step_a), (b, step_b)):
                shares.append(cross(along, walls[:, 0] - point) / cross(along, step))
                ends = walls.reshape(-1, 2) - point
                in_line = np.abs(cross(ends, _unit(step))) <= TOUCH
                shares.append(ends[in_line] @ step / (step @ step))
        found = np.concatenate(shares)
        return list(start + found[(found >= 0) & (found <= 1)] * (end - start))


def lit_shape(segments: Array, source: Point, radius: float) -> shapely.Geometry:
    """Returns the part of a circle that these segments leave lit. Exposure never relies on it."""
    lit: shapely.Geometry = shapely.Point(source).buffer(radius * 1.002, quad_segs=16)
    segments = clear_of(segments, source)
    lines = lines_of(segments)
    distances = shapely.distance(lines, shapely.Point(source))
    far = 3 * np.hypot(*(segments - source).T).max(initial=radius)
    left = np.argsort(distances)
    # Indoors the nearest walls hide most of the rest, whose shadows are then never worked out.
    while len(left := left[shapely.intersects(lit, lines[left])]):
        shadows = _shadow_shapes(segments[left[:_NEAREST_FIRST]], source, far)
        lit = lit - shapely.union_all(shadows)
        left = left[_NEAREST_FIRST:]
        shapely.prepare(lit)
    # Rounding can leave slivers along a shadow's edge, cut off from the source.
    return min(shapely.get_parts(lit), key=shapely.Point(source).distance, default=lit)


def clear_of(segments: Array, point: Point) -> Array:
    """Returns the segments that the point does not lie on."""
    a, b = (segments[:, end] - point for end in (0, 1))
    slack = TOUCH * np.hypot(*(a - b).T)
    is_in_line = np.abs(cross(a, b)) <= slack
    is_between = (a * b).sum(axis=1) <= slack
    return np.asarray(segments[~(is_in_line & is_between)])


def _shadow_shapes(segments: Array, source: Point, far: float) -> list[shapely.Polygon]:
    rays = _unit(segments - source)
    has_width = np.abs(cross(rays[:, 0], rays[:, 1])) > TOUCH
    rays = rays[has_width]
    outer = np.stack([rays[:, 1], _unit(rays.sum(axis=1)), rays[:, 0]], axis=1)
    return list(
        np.asarray(shapely.polygons(np.hstack([segments[has_width], source + far * outer])))
    )


def _shadows(segments: Array, source: Point) -> Array:
    """Returns three rows of (x, y, constant) for each segment. With the source as the origin, a
    point is in the shadow if it makes all three sums at least 0."""
    segments = clear_of(segments, source)
    a, b = (segments[:, end] - source for end in (0, 1))
    is_backwards = (cross(a, b) < 0)[:, None]
    a, b = np.where(is_backwards, (b, a), (a, b))
    away = _unit(_turned(a - b))
    gap = (away * a).sum(axis=1)
    # A wall that is seen end on hides only the line behind its nearer end.
    is_end_on = gap <= TOUCH
    away[is_end_on] = _unit(a[is_end_on])
    gap[is_end_on] = np.minimum(np.hypot(*a.T), np.hypot(*b.T))[is_end_on]
    shadows = np.full((len(segments), 3, 3), TOUCH)
    shadows[:, :, :2] = np.stack([_unit(_turned(a)), -_unit(_turned(b)), away], axis=1)
    shadows[:, 2, 2] -= gap
    return shadows


def _depths(shadows: Array, source: Point, point: Point) -> Array:
    return np.asarray(shadows @ (point[0] - source[0], point[1] - source[1], 1))


def _spans_in(shadows: Array, source: Point, leg: Leg) -> list[Span]:
    start, a, end, b = leg
    before = _depths(shadows, source, a)
    after = _depths(shadows, source, b)
    is_met = (np.maximum(before, after) >= 0).all(axis=1)
    if a == b or not is_met.any():
        return [(start, end)] if is_met.any() else []
    before = before[is_met]
    after = after[is_met]
    with np.errstate(divide="ignore", invalid="ignore"):
        edges = start + (end - start) * before / (before - after)
    enters = np.where(before < 0, edges, start).max(axis=1).tolist()
    leaves = np.where(after < 0, edges, end).min(axis=1).tolist()
    return [span for span in zip(enters, leaves, strict=True) if span[0] <= span[1]]


def _turned(vectors: Array) -> Array:
    """Returns the vectors turned by a quarter, from x towards y."""
    return np.asarray(vectors[:, ::-1] * (-1, 1))


def _unit(vectors: Array) -> Array:
    lengths = np.hypot(vectors[..., :1], vectors[..., 1:])
    return np.asarray(vectors / np.where(lengths, lengths, 1))


def lit_by(zone: Zone, walls: OpaqueWalls) -> shapely.Geometry | None:
    """Returns the ground that a drawn source reaches, or None if that is its whole circle."""
    return seen_from(zone.centre, zone.radius, walls) if zone.is_shaded and zone.centre else None


def seen_from(centre: Point, radius: float, walls: OpaqueWalls) -> shapely.Geometry | None:
    """Returns the ground that is in sight within the radius, or None if no wall is near."""
    segments = walls.near(centre, margin=radius) if walls and radius else ()
    if not len(segments):
        return None
    work_out = _lit if len(segments) <= _MOST_SEGMENTS_KEPT else _lit.__wrapped__
    return work_out(np.asarray(segments).tobytes(), centre, radius)


@lru_cache(maxsize=256)
def _lit(segments: bytes, centre: Point, radius: float) -> shapely.Geometry:
    return lit_shape(np.frombuffer(segments).reshape(-1, 2, 2), centre, radius)
