"""Turns an order to walk into a speed, a track through time, and a forced march's saves."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise

from msgspec import structs

from rules.engine.character import Character
from rules.engine.state import Options
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.geometry import HAIR, Motion, spans_in
from rules.space.maps import FARTHEST, FEET, March, Pace, Point, Track, Walk, Zone
from rules.units.clock import DAY, HOUR, NIGHT

MOST_LEGS = 500
MOST_DAYS = 365
MOST_HOURS = (DAY - NIGHT) // HOUR
SLOWDOWN = 2

TRAVEL_HOURS = 8
NO_BREAKS = 24
MILES_A_DAY: dict[Pace, int] = {"slow": 18, "normal": 24, "fast": 30}

Saves = list[list[int]]
"""Each day on which any are owed has a list of their DCs, in order."""


def length_of(path: Sequence[Point]) -> float:
    return sum(math.dist(a, b) for a, b in pairwise(path))


def check_points(points: Iterable[Point], field: str) -> None:
    if not all(abs(number) <= FARTHEST for point in points for number in point):
        raise RuleError("That point is too far off the map.", field)


def plan_walk(march: March, zones: Iterable[Zone], clock: int) -> Walk:
    _check(march)
    zones = list(zones)
    start = ((0, *march.path[0]),)
    walk = Walk(march.map, start, clock, clock, march.speed, march.hours, march.heeds)
    if march.on_foot:
        walk.on_foot = True
        walk.carried = march.carried
    if march.wait:
        walk = _after_sheltering(walk, march.path[: march.legs_to_shelter + 1], march.wait, zones)
    return _continued(walk, march.path[march.legs_to_shelter :], zones)


def replan(walk: Walk, zones: Iterable[Zone], clock: int) -> Walk:
    """Returns the walk with what is left of it planned over the slow ground as it now lies."""
    # Those who are sheltering first still set out when they meant to.
    now = max(0, clock - walk.started)
    ahead = path_ahead(walk, walk.started + now)
    behind = (*(stop for stop in walk.track if stop[0] < now), (now, *ahead[0]))
    return _continued(structs.replace(walk, track=behind), ahead, zones)


def path_ahead(walk: Walk, clock: int) -> list[Point]:
    """Returns the rest of the path, from where they are at that time."""
    now = clock - walk.started
    return [Motion(walk.track).at(now), *((x, y) for time, x, y in walk.track if time > now)]


def walk_back(walk: Walk, zones: Iterable[Zone], clock: int) -> Walk | None:
    """Returns a walk back along the way that they came, or None if they have not set out."""
    now = clock - walk.started
    here = Motion(walk.track).at(now)
    behind = [here, *((x, y) for time, x, y in reversed(walk.track) if time < now)]
    if length_of(behind) < HAIR:
        return None
    turning = structs.replace(walk, track=((0, *here),), started=clock, warned=None)
    return _continued(turning, behind, zones)


def nights_of(walk: Walk) -> int:
    return (walk.ends - 1 - walk.started) // DAY if walk.hours else 0


def on_the_move(walk: Walk, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yields when they set out and when they halt, between those times, to shelter or camp."""
    spans = []
    if walk.ordered < walk.started:
        sheltered = max(time for time, _, _ in walk.track if time < 0)
        spans.append((walk.ordered, walk.started + math.ceil(sheltered)))
    first_dawn = start - (start - walk.started) % DAY if start > walk.started else walk.started
    for dawn in range(first_dawn, end, DAY):
        spans.append((dawn, dawn + (walk.hours * HOUR if walk.hours else DAY)))
    for sets_out, halts in spans:
        first = max(sets_out, start)
        last = min(halts, end, walk.ends)
        if first < last:
            yield first, last


def _check(march: March) -> None:
    if len(march.path) > MOST_LEGS + 1:
        raise RuleError(f"A path has at most {MOST_LEGS} legs.", "path")
    check_points(march.path, "path")
    if length_of(march.path) < HAIR:
        raise RuleError("The path goes nowhere. Mark where they walk to.", "path")
    if not 0 < march.speed < math.inf:
        raise RuleError("Nobody can walk at a speed of 0.", "pace")
    if not 0 <= march.wait <= MOST_DAYS * DAY:
        raise RuleError(f"They can shelter for at most {MOST_DAYS} days.")
    if not 0 <= march.legs_to_shelter < (len(march.path) - 1 if march.wait else 1):
        raise RuleError("The shelter is not on the path.", "path")
    if march.hours is not None and not 1 <= march.hours <= MOST_HOURS:
        raise RuleError(
            f"Travel 1 to {MOST_HOURS} hours a day, to leave time for rest, or 24 for no breaks.",
            "hours",
        )


def _after_sheltering(walk: Walk, path: Sequence[Point], wait: int, zones: list[Zone]) -> Walk:
    """Returns `walk`, about to start from the end of `path` once they have waited there."""
    there = _continued(structs.replace(walk, hours=None), path, zones) if path[1:] else walk
    delay = there.ends - there.started + wait
    track = (*((time - delay, x, y) for time, x, y in there.track), (0, *path[-1]))
    return structs.replace(walk, track=track, started=walk.started + delay)


def by_distance(path: Sequence[Point]) -> Motion:
    distances = accumulate((math.dist(a, b) for a, b in pairwise(path)), initial=0.0)
    return Motion(tuple((far, *point) for far, point in zip(distances, path, strict=True)))


