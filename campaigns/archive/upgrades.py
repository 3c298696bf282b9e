"""Reads an archive of any release as if this one had written it."""

from collections.abc import Iterable
from importlib.resources import files
from typing import Any

import msgspec

from campaigns.archive import format
from campaigns.archive.reading import Archive
from campaigns.core.storage.records import Record, Tracks
from campaigns.migrations import _upgrades
from rules.homebrew.library import built_in, read_ruleset
from rules.ruleset import Ruleset
from rules.space.maps import Track

FIRST_RELEASE = 1
"""It is the version that 0.1.0 wrote. 0.9.0 wrote version 8."""
_OWN_NUMBER = {"disease": "creep", "exhaustion": "exhaustion"}


class Upgraded:
    """Gives an archive's records in today's format. The campaign must be read before any entry."""

    def __init__(self, archive: Archive, tracks: Tracks) -> None:
        self._archive = archive
        self._tracks = tracks
        self._campaign: Record = {}
        self._shown: dict[str, Record] = {}

    def tracks(self) -> Iterable[Any]:
        return () if self._archive.version == FIRST_RELEASE else self._archive.lines(format.TRACKS)

    def campaign(self) -> Record:
        self._campaign = msgspec.convert(self._archive.record(format.CAMPAIGN), Record)
        if self._archive.version == FIRST_RELEASE:
            self._upgrade_first_campaign()
        if self._archive.version < format.VERSION:
            self._upgrade_campaign()
        return self._campaign

    def entry(self, entry: Record, number: int) -> Record:
        if self._archive.version == FIRST_RELEASE:
            self._upgrade_first_entry(entry)
        if self._archive.version < format.VERSION:
            entry.pop("action_version", None)
            for event in entry["events"]:
                _upgrades.upgrade_event(event["kind"], event.pop("data_version"), event["data"])
            undone = number > self._campaign["settings"]["cursor"]
            self._journal.upgrade_entry(entry, entry["events"], undone=undone)
        return entry

    def _upgrade_first_campaign(self) -> None:
        for kind, field in _upgrades.SHOWN_BY.items():
            for key, row in self._campaign[kind].items():
                self._shown[key] = {field: row.pop(field)}
                if row["state"]:
                    row["state"].update(self._shown[key])
        for row in self._campaign["characters"].values():
            row["requests"] = _upgrades.listed_requests(row.pop("request"))

    def _upgrade_first_entry(self, entry: Record) -> None:
        _upgrades.add_shown(entry["action"], [entry["before"], entry["after"]], self._shown)
        kept = "con", _OWN_NUMBER[self._ruleset(self._campaign["version"])["mechanic"]]
        for event in entry["events"]:
            numbers = {name: event.pop(name) for name in ("con", "creep", "exhaustion")}
            event["numbers"] = {name: numbers[name] for name in kept if numbers[name] is not None}
            event["data_version"] = 1

    def _upgrade_campaign(self) -> None:
        zones = {key: row["state"] for key, row in self._campaign["zones"].items() if row["state"]}
        self._journal = _upgrades.Journal(self._ruleset, zones, self._keep_track)
        characters = [row["state"] for row in self._campaign["characters"].values() if row["state"]]
        if any(one.get("walk") and not one["walk"].get("speed") for one in characters):
            for entry in self._archive.lines(format.JOURNAL):
                self._journal.note_paces(entry)
        for character in characters:
            self._journal.upgrade_character(character)

    def _ruleset(self, key: str) -> Any:
        return self._campaign["versions"][key]["rules"]

    def _keep_track(self, track: object) -> str:
        return self._tracks.add(msgspec.convert(track, Track))


def as_built_in_now(rules: Ruleset) -> Ruleset:
    """Returns today's version, if these are a built-in's tables as an earlier release had them."""
    for file in (files("rules.homebrew") / "data" / "released").iterdir():
        if read_ruleset(file.read_bytes()) == rules:
            return built_in(file.name.partition(".")[0])
    return rules
