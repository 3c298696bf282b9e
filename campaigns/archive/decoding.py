"""An archive's records, of any version, as the engine's values."""

from dataclasses import dataclass

import msgspec

from campaigns import upgrades
from campaigns.archive import format
from campaigns.archive.reading import Archive, blaming
from campaigns.archive.track_spool import TrackSpool
from campaigns.records import current_patch, decode_action, decode_character, decode_patch
from campaigns.upgrades import Record
from rules.actions import Action
from rules.engine.patch import Patch
from rules.engine.state import StatBlock, World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.space.walls import Walls


@dataclass(frozen=True)
class Played:
    """An entry's action, with its undo and redo."""

    action: Action
    before: Patch
    after: Patch


def numbers_kept(rules: Ruleset) -> set[str]:
    """The names of the numbers that each of a character's events holds."""
    return set(mechanic_of(rules).new_character("", 0, StatBlock("")).numbers)


class Decoder:
    def __init__(self, archive: Archive, tracks: TrackSpool) -> None:
        self._archive, self._tracks = archive, tracks
        self._shown: dict[str, Record] = {}
        if archive.version >= 3:
            with blaming(format.TRACKS):
                self._read_tracks()

    def campaign_record(self) -> Record:
        """campaign.json as the present version has it. It is read before any entry."""
        record: Record = self._archive.record(format.CAMPAIGN)
        if self._archive.version < 2:
            self._shown = upgrades.upgrade_campaign(record)
        if self._archive.version < 3:
            for row in record["characters"].values():
                row["state"] = upgrades.upgrade_character(row["state"], self._tracks.add)
        if self._archive.version < 5:
            for row in record["characters"].values():
                row["requests"] = upgrades.upgrade_request(row.pop("request"))
        return record

    def upgrade_entry(self, record: Record, rules: Ruleset) -> None:
        if self._archive.version < 2:
            patches = [record["before"], record["after"]]
            upgrades.upgrade_entry(record["action"], patches, self._shown)
        if self._archive.version < 3:
            numbers = numbers_kept(rules)
            for event in record["events"]:
                upgrades.upgrade_event(event, numbers)
        for side in ("before", "after"):
            record[side] = current_patch(record[side], self._tracks)

    def world(self, campaign: format.Campaign) -> World:
        if campaign.version not in campaign.versions:
            raise RuleError("Its ruleset is missing.")
        kind = mechanic_of(campaign.rules).character_type
        characters = {
            key: decode_character(row.state, self._tracks, kind)
            for key, row in campaign.characters.items()
            if row.state is not None
        }
        maps = {key: row.state for key, row in campaign.maps.items() if row.state}
        zones = {key: row.state for key, row in campaign.zones.items() if row.state}
        surveys = {key: row.survey for key, row in campaign.maps.items() if row.survey}
        walls = {key: Walls(row.walls) for key, row in campaign.maps.items() if row.walls}
        doors = {key: row.doors for key, row in campaign.maps.items() if row.doors}
        return World(campaign.campaign, characters, maps, zones, surveys, walls, doors)

    def played(self, entry: format.Entry, rules: Ruleset) -> Played:
        kind = mechanic_of(rules).character_type
        return Played(
            decode_action(entry.action, entry.action_version),
            decode_patch(entry.before, self._tracks, kind),
            decode_patch(entry.after, self._tracks, kind),
        )

    def _read_tracks(self) -> None:
        for number, record in enumerate(self._archive.lines(format.TRACKS), 1):
            if number > format.MOST_TRACKS:
                raise RuleError(f"It has over {format.MOST_TRACKS:,} tracks.")
            track = msgspec.convert(record, format.Track)
            if self._tracks.add(track.points) != track.key:
                raise RuleError("A track does not match its key.")
