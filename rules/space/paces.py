"""How fast a group walks."""

from collections.abc import Iterable

from msgspec import structs

from rules.engine.state import Character, Options
from rules.errors import RuleError
from rules.mechanics.exhaustion.play import full_speed, speed
from rules.space.places import FEET, March, Pace
from rules.units.clock import HOUR

TRAVEL_HOURS = 8
MILES_A_DAY: dict[Pace, int] = {"slow": 18, "normal": 24, "fast": 30}


def paced(march: March, options: Options, travellers: Iterable[Character]) -> March:
    """The march at the speed that its pace gives these travellers."""
    if not march.pace:
        return march
    walkers = [character for character in travellers if character.id not in march.carried]
    if not walkers:
        raise RuleError("Somebody has to do the carrying.", "carried")
    if stuck := [walker.name for walker in walkers if not speed(options, walker)]:
        raise RuleError(f"{', '.join(stuck)} cannot walk, at speed 0. Tick “Carried”.", "carried")
    if march.pace == "own":
        return structs.replace(march, speed=min(speed(options, walker) for walker in walkers))
    share = min(speed(options, walker) / full_speed(walker) for walker in walkers)
    feet_a_day = MILES_A_DAY[march.pace] * FEET["mi"] * share
    return structs.replace(march, speed=feet_a_day / (TRAVEL_HOURS * HOUR))
