"""Works out where a storm is, and when it is over somebody.

A storm is one round zone, whose centre goes from its first corner to its second between its
`starts` and its `ends`. It moves in equal *steps*, and stands at the middle of each while that
lasts. Its flanks are flat for the length of a step, so it misses no ground on its path.

A step is a twelfth of its width, or a round's travel if that is more. So the time that a spot
spends under it is out by at most a twelfth of width ÷ speed, and two rounds.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely
from msgspec import structs

from rules.engine.character import Character
from rules.errors import RuleError
from rules.space.geometry import ALWAYS, Motion, Span, merged, overlaps, rounds_touching, spans_in
from rules.space.maps import PART_MARK, Map, Point, Track, Zone, lozenge

STEPS_A_WIDTH = 12
MOST_WIDTHS = 1000
"""A storm's path is at most this many times as long as the storm is wide."""
_MIDDLE = 0.499
"""It stands just short of the middle, or its edge would often stop on a round number."""
_SAMPLES_A_CROSSING = 32

TimeUnder = tuple[int, int]
"""It holds the first round in which a storm is over somebody, and the first after that."""


def path_across(game_map: Map, through: Point, heading: float, width: float) -> tuple[Point, Point]:
    """Returns where a storm's centre is as it first touches the map, and once it has left. The
    heading is in degrees clockwise from the map's top."""
    turn = math.radians(heading)
    way = np.array([math.sin(turn), -math.cos(turn)])
    far = math.hypot(*through) + game_map.width + game_map.height + width
    line = shapely.LineString([through - far * way, through + far * way])
    near = shapely.box(0, 0, game_map.width, game_map.height).buffer(width / 2, quad_segs=64)
    along = (shapely.get_coordinates(line & near) - through) @ way
    if len(along) < 2:
        raise RuleError("The storm would miss the map. Tap a spot on it.", "at")
    # With a whole number of steps, the time under its middle is width ÷ speed to the round.
    step = width / STEPS_A_WIDTH
    length = math.ceil(np.ptp(along) / step - 1e-6) * step
    x, y = (through + along.min() * way).tolist()
    to_x, to_y = (through + (along.min() + length) * way).tolist()
    return (x, y), (to_x, to_y)


def check_storm(storm: Zone) -> None:
    if len(storm.corners) != 2 or storm.centre or storm.corners[0] == storm.corners[1]:
        raise RuleError("A storm has two points: where it comes from, and where it goes.", "shape")
    if storm.starts is None or storm.ends is None or storm.ends <= storm.starts or storm.fades:
        raise RuleError("A storm has a start and a later end, and does not fade.", "starts")
    if not math.dist(*storm.corners) <= MOST_WIDTHS * 2 * storm.radius:
        raise RuleError(
            f"The storm is too narrow for this map: its path can be at most {MOST_WIDTHS:,} times "
            "its width.",
            "width",
        )


def speed_of(storm: Zone) -> float:
    """Returns its feet a round."""
    times = step_times(storm)
    return math.dist(*storm.corners) / (times[-1] - times[0])


def heading_of(storm: Zone) -> float:
    (x, y), (to_x, to_y) = storm.corners
    return math.degrees(math.atan2(to_x - x, y - to_y)) % 360


