"""When a zone that is yet to come, or to spread, reaches someone."""

from collections.abc import Iterator

from rules.engine.state import Character, World
from rules.ruleset import Ruleset
from rules.space.hazards import arrivals_of, covers, level_at
from rules.space.places import Zone


def still_to_come(world: World, after: int) -> Iterator[tuple[Zone, int]]:
    """Yields each drawn area or source with each later time at which it covers new ground."""
    for zone in world.zones.values():
        is_coming = zone.starts is not None and zone.starts + zone.drift > after
        if is_coming and zone.level and zone.drawn and zone.on:
            yield from ((zone, time) for time in arrivals_of(zone) if time > after)


def comes_upon(zone: Zone, rules: Ruleset, character: Character, time: int) -> bool:
    """Returns whether the zone spreads at that time over the spot where they will then be."""
    place = character.position(time) if character.map == zone.map else None
    if not place or not level_at(zone, rules, time):
        return False
    return covers(zone, place.at, time) and not covers(zone, place.at, time - 1)
