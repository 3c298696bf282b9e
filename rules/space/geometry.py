"""When something that moves is inside a shape. Nothing here steps through rounds."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import shapely

from rules.space.places import Point, Track, Zone

Span = tuple[float, float]
"""A stretch of time with both its ends. It may never end."""
Leg = tuple[float, Point, float, Point]
HAIR = 1e-7
"""Rounding error must not move an edge across the start of a round."""
ALWAYS: Span = (-math.inf, math.inf)


class Motion:
    """A track, and standing still at its end for ever after."""

    def __init__(self, track: Track, offset: float = 0) -> None:
        self.times = [time + offset for time, _, _ in track]
        self.points = [(x, y) for _, x, y in track]

    @classmethod
    def standing(cls, point: Point) -> "Motion":
        return cls(((0, *point),))

    def at(self, time: float) -> Point:
        index = bisect_right(self.times, time)
        if not 0 < index < len(self.times):
            return self.points[max(0, index - 1)]
        (x, y), (to_x, to_y) = self.points[index - 1 : index + 1]
        share = (time - self.times[index - 1]) / (self.times[index] - self.times[index - 1])
        return x + (to_x - x) * share, y + (to_y - y) * share

    def legs(self, during: Span = ALWAYS) -> list[Leg]:
        """Each leg that has a part in that time, whole."""
        stops = _stops_around(self.times, during)
        pairs = pairwise(zip(self.times[stops], self.points[stops], strict=True))
        return [(start, a, end, b) for (start, a), (end, b) in pairs]

    def halts(self, during: Span) -> list[Span]:
        """Returns each run of whole rounds in which it stands still, as its first round and the
        first after it. Outside `during` it may be incomplete."""
        still = [(start, end) for start, a, end, b in self.legs(during) if a == b]
        spans = merged([*still, (self.times[-1], math.inf)])
        rounds = ((math.ceil(start - HAIR), _round_after(end) - 1) for start, end in spans)
        return [(first, after) for first, after in rounds if first < after]

    def box(self, during: Span) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of the ground that it covers in that time."""
        between = slice(bisect_left(self.times, during[0]), bisect_right(self.times, during[1]))
        xs, ys = zip(*map(self.at, during), *self.points[between], strict=True)
        return min(xs), min(ys), max(xs), max(ys)


def _stops_around(times: list[float], during: Span) -> slice:
    """From the last time before the span to the first one after it."""
    return slice(max(0, bisect_left(times, during[0]) - 1), bisect_right(times, during[1]) + 1)


def holds(zone: Zone, point: Point) -> bool:
    left, top, right, bottom = zone.box
    if not (left - HAIR <= point[0] <= right + HAIR and top - HAIR <= point[1] <= bottom + HAIR):
        return False
    if zone.centre:
        return math.dist(zone.centre, point) <= zone.radius + HAIR
    return bool(shapely.intersects_xy(zone.outline, *point))


def is_sheltered_from(shelter: Zone, zone: Zone) -> bool:
    """A shelter is no help against what is in there with you."""
    if zone.kind == "source" and zone.centre:
        return not holds(shelter, zone.centre)
    return not shelter.outline.covers(zone.outline)


def spans_in(motion: Motion, zones: Sequence[Zone], during: Span = ALWAYS) -> dict[str, list[Span]]:
    """For each drawn zone that the motion touches, when. Outside `during` it may be incomplete."""
    near = _near_box(zones, *motion.box(during))
    found: dict[str, list[Span]] = defaultdict(list)
    if near and (legs := motion.legs(during)):
        for zone, span in _crossings(legs, near):
            found[zone.id].append(span)
    if motion.times[-1] <= during[1]:
        for zone in near:
            if holds(zone, motion.points[-1]):
                found[zone.id].append((motion.times[-1], math.inf))
    return {key: merged(spans) for key, spans in found.items()}


def _near_box(
    zones: Iterable[Zone], left: float, top: float, right: float, bottom: float
) -> list[Zone]:
    margin = 10 * HAIR
    left, top, right, bottom = left - margin, top - margin, right + margin, bottom + margin
    return [
        zone
        for zone in zones
        if (box := zone.box)[0] <= right and left <= box[2] and box[1] <= bottom and top <= box[3]
    ]


def _crossings(legs: list[Leg], zones: Sequence[Zone]) -> Iterator[tuple[Zone, Span]]:
    # Leg by leg, since shapely merges a line that doubles back.
    tree = shapely.STRtree(shapely.linestrings([(a, b) for _, a, _, b in legs]))
    if circles := [zone for zone in zones if zone.centre]:
        yield from _circle_crossings(legs, tree, circles)
    if polygons := [zone for zone in zones if not zone.centre]:
        yield from _polygon_crossings(legs, tree, polygons)


def _circle_crossings(
    legs: list[Leg], tree: shapely.STRtree, zones: list[Zone]
) -> Iterator[tuple[Zone, Span]]:
    for zone_index, leg_index in tree.query([zone.outline for zone in zones]).T.tolist():
        zone, (start, a, end, b) = zones[zone_index], legs[leg_index]
        assert zone.centre
        leg = start, _minus(a, zone.centre), end, _minus(b, zone.centre)
        yield from ((zone, span) for span in _near_origin(leg, zone.radius))


def _polygon_crossings(
    legs: list[Leg], tree: shapely.STRtree, zones: list[Zone]
) -> Iterator[tuple[Zone, Span]]:
    # Asking whether a leg meets an outline costs a tenth as much as cutting it.
    meetings = tree.query([zone.outline for zone in zones], predicate="intersects")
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
        times = [_time_at(legs[leg_index], point) for point in found]
        yield zone, (min(times), max(times))


def _time_at(leg: Leg, point: Point) -> float:
    start, a, end, b = leg
    return start + (end - start) * math.dist(a, point) / math.dist(a, b)


def spans_near(one: Motion, other: Motion, radius: float, during: Span = ALWAYS) -> list[Span]:
    """When two that may both be moving are within `radius` of each other.
    Outside `during` it may be incomplete."""
    times = sorted({time for m in (one, other) for time in m.times[_stops_around(m.times, during)]})
    times = times[_stops_around(times, during)]
    apart = Motion(tuple((time, *_minus(one.at(time), other.at(time))) for time in times))
    legs = apart.legs()
    if times[-1] <= during[1]:
        legs.append((times[-1], apart.points[-1], math.inf, apart.points[-1]))
    return merged(span for leg in legs for span in _near_origin(leg, radius))


def _near_origin(leg: Leg, radius: float) -> list[Span]:
    start, (x, y), end, (to_x, to_y) = leg
    length = math.hypot(to_x - x, to_y - y)
    if length < HAIR:
        return [(start, end)] if math.hypot(x, y) <= radius + HAIR else []
    east, south = (to_x - x) / length, (to_y - y) / length
    closest, gap = -(x * east + y * south), abs(x * south - y * east)
    if gap > radius + HAIR:
        return []
    half = math.sqrt(max(0.0, radius**2 - gap**2))
    enters, leaves = max(0.0, closest - half), min(length, closest + half)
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
    """A hole takes its own ends with it."""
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
    """From the first round that any part of the span falls in, up to the first after it."""
    return math.ceil(span[0] - 1 - HAIR), _round_after(span[1])


def rounds_starting_in(span: Span) -> Span:
    return math.ceil(span[0] - HAIR), _round_after(span[1])


def _round_after(time: float) -> float:
    return time if time == math.inf else math.floor(time + HAIR) + 1
