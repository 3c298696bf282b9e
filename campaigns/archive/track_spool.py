"""A whole journal's tracks wait on disk, since there can be any number of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings

from campaigns import models
from campaigns.tracks import Tracks, pack, unpack
from rules.errors import RuleError
from rules.space.places import Track

MOST_IN_MEMORY = 100
"""Enough for every walk that is under way at once."""


class TrackSpool(Tracks):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__()
        self._file = file
        self._spans: dict[str, tuple[int, int]] = {}

    def __getitem__(self, key: str) -> Track:
        if key not in self._spans:
            raise RuleError("A walk’s track is missing.")
        if key not in self.by_key:
            self._make_room()
            self.by_key[key] = unpack(self._read(key))
        return self.by_key[key]

    def add(self, track: Track) -> str:
        self._make_room()
        key = super().add(track)
        if key not in self._spans:
            if not track or any(a[0] > b[0] for a, b in pairwise(track)):
                raise RuleError("A walk runs backwards.")
            start = self._file.seek(0, SEEK_END)
            self._spans[key] = start, self._file.write(pack(track))
        return key

    def save(self, campaign_id: str) -> None:
        for key in self._spans:
            models.Track.objects.create(campaign_id=campaign_id, key=key, points=self._read(key))

    def _read(self, key: str) -> bytes:
        start, size = self._spans[key]
        self._file.seek(start)
        return self._file.read(size)

    def _make_room(self) -> None:
        if len(self.by_key) > MOST_IN_MEMORY:
            del self.by_key[next(iter(self.by_key))]


@contextmanager
def spooling_tracks() -> Iterator[TrackSpool]:
    # Not the system's temporary folder, which may be held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield TrackSpool(file)
