"""Turns events into rows, and reads the journal by its pages or by a character's events."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from msgspec.json import decode

from campaigns import models
from rules.engine.events import Event, event_data, load_event

EVENTS_AN_ENTRY = 40
CROWDS_EVENTS_AN_ENTRY = 80
PATCH_FIELDS = ("before", "after", "rolls")
HEAVY_FIELDS = (*PATCH_FIELDS, "ledger")
LIGHT_ENTRIES = models.Entry.objects.defer(*HEAVY_FIELDS)
ENTRIES_AT_ONCE = 200
EVENTS_AT_ONCE = 5000
_EVENT_COLUMNS = ("kind", "data", "at", "character", "felt", "numbers")


def event_row(entry: models.Entry, position: int, event: Event) -> models.Event:
    return models.Event(
        entry_id=entry.pk,
        position=position,
        character_id=event.who,
        at=event.at,
        kind=event.kind,
        data=event_data(event),
        felt=event.felt,
        folded=event.folded,
        numbers=event.numbers,
    )


def read(rows: QuerySet[models.Event]) -> list[Event]:
    return [load_event(*values) for values in rows.values_list(*_EVENT_COLUMNS)]


class Stored(NamedTuple):
    """Holds an event's columns, and the id of the ruleset version that it was played under."""

    version_id: str
    kind: str
    data: str
    """It is JSON, and is decoded only for an event that is loaded."""
    at: int
    who: str | None
    felt: bool
    numbers: dict[str, int]

    def loaded(self) -> tuple[str, Event]:
        event = load_event(self.kind, decode(self.data), self.at, self.who, self.felt, self.numbers)
        return self.version_id, event


def read_stored(rows: QuerySet[models.Event]) -> list[Stored]:
    data = Cast("data", TextField())
    numbers = Cast("numbers", TextField())
    found = rows.values_list("entry__version", "kind", data, "at", "character", "felt", numbers)
    return [Stored._make((*values, decode(text))) for *values, text in found]


def read_with_versions(rows: QuerySet[models.Event]) -> list[tuple[str, Event]]:
    return [stored.loaded() for stored in read_stored(rows)]


class Recorded(NamedTuple):
    """Holds an event, with what it takes from its entry to tell it."""

    number: int
    version_id: str
    event: Event


def read_with_entries(rows: QuerySet[models.Event]) -> list[Recorded]:
    found = rows.values_list("entry__number", "entry__version", *_EVENT_COLUMNS)
    return [Recorded(number, version, load_event(*values)) for number, version, *values in found]


def newest_events(entry: models.Entry, crowded: Collection[str] = ()) -> list[Event]:
    """Reads an entry's last events. The `crowded` have their own share, and push out no others."""
    if not entry.event_count:
        return []
    newest = entry.events.filter(folded=False).order_by("-position")
    if not crowded or entry.event_count <= EVENTS_AN_ENTRY:
        return read(newest[:EVENTS_AN_ENTRY])[::-1]
    of_crowds = read(newest.filter(character__in=crowded)[:CROWDS_EVENTS_AN_ENTRY])
    of_others = read(newest.exclude(character__in=crowded)[:EVENTS_AN_ENTRY])
    return [*reversed(of_others), *reversed(of_crowds)]


def events_left_out(entry: models.Entry, newest: list[Event]) -> int:
    """Counts the unfolded events that `newest_events` left out."""
    if len(newest) == entry.event_count or len(newest) < EVENTS_AN_ENTRY:
        return 0
    return entry.events.filter(folded=False).count() - len(newest)


def events_of(characters: list[str], **filters: Any) -> QuerySet[models.Event]:
    """Finds their events that have not been undone, newest first."""
    events = models.Event.objects.filter(character__in=characters, entry__undone=False, **filters)
    return events.order_by("-id")


def unfolded_events(entries: Sequence[models.Entry]) -> Iterator[tuple[models.Entry, list[Event]]]:
    """Yields each of these entries in turn, with its events that no other sums up."""
    while batch := _fitting(entries):
        events = defaultdict(list)
        rows = models.Event.objects.filter(entry__in=batch, folded=False).order_by("position")
        for key, *values in rows.values_list("entry", *_EVENT_COLUMNS):
            events[key].append(load_event(*values))
        yield from ((entry, events[entry.pk]) for entry in batch)
        entries = entries[len(batch) :]


def with_events(
    entries: QuerySet[models.Entry],
) -> Iterator[tuple[models.Entry, list[models.Event]]]:
    """Yields each entry with its events, oldest first. No cursor stays open between batches."""
    number = 0
    while batch := _batch_after(entries, number):
        events = defaultdict(list)
        for event in models.Event.objects.filter(entry__in=batch).order_by("id"):
            events[event.entry_id].append(event)
        yield from ((entry, events[entry.pk]) for entry in batch)
        number = batch[-1].number


def _batch_after(entries: QuerySet[models.Entry], number: int) -> Sequence[models.Entry]:
    return _fitting(list(entries.filter(number__gt=number).order_by("number")[:ENTRIES_AT_ONCE]))


def _fitting(batch: Sequence[models.Entry]) -> Sequence[models.Entry]:
    """Returns the first few, whose events can be held in memory together."""
    totals = accumulate(entry.event_count for entry in batch)
    fitting = [total for total in totals if total <= EVENTS_AT_ONCE]
    return batch[: max(1, len(fitting))]
