"""A walk's track is long, and a whole group shares it. So it is stored once, under a key."""

import hashlib
import struct
from collections.abc import Iterable
from itertools import starmap

from campaigns import models
from rules.space.places import Track

_POINT = struct.Struct("<3d")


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
