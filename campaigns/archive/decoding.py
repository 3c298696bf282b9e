"""Turns an archive's records into the engine's values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import msgspec

from campaigns.archive import format
from campaigns.core.storage.records import decode_character, decode_patch
from campaigns.core.storage.tracks import Tracks
from rules.actions import Action
from rules.actions.registry import load_action
from rules.engine.patch import Patch
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.walls import Walls


@dataclass(frozen=True)
class Played:
    """Holds an entry's action, with its undo and redo."""

    action: Action
    before: Patch
    after: Patch


def read_tracks(records: Iterable[Any], tracks: Tracks) -> None:
    for number, record in enumerate(records, 1):
        if number > format.MOST_TRACKS:
            raise RuleError(f"It has over {format.MOST_TRACKS:,} tracks.")
        track = msgspec.convert(record, format.Track)
        if tracks.add(track.points) != track.key:
            raise RuleError("A track does not match its key.")


def decode_world(campaign: format.Campaign, tracks: Tracks) -> World:
    if campaign.version not in campaign.versions:
        raise RuleError("Its ruleset is missing.")
    kind = mechanic_of(campaign.rules).character_type
    characters = {
        key: decode_character(row.state, tracks, kind)
        for key, row in campaign.characters.items()
        if row.state is not None
    }
    maps = {key: row.state for key, row in campaign.maps.items() if row.state}
    zones = {key: row.state for key, row in campaign.zones.items() if row.state}
    surveys = {key: row.survey for key, row in campaign.maps.items() if row.survey}
    walls = {key: Walls(row.walls) for key, row in campaign.maps.items() if row.walls}
    doors = {key: row.doors for key, row in campaign.maps.items() if row.doors}
    return World(campaign.campaign, characters, maps, zones, surveys, walls, doors)


def decode_played(entry: format.Entry, rules: Ruleset, tracks: Tracks) -> Played:
    kind = mechanic_of(rules).character_type
    return Played(
        load_action(entry.action),
        decode_patch(entry.before, tracks, kind),
        decode_patch(entry.after, tracks, kind),
    )
