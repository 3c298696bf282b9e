"""The engine's values as JSON, for the database and for archives alike.

Each kind is decoded in one function here. A key that its type does not have is an error.
"""

from collections.abc import Iterable

import msgspec
from msgspec import structs

from campaigns.tracks import Tracks
from campaigns.upgrades import Record, upgrade_patch
from rules.actions import Action
from rules.actions.registry import load_action
from rules.engine.patch import Patch
from rules.engine.state import Character
from rules.errors import RuleError

STATE_VERSION = 6
PATCH_VERSION = 8
ACTION_VERSION = 7
"""An entry keeps the version that it was first played at, so that a replay can follow suit."""


def check_version(what: str, version: int, newest: int) -> None:
    if version > newest:
        raise RuleError(
            f"{what} is version {version}, and this Radsite reads up to version {newest}. "
            "Update Radsite to open it."
        )


def decode_action(record: Record, version: int) -> Action:
    check_version("An action", version, ACTION_VERSION)
    return load_action(record)


def encode_character(character: Character, tracks: Tracks) -> Record:
    """A walk holds only the key of its track, which is added to `tracks`."""
    if not character.walk:
        return dict(msgspec.to_builtins(character))
    trackless = structs.replace(character, walk=structs.replace(character.walk, track=()))
    record: Record = msgspec.to_builtins(trackless)
    record["walk"]["track"] = tracks.add(character.walk.track)
    return record


def decode_character(record: Record, tracks: Tracks, kind: type[Character]) -> Character:
    walk = record.get("walk")
    if not walk:
        return msgspec.convert(record, kind)
    character = msgspec.convert(record | {"walk": walk | {"track": ()}}, kind)
    assert character.walk
    character.walk.track = tracks[walk["track"]]
    return character


def track_keys(characters: Iterable[Record | None]) -> set[str]:
    """The tracks that decoding these characters will ask for."""
    return {record["walk"]["track"] for record in characters if record and record.get("walk")}


def encode_patch(patch: Patch, tracks: Tracks) -> Record:
    record: Record = msgspec.to_builtins(structs.replace(patch, characters={}))
    record["characters"] = {
        key: encode_character(character, tracks) if character else None
        for key, character in patch.characters.items()
    }
    record["version"] = PATCH_VERSION
    return record


def current_patch(record: Record, tracks: Tracks) -> Record:
    """A stored patch as the present version has it. The journal is never rewritten."""
    check_version("An entry’s undo or redo", record["version"], PATCH_VERSION)
    return upgrade_patch(record, tracks.add) if record["version"] == 2 else record


def decode_patch(record: Record, tracks: Tracks, kind: type[Character]) -> Patch:
    rest = dict(current_patch(record, tracks))
    del rest["version"]
    characters = rest.pop("characters", {})
    patch = msgspec.convert(rest, Patch)
    patch.characters = {
        key: None if character is None else decode_character(character, tracks, kind)
        for key, character in characters.items()
    }
    return patch
