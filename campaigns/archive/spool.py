"""A checked journal waits on disk as finished rows, so that the database is locked briefly."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.conf import settings
from django.db import connection
from django.db.models import Model

from campaigns import models
from campaigns.archive import format
from campaigns.archive.decoding import Played
from campaigns.records import encode_patch
from campaigns.tracks import Tracks

BATCH_BYTES = 2**20
Row = dict[str, Any]
_PLAIN_COLUMNS = ("started", "typed", "open_rolls", "discreet", "stop_at", "hurried")


class Spool:
    def __init__(self, file: IO[bytes], tracks: Tracks) -> None:
        self._file, self._tracks = file, tracks
        self._count = 0

    def add(self, entry: format.Entry, played: Played, **columns: object) -> None:
        row: Row = {
            "id": models.random_id(),
            "action": _as_json(played.action),
            "rolls": _as_json(entry.rolls),
            "owed": _as_json(entry.owed),
            "before": _as_json(encode_patch(played.before, self._tracks)),
            "after": _as_json(encode_patch(played.after, self._tracks)),
            "ledger": _as_json(entry.ledger),
            "played": 0,
            "ended": played.after.campaign.clock,
            "left": played.after.campaign.left,
            "event_count": len(entry.events),
            **{name: getattr(entry, name) for name in _PLAIN_COLUMNS},
            **columns,
        }
        events = [_event_row(row["id"], *pair) for pair in enumerate(entry.events)]
        pickle.dump((row, events), self._file)
        self._count += 1

    def save(self) -> None:
        """In order, which gives the events rising ids."""
        self._file.seek(0)
        entries, events, start = [], [], 0
        for number in range(1, self._count + 1):
            entry, its_events = pickle.load(self._file)
            entries.append(entry)
            events += its_events
            if number == self._count or self._file.tell() - start > BATCH_BYTES:
                _insert(models.Entry, entries)
                _insert(models.Event, events)
                entries, events, start = [], [], self._file.tell()


@contextmanager
def spooling(tracks: Tracks) -> Iterator[Spool]:
    # Not the system's temporary folder, which may be held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield Spool(file, tracks)


def _event_row(entry_id: str, position: int, event: format.Event) -> Row:
    row = msgspec.structs.asdict(event) | {"entry_id": entry_id, "position": position}
    row["character_id"] = row.pop("who")
    return row | {"data": _as_json(event.data), "numbers": _as_json(event.numbers)}


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _insert(model: type[Model], rows: list[Row]) -> None:
    """In SQL, since `bulk_create` would hold the write lock four times as long, and a long journal
    would then have other campaigns' actions refused."""
    if not rows:
        return
    columns = ", ".join(map(connection.ops.quote_name, rows[0]))
    marks = ", ".join("%s" for _ in rows[0])
    sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({marks})"
    with connection.cursor() as cursor:
        cursor.executemany(sql, [tuple(row.values()) for row in rows])
