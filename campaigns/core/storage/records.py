"""Turns the engine's values into JSON and back, for the database and for archives alike.

A key that its type does not have is an error.
"""

import hashlib
import struct
from collections.abc import Iterable
from itertools import starmap
from typing import Any

import msgspec
from msgspec import structs

from campaigns import models
from rules.engine.character import Character
from rules.engine.patch import Patch
from rules.space.maps import Track

_POINT = struct.Struct("<3d")

Record = dict[str, Any]


def pack(track: Track) -> bytes:
    return b"".join(starmap(_POINT.pack, track))


def unpack(points: bytes | memoryview) -> Track:
    return tuple(_POINT.iter_unpack(points))


class Tracks:
    """Holds the tracks that one job reads or writes. A key always gives the same object.

    A walk's track is long, and a whole group shares it. So it is stored once, under a key.
    """

    def __init__(self) -> None:
        self.by_key: dict[str, Track] = {}

    def __getitem__(self, key: str) -> Track:
        return self.by_key[key]

    def add(self, track: Track) -> str:
        """Adds a track, and returns its key."""
        for key, known in self.by_key.items():
            if known is track:
                return key
        key = hashlib.blake2b(pack(track), digest_size=16).hexdigest()
        self.by_key.setdefault(key, track)
        return key

    def load(self, campaign_id: str, keys: Iterable[str]) -> None:
        if missing := set(keys) - self.by_key.keys():
            rows = models.Track.objects.filter(campaign=campaign_id, key__in=missing)
            for key, points in rows.values_list("key", "points"):
                self.by_key[key] = unpack(points)

    def save(self, campaign_id: str) -> None:
        if not self.by_key:
            return
        stored = models.Track.objects.filter(campaign=campaign_id, key__in=self.by_key)
        models.Track.objects.bulk_create(
            models.Track(campaign_id=campaign_id, key=key, points=pack(self[key]))
            for key in self.by_key.keys() - set(stored.values_list("key", flat=True))
        )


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


def record_patches(entry: models.Entry, before: Patch, after: Patch) -> None:
    """Gives an entry its undo and redo, and stores the tracks that they name."""
    tracks = Tracks()
    entry.before = encode_patch(before, tracks)
    entry.after = encode_patch(after, tracks)
    tracks.save(entry.campaign_id)
