"""What keeps radiation from someone, now or when a zone comes."""

from collections.abc import Iterable
from typing import Literal

from msgspec import structs

from rules.engine.state import Character, World
from rules.space.places import Zone
from rules.space.surroundings import Surroundings

Sparing = Literal["immune", "shield", "gear", "suppression", "place"]


def spared_by(around: Surroundings, character: Character) -> Sparing | None:
    """Returns what spares them, or None if they are exposed. "place" means that nothing has to."""
    if around.levels(character):
        return None
    if around.rules.is_immune(character.stats):
        return "immune"
    if around.shields.cover(character):
        return "shield"
    if around.ambient(character):
        return "gear"
    return "suppression" if around.zones(character) else "place"


def with_only(world: World, zones: Iterable[Zone], time: int) -> World:
    """Returns the world at that time if nobody acts, with no radiation but that of these zones."""
    shelters = [zone for zone in world.zones.values() if zone.kind == "shelter"]
    spells = [spell for spell in world.spells_in_force() if _lasts(spell.ends, time)]
    characters = {}
    for key, character in world.characters.items():
        gear = [item for item in character.gear if _lasts(item.until, time)]
        characters[key] = structs.replace(character, stay=None, intakes=[], inside=[], gear=gear)
    return structs.replace(
        world,
        campaign=structs.replace(world.campaign, clock=time, spells=spells),
        characters=characters,
        zones={zone.id: zone for zone in (*shelters, *zones)},
    )


def _lasts(ends: int | None, time: int) -> bool:
    return ends is None or ends > time
