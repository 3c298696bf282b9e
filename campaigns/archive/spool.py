"""A checked journal waits on disk as finished rows, so that the database is locked briefly."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

import msgspec
from django.conf import settings
from django.db.models import Model

from campaigns import models
from campaigns.archive import format
from campaigns.prepared import as_json, insert

BATCH_BYTES = 2**20
Row = dict[str, Any]
_JSON_COLUMNS = ("action", "rolls", "owed", "before", "after")
_PLAIN_COLUMNS = ("started", "typed", "open_rolls", "discreet", "stop_at")


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = 0

    def add(self, entry: format.Entry, **columns: object) -> None:
        row: Row = {"id": models.random_id(), "event_count": len(entry.events), "played": 0}
        row |= columns | {"ended": entry.after.campaign.clock, "left": entry.after.campaign.left}
        row |= {name: getattr(entry, name) for name in _PLAIN_COLUMNS}
        row |= {name: as_json(getattr(entry, name)) for name in _JSON_COLUMNS}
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
def spooling() -> Iterator[Spool]:
    # Not the system's temporary folder, which may be held in memory.
    with TemporaryFile(dir=settings.DATA_DIR) as file:
        yield Spool(file)


def _event_row(entry_id: str, position: int, event: format.Event) -> Row:
    row = msgspec.structs.asdict(event) | {"entry_id": entry_id, "position": position}
    row["character_id"], row["data"] = row.pop("who"), as_json(event.data)
    return row


def _insert(model: type[Model], rows: list[Row]) -> None:
    """Without the ORM, whose work on each value would be done while holding the lock."""
    if rows:
        insert(model, list(rows[0]), [tuple(row.values()) for row in rows])
