"""Reading the journal: pages of entries, and one character's events."""

from typing import Any

from django.db.models import F, Q, QuerySet

from campaigns import models
from campaigns.prepared import Prepared, columns_of
from rules.dice.cup import D20S

ENTRIES_A_PAGE = 10
EVENTS_AN_ENTRY = 40
EVENTS_CHARTED = 200
RECENT_EVENTS = 48
HEAVY_FIELDS = ("before", "after", "rolls")
ENTRY_COLUMNS = columns_of(models.Entry, but=HEAVY_FIELDS)

_ENTRIES = Prepared(
    lambda campaign, last: models.Entry.objects.filter(
        campaign=campaign, number__lte=last
    ).order_by("-number")[: ENTRIES_A_PAGE + 1],
    *ENTRY_COLUMNS,
)
_EVENTS_FROM = Prepared(
    lambda entry, first: models.Event.objects.filter(entry=entry, position__gte=first).order_by(
        "position"
    ),
    *columns_of(models.Event),
)
_HALTS = Prepared(
    lambda entry: models.Event.objects.filter(entry=entry, kind="halted").order_by("position"),
    *columns_of(models.Event),
)


def entries_page(campaign: models.Campaign, before: str = "") -> list[models.Entry]:
    """The newest entries before the one with that id, and one more if there are older ones."""
    last = campaign.cursor
    if before:
        number = campaign.entries.filter(pk=before).values_list("number", flat=True).first()
        last = min(last, (number or 0) - 1)
    return _ENTRIES.models(campaign.pk, last)


def newest_events(entry: models.Entry) -> list[models.Event]:
    first = entry.event_count - EVENTS_AN_ENTRY
    return _EVENTS_FROM.models(entry.pk, first) if entry.event_count else []


def halts(entry: models.Entry) -> list[models.Event]:
    return _HALTS.models(entry.pk) if entry.event_count else []


def events_of(characters: list[str], **filters: Any) -> QuerySet[models.Event]:
    """Their events that have not been undone, newest first."""
    events = models.Event.objects.filter(character__in=characters, entry__undone=False, **filters)
    return events.annotate(version_id=F("entry__version")).order_by("-id")  # type: ignore[no-redef]


def known_to_player(
    character: str, withheld: str, after: int, *, dark: bool
) -> QuerySet[models.Event]:
    """In the dark, that is what the character felt and the dice that their player threw.
    What the `withheld` entry holds `after` that time is left out."""
    events = events_of([character]).exclude(kind="halted").exclude(entry=withheld, at__gt=after)
    return (
        events.filter(Q(felt=True) | Q(kind__in=sorted(D20S), entry__open_rolls=True))
        if dark
        else events
    )


def _newest(count: int, *columns: str) -> dict[bool, Prepared[models.Event]]:
    def prepare(dark: bool) -> Prepared[models.Event]:
        return Prepared(
            lambda who, withheld, after: known_to_player(who, withheld, after, dark=dark)[:count],
            *columns,
        )

    return {dark: prepare(dark) for dark in (False, True)}


RECENT = _newest(RECENT_EVENTS, *columns_of(models.Event), "version_id")
CHARTED = _newest(EVENTS_CHARTED, "at", "con", "creep", "exhaustion")
