"""The journal as the GM reads it back: by chapter, oldest first, and narrowed by a search.

Entries are stored as numbers and worded when they are shown, so a search reads them one by one.
"""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import msgspec

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core.presenters.events import wording_of
from campaigns.core.presenters.phrases import plain
from campaigns.core.scene import Scene
from campaigns.core.storage.history import with_events
from campaigns.journal import entries as journal
from campaigns.journal.entries import Item, Line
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
"""Entries and events, in one request."""


@dataclass(frozen=True)
class Query:
    words: list[re.Pattern[str]]
    day: int | None
    """“Day 2” is no pair of words, but the day on which to look. The first day is 0."""

    @classmethod
    def read(cls, typed: str) -> "Query":
        text = _searchable(typed)
        day = _A_DAY.search(text)
        words = _A_DAY.sub(" ", text, count=1).split()
        return cls([_pattern(word) for word in words], int(day[1]) - 1 if day else None)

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
    """A word is found within others, but 2 is not found in 12, nor Di in died."""
    if word.isdecimal():
        return re.compile(rf"(?<![0-9]){word}(?![0-9])")
    return re.compile(rf"\b{word}\b" if re.fullmatch("[a-z]{1,2}", word) else re.escape(word))


def _searchable(text: str) -> str:
    """Returns it without case or accents, and with the marks that a keyboard has."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_AS_TYPED)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.replace('"', " ").casefold()


@dataclass(frozen=True)
class Shown:
    """An entry or a passage."""

    item: Item | None = None
    lines_left_out: int = 0
    why: str = ""
    """Why it was found, where its lines do not show that."""
    passage: models.Passage | None = None


@dataclass
class Leaf:
    shown: list[Shown] = field(default_factory=list)
    read_to: int | None = None
    """The number of the last entry that was read, if there are more."""


def leaf(scene: Scene, chapter: Chapter, typed: str, after: int) -> Leaf:
    """Returns what follows the entry numbered `after`, and matches what was typed."""
    query, found = Query.read(typed), Leaf()
    passages = deque(_passages(scene, chapter.passages(scene).filter(after__gte=after), query))
    entries = chapter.entries(scene).filter(number__gt=after).defer("before", "after", "rolls")
    last, read, count = chapter.last(scene), 0, 0
    for entry, rows in with_events(entries, with_folded=False):
        while passages and passages[0].after < entry.number:
            found.shown.append(Shown(passage=passages.popleft()))
        if shown := _if_matching(scene, entry, [row.typed for row in rows], query):
            found.shown.append(shown)
            count += 1
        read += 1 + len(rows)
        if (count == ENTRIES_A_PAGE or read >= MOST_READ) and entry.number < last:
            found.read_to = entry.number
            return found
    found.shown += [Shown(passage=passage) for passage in passages]
    return found


def _passages(
    scene: Scene, passages: Iterable[models.Passage], query: Query
) -> list[models.Passage]:
    found = [one for one in passages if query.is_in(f"{one.get_kind_display()} {one.text}")]
    if query.day is None:
        return found
    clocks = clocks_after(scene, {one.after for one in found})
    return [one for one in found if query.covers(clocks[one.after]) or query.day_is_in(one.text)]


def _if_matching(
    scene: Scene, entry: models.Entry, events: list[Event], query: Query
) -> Shown | None:
    events = [event for event in events if query.covers(event.at)]
    if not events and not _runs_on_day(entry, query):
        return None
    # A search has to see each member of a crowd.
    item = journal.item(scene, entry, events, whole=not query.words and query.day is None)
    texts = [f"{line.who} {plain(line.phrase)}" for line in item.lines]
    scores = [query.count_in(text) for text in texts]
    # The lines that hold most of the words, in their own order.
    places = sorted(range(len(texts)), key=lambda place: -scores[place])[:LINES_AN_ENTRY]
    unseen = [*_news(entry, events), *_places(entry)] if query.words else []
    if not query.is_in(" ".join([item.title, item.when, *texts, *unseen])):
        return None
    marked = [
        replace(line, is_hit=score > 0) for line, score in zip(item.lines, scores, strict=True)
    ]
    lines = _only(marked, set(places))
    matching = [f"“{name}”" for name in dict.fromkeys(unseen) if query.count_in(name)]
    why = f"Found by {listed_briefly(matching)}." if matching else ""
    if not events and not query.covers(entry.started):
        why = f"{why} It ends on {format_clock(entry.ended)}.".lstrip()
    return Shown(replace(item, lines=lines, is_last=False), len(marked) - len(lines), why)


def _runs_on_day(entry: models.Entry, query: Query) -> bool:
    if query.day is None or query.covers(entry.started):
        return True
    if entry.action["do"] == SetClock.__struct_config__.tag:
        return query.covers(entry.ended)
    return entry.started < query.day * DAY < entry.ended


def _news(entry: models.Entry, events: list[Event]) -> Iterator[str]:
    """Yields the dashboard's words that its lines do not hold, such as a sickness's folk name."""
    rules = queries.rules_at(entry.version_id)
    for event in events:
        wording = wording_of(rules, event)
        if wording.narration and (narration := wording.narration(rules, event)):
            yield narration.news
        if wording.milestone:
            yield wording.milestone(rules, event)


def _places(entry: models.Entry) -> list[str]:
    """All that a recap or a badge could name for it."""
    ledger = msgspec.convert(entry.ledger, Ledger)
    sites = (s for one in ledger.journeys for s in (*one.departure, *one.through, *one.arrival))
    names = [site.name for site in sites] + [one.map_name for one in ledger.journeys]
    return names + [origin.name for stint in ledger.stints for origin in stint.origins]


def _only(lines: list[Line], places: set[int]) -> list[Line]:
    """A line that is left out passes its time on to the next."""
    kept, when = [], ""
    for place, line in enumerate(lines):
        when = line.when or when
        if place in places:
            kept.append(replace(line, when=when))
            when = ""
    return kept
