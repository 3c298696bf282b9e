"""Reads a journal of any length, a few entries at a time."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from django.db.models import QuerySet

from campaigns import models

ENTRIES_AT_ONCE = 200
EVENTS_AT_ONCE = 5000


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
