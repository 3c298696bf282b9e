"""When something that moves is inside a shape. Nothing here steps through rounds."""

import math
from bisect import bisect_right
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

    @property
    def legs(self) -> list[Leg]:
        stops = pairwise(zip(self.times, self.points, strict=True))
        return [(start, a, end, b) for (start, a), (end, b) in stops]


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


def spans_in(motion: Motion, zones: Sequence[Zone]) -> dict[str, list[Span]]:
    """For each drawn zone that the motion touches, when."""
    found: dict[str, list[Span]] = defaultdict(list)
    if len(motion.times) > 1 and zones:
        for zone, span in _crossings(motion.legs, zones):
            found[zone.id].append(span)
    for zone in zones:
        if holds(zone, motion.points[-1]):
            found[zone.id].append((motion.times[-1], math.inf))
    return {key: merged(spans) for key, spans in found.items()}


def _crossings(legs: list[Leg], zones: Sequence[Zone]) -> Iterator[tuple[Zone, Span]]:
    # Leg by leg, since shapely merges a line that doubles back.
    lines = shapely.linestrings([(a, b) for _, a, _, b in legs])
    near = shapely.STRtree(lines).query([zone.outline for zone in zones])
    cuts = []
    for zone_index, leg_index in near.T.tolist():
        zone, (start, a, end, b) = zones[zone_index], legs[leg_index]
        if a == b:
            yield from [(zone, (start, end))] * holds(zone, a)
        elif zone.centre:
            leg = start, _minus(a, zone.centre), end, _minus(b, zone.centre)
            yield from ((zone, span) for span in _near_origin(leg, zone.radius))
        else:
            cuts.append((zone, leg_index))
    if cuts:
        pieces = shapely.intersection([z.outline for z, _ in cuts], [lines[i] for _, i in cuts])
        parts, owners = shapely.get_parts(pieces, return_index=True)
        points, part_of = shapely.get_coordinates(parts, return_index=True)
        times = defaultdict(list)
        for point, part in zip(points.tolist(), part_of.tolist(), strict=True):
            times[part].append(_time_at(legs[cuts[owners[part]][1]], point))
        yield from ((cuts[owners[part]][0], (min(ts), max(ts))) for part, ts in times.items())


def _time_at(leg: Leg, point: Point) -> float:
    start, a, end, b = leg
    return start + (end - start) * math.dist(a, point) / math.dist(a, b)


def spans_near(one: Motion, other: Motion, radius: float) -> list[Span]:
    """When two that may both be moving are within `radius` of each other."""
    times = sorted({*one.times, *other.times})
    apart = Motion(tuple((time, *_minus(one.at(time), other.at(time))) for time in times))
    last = apart.points[-1]
    legs = [*apart.legs, (times[-1], last, math.inf, last)]
    return merged(span for leg in legs for span in _near_origin(leg, radius))


def _near_origin(leg: Leg, radius: float) -> list[Span]:
    start, (x, y), end, (to_x, to_y) = leg
    length = math.hypot(to_x - x, to_y - y)
    if length < HAIR:
        return [(start, end)] * (math.hypot(x, y) <= radius + HAIR)
    east, south = (to_x - x) / length, (to_y - y) / length
    closest, gap = -(x * east + y * south), abs(x * south - y * east)
    if gap > radius + HAIR:
        return []
    half = math.sqrt(max(0.0, radius**2 - gap**2))
    enters, leaves = max(0.0, closest - half), min(length, closest + half)
    pace = (end - start) / length
    return [(start + enters * pace, start + leaves * pace)] * (enters <= leaves + HAIR)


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
        pieces = (
            piece
            for start, end in spans
            for piece in ((start, min(end, opens - 3 * HAIR)), (max(start, closes + 3 * HAIR), end))
        )
        spans = [(start, end) for start, end in pieces if start <= end and start != math.inf]
    return spans


def rounds_touching(span: Span) -> Span:
    """From the first round that any part of the span falls in, up to the first after it."""
    return math.ceil(span[0] - 1 - HAIR), _round_after(span[1])


def rounds_starting_in(span: Span) -> Span:
    return math.ceil(span[0] - HAIR), _round_after(span[1])


def _round_after(time: float) -> float:
    return time if time == math.inf else math.floor(time + HAIR) + 1
