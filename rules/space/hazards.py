"""Works out where a zone lies and how hot it is at a given time.

A crater or a plume is one zone. Its *parts* are plain zones, one within another and each a level
hotter, which are worked out here and never stored. A storm's one part is the ground that it is
over at the time. Any other zone is its own one part.
"""

import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import structs

from rules.engine.character import Character
from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.space.geometry import holds
from rules.space.maps import FEET, PART_MARK, Map, Point, Spot, Zone, teardrop
from rules.space.storms import step_times, swept, times_over, times_under
from rules.units.clock import HOUR, MINUTE

RINGS = 4
BANDS = 3
# A plume's front moves on in this many steps.
DRIFT_STEPS = 24
# The last comes after 94 years.
FADINGS = 7
MOST_FADES = 30
STEPS_SHOWN = 48

MILE = FEET["mi"]


def fading_from(start: int) -> tuple[int, ...]:
    """Returns when fallout weakens, by the 7:10 rule: seven times as long, a tenth as strong."""
    return tuple(start + HOUR * 7**power for power in range(1, FADINGS + 1))


def level_at(zone: Zone, rules: Ruleset, clock: int) -> str | None:
    """Returns the level of its hottest part, live or not, or None once it has faded away."""
    if not zone.level or not zone.fades:
        return zone.level
    return rules.weaker(zone.level, sum(time <= clock for time in zone.fades))


def parts_at(zone: Zone, rules: Ruleset, clock: int) -> list[Zone]:
    """Returns the zone's parts, hottest first. It has none unless it is live."""
    if not zone.live(clock):
        return []
    return parts_of(zone, rules, clock, _front(zone, clock))


def all_parts_at(zones: Iterable[Zone], rules: Ruleset, clock: int) -> list[Zone]:
    return [part for zone in zones for part in parts_at(zone, rules, clock)]


def parts_of(zone: Zone, rules: Ruleset, clock: int, front: float = 1) -> list[Zone]:
    """Returns the parts that the zone would have if it were live, and a plume had come so far."""
    if not zone.level or not (zone.spread or zone.fades):
        return [zone]
    if zone.is_storm:
        return [swept(zone, clock, clock)]
    level = level_at(zone, rules, clock)
    if not level:
        return []
    if not zone.spread:
        return [structs.replace(zone, level=level, fades=())]
    count = min(rules.strength(zone.level), RINGS if zone.spread == "crater" else BANDS)
    levels = (rules.weaker(level, number) for number in range(count))
    return [_part(zone, n, count, key, front) for n, key in enumerate(levels) if key]


def covers(zone: Zone, point: Point, clock: int) -> bool:
    """Returns whether the zone lies over the point then, however it may have faded."""
    if zone.is_storm:
        return zone.live(clock) and holds(swept(zone, clock, clock), point)
    if not zone.live(clock) or not holds(zone, point):
        return False
    if zone.spread != "plume":
        return True
    (x, y), (to_x, to_y) = zone.corners
    along = (point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)
    return along / math.dist(*zone.corners) ** 2 <= _front(zone, clock)


def change_times(zone: Zone) -> Iterator[int]:
    """Yields every time at which the zone's parts may change, but for the steps of a storm. Those
    can be thousands, and `storms.py` finds the few that matter to somebody."""
    yield from arrival_times(zone)
    yield from zone.fades
    if zone.ends is not None:
        yield zone.ends


def arrival_times(zone: Zone) -> list[int]:
    """Returns the times at which the zone starts, or a plume covers more ground."""
    if zone.starts is None:
        return []
    steps = range(DRIFT_STEPS if zone.drift and not zone.is_storm else 1)
    return sorted({zone.starts + math.ceil(zone.drift * n / (DRIFT_STEPS - 1)) for n in steps})


def weakening_times(zone: Zone, rules: Ruleset) -> list[int]:
    """Returns the times at which the zone grows weaker, fades away or ends."""
    times = sorted(zone.fades)[: rules.strength(zone.level)] if zone.level else []
    if zone.ends is None:
        return times
    return [time for time in times if time < zone.ends] + [zone.ends]


