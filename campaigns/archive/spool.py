"""A checked journal waits on disk as finished rows, so that the database is locked briefly."""

import pickle
from dataclasses import dataclass
from io import SEEK_END
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.conf import settings
from django.db import connection
from django.db.models import Model

from campaigns import models
from campaigns.archive import format
from campaigns.archive.reading import Played
from campaigns.core.storage.records import Tracks, encode_patch, pack, unpack
from rules.errors import RuleError
from rules.space.places import Track

BATCH_BYTES = 2**20
MOST_TRACKS_IN_MEMORY = 100
"""It is enough for every walk that is under way at once."""
Row = dict[str, Any]
_PLAIN_COLUMNS = ("started", "typed", "open_rolls", "discreet", "stop_at", "hurried", "hurried_at")


@dataclass
class JournalSpool:
    file: IO[bytes]
    tracks: Tracks
    count: int = 0

    def add(self, entry: format.Entry, played: Played, **columns: object) -> None:
        row: Row = {
            "id": models.random_id(),
            "action": _as_json(played.action),
            "rolls": _as_json(entry.rolls),
            "owed": _as_json(entry.owed),
            "before": _as_json(encode_patch(played.before, self.tracks)),
            "after": _as_json(encode_patch(played.after, self.tracks)),
            "ledger": _as_json(entry.ledger),
            "played": 0,
            "ended": played.after.campaign.clock,
            "left": played.after.campaign.left,
            "event_count": len(entry.events),
            **{name: getattr(entry, name) for name in _PLAIN_COLUMNS},
            **columns,
        }
        events = [_event_row(row["id"], *pair) for pair in enumerate(entry.events)]
        pickle.dump((row, events), self.file)
        self.count += 1

    def save(self) -> None:
        """Inserts the rows in order, which gives the events rising ids."""
        self.file.seek(0)
        entries = []
        events = []
        start = 0
        for number in range(1, self.count + 1):
            entry, its_events = pickle.load(self.file)
            entries.append(entry)
            events += its_events
            if number == self.count or self.file.tell() - start > BATCH_BYTES:
                _insert(models.Entry, entries)
                _insert(models.Event, events)
                entries.clear()
                events.clear()
                start = self.file.tell()


class TrackSpool(Tracks):
    """Keeps a whole journal's tracks on disk, since there can be any number of them."""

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
        if len(self.by_key) > MOST_TRACKS_IN_MEMORY:
            del self.by_key[next(iter(self.by_key))]


def spool_file() -> IO[bytes]:
    # Not in the system's temporary folder, which may be held in memory.
    return TemporaryFile(dir=settings.DATA_DIR)


def _event_row(entry_id: str, position: int, event: format.Event) -> Row:
    row = msgspec.structs.asdict(event) | {"entry_id": entry_id, "position": position}
    row["character_id"] = row.pop("who")
    return row | {"data": _as_json(event.data), "numbers": _as_json(event.numbers)}


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _insert(model: type[Model], rows: list[Row]) -> None:
    """Inserts rows in SQL, since `bulk_create` would hold the write lock four times as long,
    and a long journal would then have other campaigns' actions refused."""
    if not rows:
        return
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    marks = ", ".join("%s" for _ in rows[0])
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [tuple(row.values()) for row in rows])
