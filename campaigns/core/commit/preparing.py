"""Lets the GM prepare, while dice are owed, what cannot affect those dice."""

from campaigns import models
from campaigns.core.commit import entries
from campaigns.core.commit.transactions import Submission, changing_once
from campaigns.core.registry import features
from campaigns.core.scene import world_before
from campaigns.core.storage.rows import write
from rules.actions import Action, adventures, gear, loot, maps, monsters, places, roster, walls
from rules.engine.patch import difference
from rules.engine.state import World
from rules.errors import RuleError
from rules.units.words import listed

STILL_OWED = "Dice are still owed. Roll them first, or undo."
AFFECTS_THE_PARTY = (
    "Dice are still owed, and this could affect them. Until they are in, you can prepare only "
    "maps and zones that none of the party is in."
)
PREPARED = "Done. The dice are still owed, and Undo still takes back the action that waits."
Showing = loot.RevealLoot | places.RevealPlace | maps.RevealZone | maps.ShareMap | walls.ShowWalls
Preparing = (
    Showing
    | maps.SaveMap
    | maps.SetPicture
    | maps.DeleteMap
    | maps.SaveZones
    | maps.DeleteZone
    | places.SavePlaces
    | places.DeletePlace
    | walls.EditWalls
    | walls.SetDoor
    | gear.PlantArtifact
    | monsters.AddMonsters
    | monsters.CopyMonster
    | monsters.EditMonster
    | monsters.DismissFoes
)


def is_preparation(action: Action, world: World) -> bool:
    offstage = {one.id for one in world.offstage}
    if isinstance(action, roster.AddCharacter | roster.AddCrowd):
        return action.waits_at is not None
    if isinstance(action, roster.EditStats):
        return action.id in offstage
    if isinstance(action, maps.Put):
        return offstage.issuperset(action.who)
    if isinstance(action, adventures.AddAdventure):
        return not action.put
    return isinstance(action, Preparing)


def insert_before_paused(submission: Submission, action: Action) -> models.Entry:
    """Puts an action that changes no result before the paused one, which is then played again."""
    scene = submission.scene
    campaign = scene.campaign
    paused = campaign.entries.get(number=campaign.cursor)
    if getattr(action, "id", None) in paused.after["zones"] | paused.after["maps"]:
        raise RuleError(STILL_OWED)
    previous = campaign.entries.filter(number=paused.number - 1).first()
    start = world_before(scene.world, paused)
    entry = entries.new_entry(submission, action, previous, start)
    inserted = entries.play_entry(submission, entry, start)
    if not isinstance(action, Showing):
        _check_out_of_reach(start, inserted.world, scene.world)
    paused.number += 1
    try:
        again = entries.play_entry(submission, paused, inserted.world)
    except RuleError:
        raise RuleError(AFFECTS_THE_PARTY) from None
    _check_same_outcome(start, inserted.world, scene.world, again.world)
    change = difference(scene.world, again.world)
    with changing_once(submission):
        entries.discard_undone(scene)
        for feature in features():
            feature.entry_moved_on(campaign, campaign.cursor)
        campaign.cursor += 1
        paused.events.all().delete()
        write(campaign, change)
        # In this order, since the paused entry has to give up its number.
        entries.store(again)
        entries.store(inserted)
    return entry


def _check_out_of_reach(start: World, prepared: World, paused: World) -> None:
    """Refuses a change to where the party were when the paused action began, or are now."""
    # It may be meant to take back what the paused action did, such as closing a door.
    if prepared == start:
        raise RuleError(STILL_OWED)
    change = difference(start, prepared)
    worlds = (start, prepared)
    zones = [world.zones.get(key) for key in change.zones for world in worlds]
    maps = {*change.maps, *change.walls, *change.doors}
    maps |= {zone.map for zone in zones if zone and zone.map}
    changed = [world.characters.get(key) for key in change.characters for world in worlds]
    # One who waits, and gives nothing off, can bear on nobody.
    glowing = {zone.carrier for world in worlds for zone in world.zones.values()}
    maps |= {c.map for c in changed if c and c.map and (not c.is_offstage or c.id in glowing)}
    carriers = {zone.carrier for zone in zones if zone}
    for one in (*start.party, *paused.party):
        is_near = one.map in maps or one.id in carriers or change.zones.keys() & set(one.inside)
        if is_near and one.presence != "archived":
            raise RuleError(AFFECTS_THE_PARTY)


def _check_same_outcome(start: World, prepared: World, paused: World, again: World) -> None:
    """Refuses a change that makes the paused action come out otherwise for anybody."""
    change = difference(start, prepared)
    expected = paused.characters | change.characters
    upset = [one for one in again.with_offstage if one != expected.get(one.id)]
    if upset and all(one.foe for one in upset):
        names = listed([one.name for one in upset])
        raise RuleError(
            f"Dice are still owed, and this would change what happens to {names} in the action "
            "that is waiting. Roll them first."
        )
    own = difference(start, paused)
    is_overlaid = (
        own.zones.keys() & change.zones.keys()
        or own.maps.keys() & change.maps.keys()
        or own.characters.keys() & change.characters.keys()
    )
    if is_overlaid or upset or again.campaign != paused.campaign:
        raise RuleError(AFFECTS_THE_PARTY)
