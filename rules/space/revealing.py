"""Decides which zones the players know by name."""

import re

from rules.engine.state import World
from rules.space.detonations import SIZES
from rules.space.places import Zone

_BLASTS = "|".join(size.name for size in SIZES.values())
_NUMBERED_BLAST = re.compile(rf"^({_BLASTS}) [0-9]+ (crater|plume)$")


def unnumbered(name: str) -> str:
    """Returns a zone's name without a blast's number, which would tell of the blasts before it."""
    return _NUMBERED_BLAST.sub(r"\1 \2", name)


def shown_name(world: World, zone: Zone) -> str:
    """Returns the name that a player's map or sheet gives a zone, or "" if none gives it."""
    carrier = world.characters.get(zone.carrier or "")
    if zone.artifact and carrier and carrier.is_player_character:
        return zone.artifact.gear.name
    game_map = world.maps.get((carrier.map if carrier else zone.map) or "")
    is_out_of_sight = game_map and not game_map.shared
    return unnumbered(zone.name) if zone.revealed == "level" and not is_out_of_sight else ""
