"""Reads the journal back for the GM: by chapter, oldest first, and narrowed by a search.

Entries are stored as numbers and worded when they are shown, so a search reads them one by one.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec

from campaigns import models
from campaigns.core.presenters.phrases import plain
from campaigns.core.registry import wording_of
from campaigns.core.scene import Scene, rules_at
from campaigns.core.storage.history import with_events
from campaigns.journal.entries import Item, Line, item
from campaigns.story.chapters import Chapter, clocks_after
from rules.actions.time import SetClock
from rules.engine.events import Event
from rules.engine.ledger import Ledger
from rules.units.clock import DAY, format_clock
from rules.units.words import listed_briefly

_AS_TYPED = str.maketrans("‘’“”−–×", "''\"\"--x")
_A_DAY = re.compile(r"\bday ?([0-9]{1,6})\b,?")

ENTRIES_A_PAGE = 50
LINES_AN_ENTRY = 12
MOST_READ = 20_000
"""One request reads no more entries and events than this."""


class Query:
    def __init__(self, typed: str) -> None:
        text = _searchable(typed)
        # “Day 2” is no pair of words, but the day on which to look. The first day is 0.
        self.day = int(found[1]) - 1 if (found := _A_DAY.search(text)) else None
        self.words = [_pattern(word) for word in _A_DAY.sub(" ", text, count=1).split()]

    def covers(self, time: int) -> bool:
        return self.day is None or time // DAY == self.day

    def day_is_in(self, text: str) -> bool:
        return any(int(day) - 1 == self.day for day in _A_DAY.findall(_searchable(text)))

    def count_in(self, text: str) -> int:
        """Returns how many of its words the text holds."""
        searchable = _searchable(text) if self.words else ""
        return sum(bool(word.search(searchable)) for word in self.words)

    def is_in(self, text: str) -> bool:
        return self.count_in(text) == len(self.words)


def _pattern(word: str) -> re.Pattern[str]:
    """Finds a word within others, but not 2 in 12, nor Di in died."""
    if word.isdecimal():
        return re.compile(rf"(?<![0-9]){word}(?![0-9])")
    return re.compile(rf"\b{word}\b" if re.fullmatch("[a-z]{1,2}", word) else re.escape(word))


def _searchable(text: str) -> str:
    """Returns it without case or accents, and with the marks that a keyboard has."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_AS_TYPED)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.replace('"', " ").casefold()


class Match(NamedTuple):
    item: Item
    lines_left_out: int
    why: str
    """This says why the entry was found, where its lines do not show that."""


def read_page(
    chapter: Chapter, query: Query, after: int
) -> tuple[list[Match | models.Passage], int | None]:
    """Returns the entries, chapters and notes that follow entry number `after` and match.
    If there is more to read, it also returns the number of the last entry that was read."""
    found: list[Match | models.Passage] = []
    waiting = deque(_chapters_and_notes(chapter, query, after))
    entries = chapter.entries().filter(number__gt=after).defer("before", "after", "rolls")
    read = matches = 0
    for entry, rows in with_events(entries, with_folded=False):
        while waiting and waiting[0].after < entry.number:
            found.append(waiting.popleft())
        if match := _match(chapter.scene, entry, [row.typed for row in rows], query):
            found.append(match)
            matches += 1
        read += 1 + len(rows)
        if (matches == ENTRIES_A_PAGE or read >= MOST_READ) and entry.number < chapter.last:
            return found, entry.number
    return [*found, *waiting], None


def _chapters_and_notes(chapter: Chapter, query: Query, after: int) -> list[models.Passage]:
    later = chapter.chapters_and_notes().filter(after__gte=after)
    found = [one for one in later if query.is_in(f"{one.get_kind_display()} {one.text}")]
    if query.day is None:
        return found
    clocks = clocks_after(chapter.scene, {one.after for one in found})
    return [one for one in found if query.covers(clocks[one.after]) or query.day_is_in(one.text)]


def _match(scene: Scene, entry: models.Entry, events: list[Event], query: Query) -> Match | None:
    events = [event for event in events if query.covers(event.at)]
    if not events and not _runs_on_day(entry, query):
        return None
    # A search has to see each member of a crowd.
    shown = item(scene, entry, events, whole=not query.words and query.day is None)
    texts = [f"{line.who} {plain(line.phrase)}" for line in shown.lines]
    unseen = [*_news(entry, events), *_places(entry)] if query.words else []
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


def _news(entry: models.Entry, events: list[Event]) -> Iterator[str]:
    """Yields the dashboard's words that its lines do not hold, such as a sickness's folk name."""
    rules = rules_at(entry.version_id)
    for event in events:
        wording = wording_of(rules, event)
        if wording.narration and (narration := wording.narration(rules, event)):
            yield narration.news
        if wording.milestone:
            yield wording.milestone(rules, event)


def _places(entry: models.Entry) -> list[str]:
    """Returns all that a recap or a medical record could name for it."""
    ledger = msgspec.convert(entry.ledger, Ledger)
    sites = (s for one in ledger.journeys for s in (*one.departure, *one.through, *one.arrival))
    names = [site.name for site in sites] + [one.map_name for one in ledger.journeys]
    return names + [origin.name for stint in ledger.stints for origin in stint.origins]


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
