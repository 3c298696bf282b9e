"""How long what irradiates someone is sure to go on."""

import math

from rules.engine.state import Character
from rules.space.hazards import easings_of
from rules.space.places import Zone
from rules.space.surroundings import Cause, Surroundings


def exposed_until(around: Surroundings, character: Character) -> dict[str, float]:
    """Returns each level that harms them now, with the time until which it will if nobody acts."""
    ends = dict.fromkeys(around.levels(character) if character.active else (), 0.0)
    for cause in around.causes(character) if ends else ():
        if cause.level and cause.level in ends:
            ends[cause.level] = max(ends[cause.level], _end_of(around, character, cause))
    return ends


def _end_of(around: Surroundings, character: Character, cause: Cause) -> float:
    if not isinstance(cause, Zone):
        return math.inf if cause.ends is None else cause.ends
    world = around.world
    carrier = world.characters.get(cause.carrier or "")
    # Only the present round of a walk is sure, and what lies further on may be a secret.
    if carrier is not character and (character.walk or (carrier and carrier.walk)):
        return around.clock + 1
    ends = [t for t in easings_of(world.zones[cause.whole], around.rules) if t > around.clock]
    for spell in world.spells_in_force():
        if spell.behaviour.keeps_zone and spell.zone == cause.whole and spell.ends is not None:
            ends.append(spell.ends)
    return min(ends, default=math.inf)