def _continued(walk: Walk, path: Sequence[Point], zones: Iterable[Zone]) -> Walk:
    """Returns `walk` with `path` added to the end of its track."""
    slow = [zone for zone in zones if zone.kind == "slow" and zone.map == walk.map and zone.on]
    track: Track = (*walk.track, *_stops(walk, by_distance(path), slow))
    rounds = max(math.floor(walk.track[-1][0]) + 1, math.ceil(track[-1][0] - HAIR))
    return structs.replace(walk, track=track, ends=walk.started + rounds)


def _stops(walk: Walk, line: Motion, slow: list[Zone]) -> Iterator[tuple[float, float, float]]:
    """Yields when and where they turn a corner, change speed, make camp or break it."""
    time = walk.track[-1][0]
    for far, end, under in _stretches(line, slow):
        switches = [t - walk.started for z in under for t in (z.starts, z.ends) if t is not None]
        reached = far
        while reached < end:
            # The last hair of a path is not worth another night.
            is_there = line.times[-1] - reached <= HAIR * walk.speed
            dusk = math.inf
            if walk.hours and not is_there:
                dusk = time // DAY * DAY + walk.hours * HOUR
            if time >= dusk - HAIR:
                time = (time // DAY + 1) * DAY
            else:
                is_slowed = any(zone.live(walk.started + math.floor(time)) for zone in under)
                speed = walk.speed / SLOWDOWN if is_slowed else walk.speed
                change = min([dusk, *(switch for switch in switches if switch > time)])
                arrival = time + (end - reached) / speed
                reached = end if arrival <= change else reached + (change - time) * speed
                time = min(arrival, change)
            if time > MOST_DAYS * DAY:
                raise RuleError(f"A walk can last at most {MOST_DAYS} days.", "path")
            yield time, *line.at(reached)


def _stretches(line: Motion, slow: list[Zone]) -> Iterator[tuple[float, float, list[Zone]]]:
    """Yields a path's straight parts, by distance along it, with the slow ground under each."""
    crossed = spans_in(line, slow)
    spans = [(zone, *span) for zone in slow for span in crossed.get(zone.id, ())]
    edges = (edge for _, *ends in spans for edge in ends if 0 < edge < line.times[-1])
    ahead = sorted(spans, key=lambda span: span[1], reverse=True)
    under: list[tuple[Zone, float, float]] = []
    for far, end in pairwise(sorted({*line.times, *edges})):
        middle = (far + end) / 2
        while ahead and ahead[-1][1] <= middle:
            under.append(ahead.pop())
        under = [(zone, enters, leaves) for zone, enters, leaves in under if middle <= leaves]
        yield far, end, [zone for zone, _, _ in under]


def paced(march: March, rules: Ruleset, options: Options, travellers: Iterable[Character]) -> March:
    """Returns the march at the speed that its pace gives these travellers."""
    if not march.pace:
        return march
    walkers = [character for character in travellers if character.id not in march.carried]
    if not walkers:
        raise RuleError("Somebody has to do the carrying.", "carried")
    speed = partial(mechanic_of(rules).speed, rules, options)
    if stuck := [walker.name for walker in walkers if not speed(walker)]:
        raise RuleError(
            f"{', '.join(stuck)} cannot walk, at speed 0. Tick them under “Who is carried”.",
            "carried",
        )
    if march.pace == "own":
        return structs.replace(march, speed=min(speed(walker) for walker in walkers))
    share = min(speed(walker) / walker.full_speed for walker in walkers)
    return structs.replace(march, speed=speed_at(march.pace, share))


def speed_at(pace: Pace, share: float = 1) -> float:
    """Returns the feet a round of those who have that share of their full speed."""
    return MILES_A_DAY[pace] * FEET["mi"] * share / (TRAVEL_HOURS * HOUR)


def count_travel(
    rules: Ruleset, options: Options, character: Character, start: int, end: int, owed: Saves
) -> None:
    """Counts what they walk between those times, and adds the saves for it to `owed`."""
    mechanic = mechanic_of(rules)
    walk = character.walk
    if not mechanic.march_penalty or not walk or not walk.on_foot:
        return
    if character.id in walk.carried or not mechanic.speed(rules, options, character):
        return
    for hour in _hours_completed(character, walk, start, end):
        if (dc := mechanic.march_dc(character, hour)) is not None:
            # A DC rises through a day, so one that does not is the first of another.
            if not owed or dc <= owed[-1][-1]:
                owed.append([])
            owed[-1].append(dc)


def saves_ahead(
    rules: Ruleset, options: Options, character: Character, walk: Walk, clock: int
) -> Saves:
    """Returns what the whole of a walk would owe, if they set out on it now."""
    walker = structs.replace(character, walk=walk)
    owed: Saves = []
    count_travel(rules, options, walker, clock, walk.ends, owed)
    return owed


def _hours_completed(character: Character, walk: Walk, start: int, end: int) -> Iterator[int]:
    """Yields which hour of its day each one is."""
    for sets_out, halts in on_the_move(walk, start, end):
        if character.last_walked is None or sets_out - character.last_walked >= NIGHT:
            character.walked = 0
        walked = character.walked + halts - sets_out
        for hour in range(character.walked // HOUR, walked // HOUR):
            yield hour % (DAY // HOUR) + 1
        character.walked = walked % DAY
        character.last_walked = halts
