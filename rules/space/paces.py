"""How fast a group walks."""

from collections.abc import Iterable
from functools import partial

from msgspec import structs

from rules.engine.state import Character, Options
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.places import FEET, March, Pace
from rules.units.clock import HOUR

TRAVEL_HOURS = 8
NO_BREAKS = 24
MILES_A_DAY: dict[Pace, int] = {"slow": 18, "normal": 24, "fast": 30}


def paced(march: March, rules: Ruleset, options: Options, travellers: Iterable[Character]) -> March:
    """Returns the march at the speed that its pace gives these travellers."""
    if not march.pace:
        return march
    walkers = [character for character in travellers if character.id not in march.carried]
    if not walkers:
        raise RuleError("Somebody has to do the carrying.", "carried")
    speed = partial(mechanic_of(rules).speed, rules, options)
    if stuck := [walker.name for walker in walkers if not speed(walker)]:
        raise RuleError(f"{', '.join(stuck)} cannot walk, at speed 0. Tick “Carried”.", "carried")
    if march.pace == "own":
        return structs.replace(march, speed=min(speed(walker) for walker in walkers))
    share = min(speed(walker) / walker.full_speed for walker in walkers)
    return structs.replace(march, speed=speed_at(march.pace, share))


def speed_at(pace: Pace, share: float = 1) -> float:
    """Returns the feet a round of those who have that share of their full speed."""
    return MILES_A_DAY[pace] * FEET["mi"] * share / (TRAVEL_HOURS * HOUR)
