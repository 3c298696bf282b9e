"""A forced march owes saves, by how long the walker has been on the road today.

A day's travel ends with a break as long as a night, or after 24 hours of walking.
"""

from collections.abc import Iterator

from msgspec import structs

from rules.engine.state import Character, Options
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.places import Walk
from rules.space.walking import on_the_move
from rules.units.clock import DAY, HOUR, NIGHT

Saves = list[list[int]]
"""Each day on which any are owed has a list of their DCs, in order."""


def travel(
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
    travel(rules, options, walker, clock, walk.ends, owed)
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
