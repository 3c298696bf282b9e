"""Finds when something that moves is inside a shape, without stepping through rounds."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.space.maps import Point, Track, Zone

Array = NDArray[np.float64]
Span = tuple[float, float]
"""A span is a stretch of time with both its ends. It may never end."""
Leg = tuple[float, Point, float, Point]
HAIR = 1e-7
"""Rounding error must not move an edge across the start of a round."""
ALWAYS: Span = (-math.inf, math.inf)


class Motion:
    """A motion follows a track, and then stands still at its end for ever."""

    def __init__(self, track: Track, offset: float = 0) -> None:
        self.times = [time + offset for time, _, _ in track]
        self.points = [(x, y) for _, x, y in track]

    def at(self, time: float) -> Point:
        index = bisect_right(self.times, time)
        if not 0 < index < len(self.times):
            return self.points[max(0, index - 1)]
        (x, y), (to_x, to_y) = self.points[index - 1 : index + 1]
        share = (time - self.times[index - 1]) / (self.times[index] - self.times[index - 1])
        return x + (to_x - x) * share, y + (to_y - y) * share

    def legs(self, during: Span) -> list[Leg]:
        """Returns each leg that has a part in that time, whole."""
        stops = _stops_around(self.times, during)
        pairs = pairwise(zip(self.times[stops], self.points[stops], strict=True))
        return [(start, a, end, b) for (start, a), (end, b) in pairs]

    def legs_and_stay(self, during: Span) -> list[Leg]:
        """Returns those legs, and the endless stay after the last if it begins in that time."""
        stay = self.times[-1], self.points[-1], math.inf, self.points[-1]
        return self.legs(during) + ([stay] if self.times[-1] <= during[1] else [])

    def halts(self, during: Span) -> list[Span]:
        """Returns each run of whole rounds in which it stands still, as its first round and the
        first after it. Outside `during` it may be incomplete."""
        still = [(start, end) for start, a, end, b in self.legs(during) if a == b]
        spans = merged([*still, (self.times[-1], math.inf)])
        rounds = ((math.ceil(start - HAIR), _round_after(end) - 1) for start, end in spans)
        return [(first, after) for first, after in rounds if first < after]

    def box(self, during: Span, margin: float) -> tuple[float, float, float, float]:
        """Returns the left, top, right and bottom of the ground that it covers in that time."""
        between = slice(bisect_left(self.times, during[0]), bisect_right(self.times, during[1]))
        xs, ys = zip(*map(self.at, during), *self.points[between], strict=True)
        return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


def _stops_around(times: list[float], during: Span) -> slice:
    """Returns the slice from the last time before the span to the first one after it."""
    return slice(max(0, bisect_left(times, during[0]) - 1), bisect_right(times, during[1]) + 1)


def holds(zone: Zone, point: Point) -> bool:
    left, top, right, bottom = zone.box
    if not (left - HAIR <= point[0] <= right + HAIR and top - HAIR <= point[1] <= bottom + HAIR):
        return False
    if zone.centre:
        return math.dist(zone.centre, point) <= zone.radius + HAIR
    return bool(shapely.intersects_xy(zone.outline, *point))


def is_sheltered_from(shelter: Zone, zone: Zone) -> bool:
    """Returns whether the zone comes from outside. A shelter is no help against what is in it."""
    if zone.kind == "source" and zone.centre:
        return not holds(shelter, zone.centre)
    return not shelter.outline.covers(zone.outline)


def spans_in(motion: Motion, zones: Sequence[Zone], during: Span = ALWAYS) -> dict[str, list[Span]]:
    """Returns when the motion is in each zone, by id. Outside `during` it may be incomplete."""
    left, top, right, bottom = motion.box(during, margin=10 * HAIR)
    near = [
        zone
        for zone in zones
        if (box := zone.box)[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]
    ]
    found: dict[str, list[Span]] = defaultdict(list)
    if near and (legs := motion.legs(during)):
        # Leg by leg, since shapely merges a line that doubles back.
        tree = shapely.STRtree(shapely.linestrings([(a, b) for _, a, _, b in legs]))
        circles = _circle_crossings(legs, tree, [zone for zone in near if zone.centre])
        polygons = _polygon_crossings(legs, tree, [zone for zone in near if not zone.centre])
        for zone, span in chain(circles, polygons):
            found[zone.id].append(span)
    if motion.times[-1] <= during[1]:
        for zone in near:
            if holds(zone, motion.points[-1]):
                found[zone.id].append((motion.times[-1], math.inf))
    return {key: merged(spans) for key, spans in found.items()}


def _outlines(zones: Iterable[Zone]) -> NDArray[np.object_]:
    return np.array([zone.outline for zone in zones], dtype=object)


def lines_from(start: Point | Array, ends: Array) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(np.stack(np.broadcast_arrays(start, ends), axis=1)))


def cross(a: Array, b: Array) -> Array:
    return np.asarray(a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0])


def _circle_crossings(
    legs: list[Leg], tree: shapely.STRtree, zones: list[Zone]
) -> Iterator[tuple[Zone, Span]]:
    for zone_index, leg_index in tree.query(_outlines(zones)).T.tolist():
        zone = zones[zone_index]
        start, a, end, b = legs[leg_index]
        assert zone.centre
        leg = start, _minus(a, zone.centre), end, _minus(b, zone.centre)
        yield from ((zone, span) for span in _near_origin(leg, zone.radius))


def _polygon_crossings(
    legs: list[Leg], tree: shapely.STRtree, zones: list[Zone]
) -> Iterator[tuple[Zone, Span]]:
    # Asking whether a leg meets an outline costs a tenth as much as cutting it.
    meetings = tree.query(_outlines(zones), predicate="intersects")
    cuts = []
    for zone_index, leg_index in meetings.T.tolist():
        start, a, end, b = legs[leg_index]
        if a == b:
            yield zones[zone_index], (start, end)
        else:
            cuts.append((zones[zone_index], leg_index))
    if not cuts:
        return
    lines = tree.geometries[[leg_index for _, leg_index in cuts]]
    inside = shapely.intersection([zone.outline for zone, _ in cuts], lines)
    parts, cut_of = shapely.get_parts(inside, return_index=True)
    points, part_of = shapely.get_coordinates(parts, return_index=True)
    ends = defaultdict(list)
    for point, part in zip(points.tolist(), part_of.tolist(), strict=True):
        ends[part].append(point)
    for part, found in ends.items():
        zone, leg_index = cuts[cut_of[part]]
        start, a, end, b = legs[leg_index]
        times = [start + (end - start) * math.dist(a, point) / math.dist(a, b) for point in found]
        yield zone, (min(times), max(times))


def spans_near(one: Motion, other: Motion, radius: float, during: Span = ALWAYS) -> list[Span]:
    """Returns when the two are within `radius`. Outside `during` it may be incomplete."""
    times = sorted({time for m in (one, other) for time in m.times[_stops_around(m.times, during)]})
    times = times[_stops_around(times, during)]
    apart = Motion(tuple((time, *_minus(one.at(time), other.at(time))) for time in times))
    return merged(span for leg in apart.legs_and_stay(during) for span in _near_origin(leg, radius))


def _near_origin(leg: Leg, radius: float) -> list[Span]:
    start, (x, y), end, (to_x, to_y) = leg
    length = math.hypot(to_x - x, to_y - y)
    if length < HAIR:
        return [(start, end)] if math.hypot(x, y) <= radius + HAIR else []
    east = (to_x - x) / length
    south = (to_y - y) / length
    closest = -(x * east + y * south)
    gap = abs(x * south - y * east)
    if gap > radius + HAIR:
        return []
    half = math.sqrt(max(0.0, radius**2 - gap**2))
    enters = max(0.0, closest - half)
    leaves = min(length, closest + half)
    pace = (end - start) / length
    return [(start + enters * pace, start + leaves * pace)] if enters <= leaves + HAIR else []


def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def merged(spans: Iterable[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + HAIR:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def without(spans: list[Span], holes: list[Span]) -> list[Span]:
    """Returns the spans with the holes cut out. A hole takes its own ends with it."""
    for opens, closes in holes:
        parts = (
            part
            for start, end in spans
            for part in ((start, min(end, opens - 3 * HAIR)), (max(start, closes + 3 * HAIR), end))
        )
        spans = [(start, end) for start, end in parts if start <= end and start != math.inf]
    return spans


def overlaps(spans: Iterable[Span], window: Span) -> list[Span]:
    """Returns the parts of the spans that lie in the window and have some length."""
    cut = ((max(start, window[0]), min(end, window[1])) for start, end in spans)
    return [(start, end) for start, end in cut if start < end]


def rounds_touching(span: Span) -> Span:
    """Returns the first round that any part of the span falls in, and the first after it."""
    return math.ceil(span[0] - 1 - HAIR), _round_after(span[1])


def rounds_starting_in(span: Span) -> Span:
    return math.ceil(span[0] - HAIR), _round_after(span[1])


def _round_after(time: float) -> float:
    return time if time == math.inf else math.floor(time + HAIR) + 1
