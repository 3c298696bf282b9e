"""Finds in the journal what play has cleared off the maps, so that an export can put it back."""

from dataclasses import dataclass, field

from msgspec import structs

from campaigns.core.scene import Scene, action_of, patch_of, rules_at
from rules.actions.gear import PickUp, PutDown
from rules.actions.maps import SaveMap
from rules.actions.monsters import DismissFoes
from rules.engine.character import Character
from rules.engine.patch import Patch
from rules.ruleset import Ruleset
from rules.space.maps import Zone

_TAGS = [kind.__struct_config__.tag for kind in (DismissFoes, PickUp, PutDown, SaveMap)]


@dataclass
class Cleared:
    monsters: list[Character] = field(default_factory=list)
    """These came on at a place, and were then dismissed."""
    zones: dict[str, Zone] = field(default_factory=dict)
    """These are their auras, and the artifacts that were picked up, as they first lay."""


def cleared_in(scene: Scene) -> Cleared:
    cleared = Cleared()
    handled: set[str] = set()
    entries = scene.campaign.entries.filter(number__lte=scene.campaign.cursor, action__do__in=_TAGS)
    for entry in entries.order_by("number").iterator(chunk_size=20):
        action = action_of(entry)
        if isinstance(action, SaveMap):
            _stretch(cleared, action)
            continue
        before = patch_of(entry, "before")
        _refit(before, rules_at(entry.version_id), scene.rules)
        if isinstance(action, DismissFoes):
            _note_dismissed(cleared, before, action)
            continue
        # What the party put down before ever picking it up is their own.
        if isinstance(action, PickUp) and action.zone not in handled:
            cleared.zones |= {key: z for key, z in before.zones.items() if z and key == action.zone}
        handled.update(before.zones)
    return cleared


def _note_dismissed(cleared: Cleared, before: Patch, action: DismissFoes) -> None:
    for monster in map(before.characters.get, action.who):
        if monster and monster.waits_at and not monster.is_offstage:
            # Its artifacts were left lying where it stood.
            monster.gear = [item for item in monster.gear if not item.gear.is_artifact]
            cleared.monsters.append(monster)
            for key, zone in before.zones.items():
                if zone and zone.carrier == monster.id and not zone.artifact:
                    cleared.zones[key] = zone


def _stretch(cleared: Cleared, action: SaveMap) -> None:
    for key, zone in cleared.zones.items():
        if zone.map == action.map.id and zone.centre:
            x, y = zone.centre
            centre = x * action.stretch, y * action.stretch
            cleared.zones[key] = structs.replace(zone, centre=centre)


def _refit(before: Patch, old: Ruleset, new: Ruleset) -> None:
    """Gives a source's level of the same rank for any that the ruleset has since lost."""
    lost = {level.key for level in old.levels} - {level.key for level in new.levels}
    levels = {key: new.source_level(old.strength(key)).key for key in lost}
    for character in filter(None, before.characters.values()):
        character.replace_keys(levels, {})
    for key, zone in before.zones.items():
        if zone and zone.level in levels:
            before.zones[key] = structs.replace(zone, level=levels[zone.level])
