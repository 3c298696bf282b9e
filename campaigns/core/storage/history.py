"""Reading the journal: pages of entries, and one character's events."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from campaigns import models
from rules.dice.cup import D20S
from rules.engine.events import Event, Halted
from rules.engine.stored_events import load_event

ENTRIES_A_PAGE = 10
EVENTS_AN_ENTRY = 40
CROWDS_EVENTS_AN_ENTRY = 80
EVENTS_CHARTED = 200
RECENT_EVENTS = 48
HEAVY_FIELDS = ("before", "after", "rolls", "ledger")
LIGHT_ENTRIES = models.Entry.objects.defer(*HEAVY_FIELDS)


_EVENT_COLUMNS = ("kind", "data", "at", "character", "felt", "numbers")

ENTRIES_AT_ONCE = 200
EVENTS_AT_ONCE = 5000


def read(rows: QuerySet[models.Event]) -> list[Event]:
    return [load_event(*values) for values in rows.values_list(*_EVENT_COLUMNS)]


def read_with_versions(rows: QuerySet[models.Event]) -> list[tuple[str, Event]]:
    """Each with the id of the ruleset version that it was played under."""
    found = rows.values_list("entry__version", *_EVENT_COLUMNS)
    return [(version_id, load_event(*values)) for version_id, *values in found]


class Recorded(NamedTuple):
    """An event, with what it takes from its entry to tell it."""

    number: int
    version_id: str
    event: Event


def read_with_entries(rows: QuerySet[models.Event]) -> list[Recorded]:
    found = rows.values_list("entry__number", "entry__version", *_EVENT_COLUMNS)
    return [Recorded(number, version, load_event(*values)) for number, version, *values in found]


def entries_page(campaign: models.Campaign, before: str = "") -> list[tuple[str, int, int]]:
    """The newest entries before the one with that id, and one more if there are older ones.
    Each is given as its id, its number and the revision that it was last played at."""
    last = campaign.cursor
    if before:
        number = campaign.entries.filter(pk=before).values_list("number", flat=True).first()
        last = min(last, (number or 0) - 1)
    entries = models.Entry.objects.filter(campaign=campaign.pk, number__lte=last)
    newest = entries.order_by("-number").values_list("id", "number", "played")
    return list(newest[: ENTRIES_A_PAGE + 1])


def newest_events(entry: models.Entry, crowded: Collection[str] = ()) -> list[Event]:
    """Those of the `crowded`, who are in crowds, have their own share, and push out no others."""
    if not entry.event_count:
        return []
    newest = _unfolded(entry).order_by("-position")
    if not crowded or entry.event_count <= EVENTS_AN_ENTRY:
        return read(newest[:EVENTS_AN_ENTRY])[::-1]
    of_crowds = read(newest.filter(character__in=crowded)[:CROWDS_EVENTS_AN_ENTRY])
    of_others = read(newest.exclude(character__in=crowded)[:EVENTS_AN_ENTRY])
    return [*reversed(of_others), *reversed(of_crowds)]


def events_left_out(entry: models.Entry, newest: list[Event]) -> int:
    """By `newest_events`, not counting those that are folded."""
    if len(newest) == entry.event_count or len(newest) < EVENTS_AN_ENTRY:
        return 0
    return _unfolded(entry).count() - len(newest)


def _unfolded(entry: models.Entry) -> QuerySet[models.Event]:
    return models.Event.objects.filter(entry=entry.pk, folded=False)


def events_of(characters: list[str], **filters: Any) -> QuerySet[models.Event]:
    """Their events that have not been undone, newest first."""
    events = models.Event.objects.filter(character__in=characters, entry__undone=False, **filters)
    return events.order_by("-id")


def known_to_player(
    character: str, withheld: str, after: int, *, dark: bool, in_full: bool
) -> QuerySet[models.Event]:
    """In the dark, that is what the character felt and the dice that their player threw.
    What the `withheld` entry holds `after` that time is left out, and so are folded events
    for anyone else, unless it is asked for `in_full`."""
    events = events_of([character]).exclude(kind=Halted.kind)
    if withheld:
        events = events.exclude(entry=withheld, at__gt=after)
    if dark:
        return events.filter(Q(felt=True) | Q(kind__in=sorted(D20S), entry__open_rolls=True))
    return events if in_full else events.filter(folded=False)


def with_events(
    entries: QuerySet[models.Entry], *, with_folded: bool = True
) -> Iterator[tuple[models.Entry, list[models.Event]]]:
    """Yields each entry with its events, oldest first. No cursor stays open between batches."""
    number = 0
    while batch := _batch_after(entries, number):
        events = defaultdict(list)
        rows = models.Event.objects.filter(entry__in=batch).order_by("id")
        for event in rows if with_folded else rows.filter(folded=False):
            events[event.entry_id].append(event)
        yield from ((entry, events[entry.pk]) for entry in batch)
        number = batch[-1].number


def _batch_after(entries: QuerySet[models.Entry], number: int) -> list[models.Entry]:
    batch = list(entries.filter(number__gt=number).order_by("number")[:ENTRIES_AT_ONCE])
    totals = accumulate(entry.event_count for entry in batch)
    fitting = [total for total in totals if total <= EVENTS_AT_ONCE]
    return batch[: max(1, len(fitting))]