@lru_cache(maxsize=64)
def step_times(storm: Zone) -> tuple[int, ...]:
    """Returns when each step begins, and then when the last one ends."""
    assert storm.starts is not None
    assert storm.ends is not None
    rounds = storm.ends - storm.starts
    widths = math.dist(*storm.corners) / (2 * storm.radius)
    steps = max(1, min(rounds, math.ceil(STEPS_A_WIDTH * widths - 1e-6)))
    return tuple(storm.starts + rounds * step // steps for step in range(steps + 1))


def swept(storm: Zone, first_round: float, last_round: float) -> Zone:
    """Returns, as a plain zone, the ground that it covers in those rounds and between them.
    A round before it starts counts as its first, and one after it has ended as its last."""
    times = step_times(storm)
    first, last = (bisect_right(times, t, 1, len(times) - 1) - 1 for t in (first_round, last_round))
    return _part(storm, first, last)


def steps_met(
    storm: Zone, motion: Motion, origin: int, during: Span = ALWAYS
) -> Iterator[tuple[Zone, Span, list[Span]]]:
    """Yields the storm at each step that meets the motion, with the step's rounds and the spans in
    which the motion is on that ground. All times count from `origin`."""
    times = step_times(storm)
    first = max(0, bisect_right(times, origin + during[0]) - 1)
    after = min(len(times) - 1, bisect_left(times, origin + during[1]))
    for step in _steps_near(storm, motion, origin, range(first, after)):
        part = _part(storm, step, step)
        begins = times[step] - origin
        ends = times[step + 1] - origin
        if spans := spans_in(motion, [part], (begins - 1, ends + 1)).get(part.id):
            yield part, (begins, ends), spans


def times_under(storm: Zone, character: Character) -> tuple[TimeUnder, ...]:
    """Returns when the storm is over them if nobody acts, whether or not they have shelter."""
    if not character.spot or character.map != storm.map:
        return ()
    if character.walk:
        return _times_under(storm, character.walk.track, character.walk.started)
    return times_over(storm, character.spot.at)


def times_over(storm: Zone, point: Point) -> tuple[TimeUnder, ...]:
    return _times_under(storm, ((0, *point),), step_times(storm)[0])


def wait_to_follow(storm: Zone, motion: Motion) -> float:
    """Returns how much later the motion must be, to come behind the storm all the way."""
    times = step_times(storm)
    moments: list[float] = []
    for enters, leaves in spans_in(motion, [storm]).get(storm.id, ()):
        moments += np.linspace(enters, min(leaves, motion.times[-1]), _SAMPLES_A_CROSSING).tolist()
        moments += [time for time in motion.times if enters < time < leaves]
    start, end = np.array(storm.corners)
    east, south = (end - start) / math.dist(start, end)
    xs, ys = (np.reshape([motion.at(moment) for moment in moments], (-1, 2)) - start).T
    behind = np.sqrt(np.maximum(0, storm.radius**2 - (xs * south - ys * east) ** 2))
    clears = times[0] + (xs * east + ys * south + behind) / speed_of(storm) + _step_rounds(storm)
    return float((np.minimum(clears, times[-1]) + 1 - moments).max(initial=0))


def _step_rounds(storm: Zone) -> int:
    """Returns the length of its longest step."""
    times = step_times(storm)
    return math.ceil((times[-1] - times[0]) / (len(times) - 1))


@lru_cache(maxsize=256)
def _times_under(storm: Zone, track: Track, started: int) -> tuple[TimeUnder, ...]:
    under = merged(
        rounds
        for _, step, spans in steps_met(storm, Motion(track), started)
        for rounds in overlaps(map(rounds_touching, spans), step)
    )
    # A walker at its edge can be in and out of it with each step, which counts as one time.
    lull = _step_rounds(storm)
    joined = merged((first, after + lull) for first, after in under)
    return tuple((started + int(first), started + int(after) - lull) for first, after in joined)


def _steps_near(storm: Zone, motion: Motion, origin: int, steps: range) -> list[int]:
    """Returns those of the steps that might meet the motion, so that a narrow storm's thousands
    cost little more than a wide one's dozens."""
    if not steps:
        return []
    all_times = step_times(storm)
    count = len(all_times) - 1
    times = np.array(all_times[steps.start : steps.stop + 1], dtype=float) - origin
    points = np.array(motion.points)
    walked = np.insert(np.hypot(*np.diff(points, axis=0).T).cumsum(), 0, 0)
    before = np.interp(times[:-1] - 1, motion.times, walked)
    strayed = np.interp(times[1:] + 1, motion.times, walked) - before
    spots = np.stack([np.interp(times[:-1], motion.times, axis) for axis in points.T], axis=1)
    start, end = np.array(storm.corners)
    numbers = np.arange(steps.start, steps.stop)
    centres = start + (numbers[:, None] + _MIDDLE) / count * (end - start)
    reach = storm.radius + math.dist(start, end) / count
    return list(numbers[np.hypot(*(spots - centres).T) <= reach + strayed].tolist())


@lru_cache(maxsize=512)
def _part(storm: Zone, first_step: int, last_step: int) -> Zone:
    (x, y), (to_x, to_y) = storm.corners
    count = len(step_times(storm)) - 1
    step = (to_x - x) / count, (to_y - y) / count
    start = x + (first_step + _MIDDLE) * step[0], y + (first_step + _MIDDLE) * step[1]
    feet = math.hypot(*step)
    # The flanks of two steps overlap a little, so that rounding leaves no crack between them.
    corners = lozenge(start, step, (last_step - first_step) * feet, storm.radius, 0.502 * feet)
    return structs.replace(
        storm, id=f"{storm.id}{PART_MARK}0", spread="", corners=corners, radius=0
    )