def times_to_show(zone: Zone, rules: Ruleset, after: int) -> list[int]:
    """Returns the later times at which the zone looks different, with a storm's thinned out."""
    times = [*arrival_times(zone), *weakening_times(zone, rules)]
    if zone.is_storm:
        steps = [time for time in step_times(zone) if time > after]
        times += steps[:: len(steps) // STEPS_SHOWN + 1]
    return [time for time in times if time > after]


def _front(zone: Zone, clock: int) -> float:
    if zone.starts is None or not zone.drift:
        return 1
    steps = (clock - zone.starts) * (DRIFT_STEPS - 1) // zone.drift
    return min(1, (steps + 1) / DRIFT_STEPS)


@lru_cache(maxsize=512)
def _part(zone: Zone, number: int, count: int, level: str, front: float) -> Zone:
    """Returns one part. It is cached with its outline, since every route meets the same parts."""
    size = (number + 1) / count
    key = f"{zone.id}{PART_MARK}{number}"
    plain = structs.replace(zone, id=key, level=level, spread="", fades=())
    if zone.spread == "crater":
        return structs.replace(plain, radius=zone.radius * size)
    origin, tip = zone.corners
    return structs.replace(plain, corners=teardrop(origin, tip, size, front))


def placed(zone: Zone, world: World) -> Zone:
    """Returns a carried source as if it were drawn where its carrier stands, if anywhere."""
    carrier = world.characters.get(zone.carrier or "")
    if not carrier or not carrier.is_on_map:
        return zone
    spot = carrier.position(world.campaign.clock)
    return structs.replace(zone, carrier=None, map=spot.map, centre=spot.at) if spot else zone


def coming_arrivals(world: World, after: int) -> Iterator[tuple[Zone, int]]:
    """Yields each drawn area or source with each later time at which it covers new ground, and
    each storm with each later time at which it meets somebody."""
    for zone in world.zones.values():
        if not (zone.level and zone.drawn and zone.on):
            continue
        if zone.is_storm and (zone.ends or 0) > after:
            yield from ((zone, time) for time in _meetings(zone, world) if time > after)
        elif zone.starts is not None and zone.starts + zone.drift > after:
            yield from ((zone, time) for time in arrival_times(zone) if time > after)


def _meetings(storm: Zone, world: World) -> list[int]:
    """Returns when the storm comes over one of the party, or over where a link will put one."""
    found = [times_under(storm, character) for character in world.party]
    goals = (world.places[one.crossing.target] for one in world.party if one.crossing)
    found += [times_over(storm, place.at) for place in goals if place.map == storm.map]
    return sorted({first for theirs in found for first, _ in theirs})


def spreads_over(zone: Zone, rules: Ruleset, character: Character, time: int) -> bool:
    """Returns whether the zone spreads at that time over the spot where they will then be.
    A storm counts whether it comes to them or they walk into it."""
    if zone.is_storm:
        return any(first == time for first, _ in times_under(zone, character))
    spot = character.position(time) if character.map == zone.map else None
    if not spot or not level_at(zone, rules, time):
        return False
    return covers(zone, spot.at, time) and not covers(zone, spot.at, time - 1)


class Size(NamedTuple):
    """A blast's size is its crater's radius, its plume's length, and the time that takes."""

    name: str
    crater: float
    plume: float
    drift: int


SIZES = {
    "bomb": Size("Dirty bomb", 20, 120, 2 * MINUTE),
    "reactor": Size("Reactor fire", 150, 1500, 20 * MINUTE),
    "shell": Size("Atomic shell", MILE / 4, 3 * MILE, HOUR),
    "warhead": Size("Warhead", MILE, 15 * MILE, 3 * HOUR),
    "city": Size("City killer", 3 * MILE, 60 * MILE, 6 * HOUR),
}


def size_for(game_map: Map) -> str:
    """Returns the largest blast whose plume the map can hold."""
    fitting = [
        key for key, size in SIZES.items() if size.plume <= max(game_map.width, game_map.height)
    ]
    return fitting[-1] if fitting else next(iter(SIZES))


def crater_at(key: str, name: str, level: str, spot: Spot, radius: float) -> Zone:
    return Zone(key, name, "area", level, spot.map, centre=spot.at, radius=radius, spread="crater")


def downwind(origin: Point, heading: float, feet: float) -> Point:
    """Returns the point so many feet away, at `heading` degrees clockwise from the map's top."""
    turn = math.radians(heading)
    return origin[0] + feet * math.sin(turn), origin[1] - feet * math.cos(turn)


def plume_from(
    crater: Zone, key: str, rules: Ruleset, size: Size, heading: float, clock: int
) -> Zone:
    """Returns a plume that rises now, a level weaker than the crater's core, and later fades."""
    assert crater.level
    assert crater.centre
    return structs.replace(
        Zone(key, f"{size.name} plume", "area", rules.weaker(crater.level, 1) or crater.level),
        map=crater.map,
        corners=(crater.centre, downwind(crater.centre, heading, size.plume)),
        spread="plume",
        starts=clock,
        drift=size.drift,
        fades=fading_from(clock),
        revealed=crater.revealed,
    )
