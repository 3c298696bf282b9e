"""Turning an order to walk into a track through time."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from rules.clock import DAY, HOUR, NIGHT
from rules.errors import RuleError
from rules.geometry import HAIR, Motion, merged, spans_in
from rules.places import FARTHEST, March, Point, Track, Walk, Zone

MOST_LEGS = 500
MOST_DAYS = 365
MOST_HOURS = (DAY - NIGHT) // HOUR
SLOWDOWN = 2


def length_of(path: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(path))


def check_points(points: Iterable[Point], field: str) -> None:
    if not all(abs(number) <= FARTHEST for point in points for number in point):
        raise RuleError("That point is too far off the map.", field)


def plan_walk(march: March, zones: Iterable[Zone], clock: int) -> Walk:
    _check(march)
    slow = [z for z in zones if z.kind == "slow" and z.map == march.map and z.live(clock)]
    track = _paced(march, slow)
    if track[-1][0] > MOST_DAYS * (march.hours * HOUR if march.hours else DAY):
        raise RuleError(f"A walk can last at most {MOST_DAYS} days.", "path")
    if march.hours:
        track = _with_camps(track, march.hours * HOUR)
    return Walk(march.map, track, clock, clock + max(1, math.ceil(track[-1][0] - HAIR)))


def walls_crossed(march: March, zones: Iterable[Zone], clock: int) -> list[Zone]:
    walls = [z for z in zones if z.kind == "wall" and z.map == march.map and z.live(clock)]
    crossed = spans_in(_by_distance(march.path), walls)
    return [wall for wall in walls if wall.id in crossed]


def _check(march: March) -> None:
    if len(march.path) > MOST_LEGS + 1:
        raise RuleError(f"A path has at most {MOST_LEGS} legs.", "path")
    check_points(march.path, "path")
    if length_of(march.path) < HAIR:
        raise RuleError("The path goes nowhere. Mark where they walk to.", "path")
    if not 0 < march.speed < math.inf:
        raise RuleError("Nobody can walk at a speed of 0.", "pace")
    if march.hours is not None and not 1 <= march.hours <= MOST_HOURS:
        raise RuleError(f"Travel 1 to {MOST_HOURS} hours a day, to leave time for rest.", "hours")


def _by_distance(path: Sequence[Point]) -> Motion:
    distances = accumulate((math.dist(a, b) for a, b in pairwise(path)), initial=0.0)
    return Motion(tuple((far, *point) for far, point in zip(distances, path, strict=True)))


def _paced(march: March, slow: list[Zone]) -> Track:
    path = _by_distance(march.path)
    mires = merged(span for spans in spans_in(path, slow).values() for span in spans)
    edges = (edge for mire in mires for edge in mire if 0 < edge < path.times[-1])
    cuts = sorted({*path.times, *edges})
    efforts = (
        (b - a) * (SLOWDOWN if any(start <= (a + b) / 2 <= end for start, end in mires) else 1)
        for a, b in pairwise(cuts)
    )
    spent = accumulate(efforts, initial=0.0)
    return tuple((e / march.speed, *path.at(cut)) for e, cut in zip(spent, cuts, strict=True))


def _with_camps(track: Track, marching: int) -> Track:
    def nights_before(time: float) -> int:
        return max(0, math.ceil((time - HAIR) / marching) - 1)

    motion = Motion(track)
    stops = [(time + nights_before(time) * (DAY - marching), x, y) for time, x, y in track]
    for night in range(nights_before(track[-1][0])):
        camp = motion.at((night + 1) * marching)
        stops += [(night * DAY + marching, *camp), ((night + 1) * DAY, *camp)]
    return tuple(sorted(stops))
