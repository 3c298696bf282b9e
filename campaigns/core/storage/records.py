"""Turns the engine's values into JSON and back, for the database and for archives alike.

A key that its type does not have is an error.
"""

from collections.abc import Iterable
from typing import Any

import msgspec
from msgspec import structs

from campaigns.core.storage.tracks import Tracks
from rules.engine.patch import Patch
from rules.engine.state import Character

Record = dict[str, Any]


def encode_character(character: Character, tracks: Tracks) -> Record:
    """Encodes a character, whose walk holds only a key. Its track is added to `tracks`."""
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
    """Returns the keys of the tracks that decoding these characters will ask for."""
    return {record["walk"]["track"] for record in characters if record and record.get("walk")}


def encode_patch(patch: Patch, tracks: Tracks) -> Record:
    record: Record = msgspec.to_builtins(structs.replace(patch, characters={}))
    record["characters"] = {
        key: encode_character(character, tracks) if character else None
        for key, character in patch.characters.items()
    }
    return record


def decode_patch(record: Record, tracks: Tracks, kind: type[Character]) -> Patch:
    rest = dict(record)
    characters = rest.pop("characters", {})
    patch = msgspec.convert(rest, Patch)
    patch.characters = {
        key: None if character is None else decode_character(character, tracks, kind)
        for key, character in characters.items()
    }
    return patch
