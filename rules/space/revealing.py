"""Which zones the players know by name."""

from rules.engine.state import World
from rules.space.places import Zone


def shown_name(world: World, zone: Zone) -> str:
    """Returns the name that a player's map or sheet gives a zone, or "" if none gives it."""
    carrier = world.characters.get(zone.carrier or "")
    if zone.artifact and carrier and carrier.is_player_character:
        return zone.artifact.gear.name
    game_map = world.maps.get((carrier.map if carrier else zone.map) or "")
    is_out_of_sight = game_map and not game_map.shared
    return zone.name if zone.revealed == "level" and not is_out_of_sight else ""
