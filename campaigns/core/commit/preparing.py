"""Decides what the GM may do while dice are owed: prepare what cannot affect those dice."""

from rules.actions import gear, monsters, places, walls
from rules.engine.patch import difference
from rules.engine.state import World
from rules.errors import RuleError

STILL_OWED = "Dice are still owed. Roll them, or undo, before anything else."
AFFECTS_THE_PARTY = (
    "Dice are still owed, and this could affect them. Until they are in, you can prepare only "
    "maps and zones that none of the party is in."
)
PREPARED = "Done. The dice are still owed, and Undo still takes back the action that waits."
Showing = places.RevealZone | places.ShareMap | walls.ShowWalls
Preparing = (
    Showing
    | places.SaveMap
    | places.SetPicture
    | places.DeleteMap
    | places.SaveZones
    | places.DeleteZone
    | walls.EditWalls
    | walls.SetDoor
    | gear.PlantArtifact
    | monsters.AddMonsters
)


def check_out_of_reach(start: World, prepared: World, paused: World) -> None:
    """Refuses a change to where the party were when the paused action began, or are now."""
    # It may be meant to take back what the paused action did, such as closing a door.
    if prepared == start:
        raise RuleError(STILL_OWED)
    change = difference(start, prepared)
    zones = [world.zones.get(key) for key in change.zones for world in (start, prepared)]
    maps = {*change.maps, *change.walls, *change.doors}
    maps |= {zone.map for zone in zones if zone and zone.map}
    maps |= {one.map for one in change.characters.values() if one and one.map}
    carriers = {zone.carrier for zone in zones if zone}
    for one in (*start.party, *paused.party):
        is_near = one.map in maps or one.id in carriers or change.zones.keys() & set(one.inside)
        if is_near and one.presence != "archived":
            raise RuleError(AFFECTS_THE_PARTY)


def check_same_outcome(start: World, prepared: World, paused: World, again: World) -> None:
    """Refuses a change that makes the paused action come out otherwise for anybody."""
    change = difference(start, prepared)
    expected = paused.characters | change.characters
    own = difference(start, paused)
    is_overlaid = (
        own.zones.keys() & change.zones.keys()
        or own.maps.keys() & change.maps.keys()
        or own.characters.keys() & change.characters.keys()
    )
    if is_overlaid or again.characters != expected or again.campaign != paused.campaign:
        raise RuleError(AFFECTS_THE_PARTY)
