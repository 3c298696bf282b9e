"""A blast leaves a crater and a plume, whose sizes are set here."""

import math
from typing import NamedTuple

from msgspec import structs

from rules.ruleset import Ruleset
from rules.space.hazards import fading_from
from rules.space.places import FEET, Map, Place, Point, Zone
from rules.units.clock import HOUR, MINUTE

MILE = FEET["mi"]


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


def crater_at(key: str, name: str, level: str, place: Place, radius: float) -> Zone:
    return Zone(
        key, name, "area", level, place.map, centre=place.at, radius=radius, spread="crater"
    )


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
