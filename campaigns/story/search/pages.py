"""Makes a page of the journal: a chapter oldest first, or what a search finds newest first."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Q, QuerySet

from campaigns import models
from campaigns.core.commit.batches import in_groups
from campaigns.core.presenters.phrases import plain
from campaigns.core.scene import Scene
from campaigns.core.storage.history import PATCH_FIELDS, unfolded_events
from campaigns.journal.entries import Item, Line, item
from campaigns.story.chapters import Chapter, Position, clocks_after, position_of
from campaigns.story.edition import edition
from campaigns.story.search.query import Query
from campaigns.story.search.texts import COLUMNS, Sieve, unseen_words
from rules.actions.time import SetClock
from rules.engine.events import Event
from rules.units.clock import DAY, format_clock
from rules.units.words import listed_briefly

ITEMS_A_PAGE = 50
EVENTS_A_PAGE = 20_000
"""A page of very long entries ends sooner."""
LINES_AN_ENTRY = 12
TEXTS_AT_ONCE = 2500
NOTES_AT_ONCE = 500


class Match(NamedTuple):
    item: Item
    lines_left_out: int
    why: str
    """This says why the entry was found, where its lines do not show that."""


class _Found(NamedTuple):
    position: Position
    shown: Match | models.Passage
    events: int = 0


def read_page(
    chapter: Chapter, query: Query, past: Position | None
) -> tuple[list[Match | models.Passage], Position | None]:
    """Returns the entries, chapters and notes that match, going on from the position `past`.
    If there are more, it also returns the position of the page's last."""
    page: list[_Found] = []
    both = _chapters_and_notes(chapter, query, past), _entries(chapter, query, past)
    for found in heapq.merge(*both, key=lambda one: one.position, reverse=not query.is_blank):
        if len(page) == ITEMS_A_PAGE or sum(one.events for one in page) >= EVENTS_A_PAGE:
            return [one.shown for one in page], page[-1].position
        page.append(found)
    return [one.shown for one in page], None


def _chapters_and_notes(chapter: Chapter, query: Query, past: Position | None) -> Iterator[_Found]:
    within = chapter.chapters_and_notes()
    size = ITEMS_A_PAGE + 1 if query.is_blank else NOTES_AT_ONCE
    while batch := list(_beyond(within, query, past)[:size]):
        found = [one for one in batch if query.is_in(f"{one.get_kind_display()} {one.text}")]
        if query.day is not None:
            clocks = clocks_after(chapter.scene, {one.after for one in found})
            found = [n for n in found if query.covers(clocks[n.after]) or query.day_is_in(n.text)]
        yield from (_Found(position_of(one), one) for one in found)
        past = position_of(batch[-1])


def _beyond(
    passages: QuerySet[models.Passage], query: Query, past: Position | None
) -> QuerySet[models.Passage]:
    if query.is_blank:
        return passages.filter(past.later) if past else passages
    return (passages.filter(past.earlier) if past else passages).reverse()


def _entries(chapter: Chapter, query: Query, past: Position | None) -> Iterator[_Found]:
    numbers = _candidates(chapter, query, past)
    rows = chapter.scene.campaign.entries.defer(*PATCH_FIELDS)
    rows = rows.order_by("number" if query.is_blank else "-number")
    for batch in in_groups(numbers, ITEMS_A_PAGE + 1):
        for entry, events in unfolded_events(list(rows.filter(number__in=batch))):
            if match := _match(chapter.scene, entry, events, query):
                yield _Found(Position(entry.number), match, len(events))


def _candidates(chapter: Chapter, query: Query, past: Position | None) -> Iterator[int]:
    """Yields the numbers of the entries that are worth putting into words, in the page's order."""
    if query.is_blank:
        yield from range(max(chapter.after, past.after if past else 0) + 1, chapter.last + 1)
        return
    last = min(chapter.last, past.last_entry_before) if past else chapter.last
    sieve = Sieve(chapter.scene, query)
    columns = (f"search_text__{name}" for name in COLUMNS)
    rows = _near_day(chapter.scene.campaign.entries.order_by("-number"), query)
    texts = rows.values_list("number", "started", "ended", *columns)
    for top in range(last, chapter.after, -TEXTS_AT_ONCE):
        batch = texts.filter(number__gt=max(chapter.after, top - TEXTS_AT_ONCE), number__lte=top)
        for number, started, ended, worded_by, *text in batch:
            # Of an entry that runs over several days, only that day's part is searched.
            is_known = worded_by == edition() and query.covers(started) and query.covers(ended)
            if not is_known or sieve.passes(*text):
                yield number


def _near_day(entries: QuerySet[models.Entry], query: Query) -> QuerySet[models.Entry]:
    if query.day is None:
        return entries
    first = query.day * DAY
    last = first + DAY - 1
    touches = Q(started__range=(first, last)) | Q(ended__range=(first, last))
    return entries.filter(touches | Q(started__lt=first, ended__gt=last))


def _match(scene: Scene, entry: models.Entry, events: list[Event], query: Query) -> Match | None:
    events = [event for event in events if query.covers(event.at)]
    if not events and not _runs_on_day(entry, query):
        return None
    # A search has to see each member of a crowd.
    shown = item(scene, entry, events, whole=query.is_blank)
    texts = [f"{line.who} {plain(line.phrase)}" for line in shown.lines]
    unseen = unseen_words(entry, events) if query.words else []
    if not query.is_in(" ".join([shown.title, shown.when, *texts, *unseen])):
        return None
    lines = _best_lines(shown.lines, [query.count_in(text) for text in texts])
    matching = [f"“{name}”" for name in dict.fromkeys(unseen) if query.count_in(name)]
    why = f"Found by {listed_briefly(matching)}." if matching else ""
    if not events and not query.covers(entry.started):
        why = f"{why} It ends on {format_clock(entry.ended)}.".lstrip()
    return Match(replace(shown, lines=lines, is_last=False), len(texts) - len(lines), why)


def _runs_on_day(entry: models.Entry, query: Query) -> bool:
    if query.day is None or query.covers(entry.started):
        return True
    if entry.action["do"] == SetClock.__struct_config__.tag:
        return query.covers(entry.ended)
    return entry.started < query.day * DAY < entry.ended


def _best_lines(lines: list[Line], scores: list[int]) -> list[Line]:
    """Keeps those that hold most of the words. One that is left out passes its time on."""
    best = sorted(range(len(lines)), key=lambda place: -scores[place])[:LINES_AN_ENTRY]
    kept = []
    when = ""
    for place, line in enumerate(lines):
        when = line.when or when
        if place in best:
            kept.append(replace(line, when=when, matches_search=scores[place] > 0))
            when = ""
    return kept
