"""Turns an archive's journal and tracks into rows, and writes them a batch at a time."""

from dataclasses import dataclass, field
from io import SEEK_END
from itertools import pairwise
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.conf import settings

from campaigns import models
from campaigns.archive import format
from campaigns.archive.drafts import Builder
from campaigns.archive.reading import Played
from campaigns.core.commit import batches
from campaigns.core.storage.records import Tracks, encode_patch, pack, unpack
from campaigns.story.search import texts
from rules.engine.events import load_event
from rules.errors import RuleError
from rules.space.maps import Track

BATCH_BYTES = 2**19
MOST_TRACKS_IN_MEMORY = 100
"""It is enough for every walk that is under way at once."""
Row = dict[str, Any]
_PLAIN_COLUMNS = ("started", "typed", "open_rolls", "discreet", "stop_at", "hurried", "hurried_at")


@dataclass
class JournalWriter:
    """It inserts the rows in order, which gives the events rising ids."""

    builder: Builder
    tracks: Tracks
    _entries: list[Row] = field(default_factory=list)
    _events: list[Row] = field(default_factory=list)
    _texts: list[Row] = field(default_factory=list)
    _size: int = 0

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
        self._hold(row, self._entries)
        for position, event in enumerate(entry.events):
            self._hold(_event_row(row["id"], position, event), self._events)
        self._hold(_text_row(row, entry), self._texts)

    def flush(self) -> None:
        entries = batches.Insertion(models.Entry, self._entries)
        events = batches.Insertion(models.Event, self._events)
        search_texts = batches.Insertion(models.SearchText, self._texts)
        with self.builder.batch():
            entries.run()
            events.run()
            search_texts.run()
        self._entries.clear()
        self._events.clear()
        self._texts.clear()
        self._size = 0

    def _hold(self, row: Row, rows: list[Row]) -> None:
        rows.append(row)
        self._size += sum(len(value) for value in row.values() if isinstance(value, str))
        held = len(self._entries) + len(self._events) + len(self._texts)
        if self._size > BATCH_BYTES or held >= batches.ROWS:
            self.flush()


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

    def save_to(self, builder: Builder) -> None:
        for keys in batches.in_groups(self._spans, batches.LARGE_ROWS):
            rows = [
                models.Track(campaign_id=builder.campaign_id, key=key, points=self._read(key))
                for key in keys
            ]
            with builder.batch():
                models.Track.objects.bulk_create(rows)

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


def _text_row(row: Row, entry: format.Entry) -> Row:
    """Words the entry for searching, or the first search would have to word the whole journal."""
    stored = models.Entry(**row | {"action": entry.action, "ledger": entry.ledger})
    events = [
        load_event(one.kind, one.data, one.at, one.who, one.felt, one.numbers)
        for one in entry.events
        if not one.folded
    ]
    text = texts.text_of(stored, events)
    return {name: getattr(text, name) for name in ("entry_id", *texts.COLUMNS)}


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()
