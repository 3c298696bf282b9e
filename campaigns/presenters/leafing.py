"""The journal as the GM reads it back: by chapter, oldest first, and narrowed by a search.

Entries are stored as numbers and worded when they are shown, so a search reads them one by one.
"""

import unicodedata
from collections import deque
from dataclasses import dataclass, field, replace

import msgspec

from campaigns import models, queries
from campaigns.archive.journal import with_events
from campaigns.chapters import Chapter
from campaigns.presenters import journal
from campaigns.presenters.event_wordings import wording_of
from campaigns.presenters.journal import Item, Line
from campaigns.presenters.phrases import plain
from campaigns.queries import Scene
from rules.engine.events import Event
from rules.engine.ledger import Ledger

ENTRIES_A_PAGE = 50
LINES_AN_ENTRY = 12
MOST_READ = 20_000
"""Entries and events, in one request."""
_AS_TYPED = str.maketrans("‘’“”−–×", "''\"\"--x")


@dataclass(frozen=True)
class Shown:
    """An entry or a passage."""

    item: Item | None = None
    lines_left_out: int = 0
    passage: models.Passage | None = None


@dataclass
class Leaf:
    shown: list[Shown] = field(default_factory=list)
    read_to: int | None = None
    """The number of the last entry that was read, if there are more."""


def leaf(scene: Scene, chapter: Chapter, query: str, after: int) -> Leaf:
    """What follows the entry numbered `after`, and holds every word of the query."""
    words, found = _searchable(query).split(), Leaf()
    passages = deque(
        passage
        for passage in chapter.passages(scene).filter(after__gte=after)
        if _holds(f"{passage.get_kind_display()} {passage.text}", words)
    )
    entries = chapter.entries(scene).filter(number__gt=after).defer("before", "after", "rolls")
    last, read, count = chapter.last(scene), 0, 0
    for entry, rows in with_events(entries, with_folded=False):
        while passages and passages[0].after < entry.number:
            found.shown.append(Shown(passage=passages.popleft()))
        if shown := _if_matching(scene, entry, [row.typed for row in rows], words):
            found.shown.append(shown)
            count += 1
        read += 1 + len(rows)
        if (count == ENTRIES_A_PAGE or read >= MOST_READ) and entry.number < last:
            found.read_to = entry.number
            return found
    found.shown += [Shown(passage=passage) for passage in passages]
    return found


def _if_matching(
    scene: Scene, entry: models.Entry, events: list[Event], words: list[str]
) -> Shown | None:
    # A search has to see each member of a crowd.
    item = journal.item(scene, entry, events, whole=not words)
    texts = [_searchable(f"{line.who} {plain(line.phrase)}") for line in item.lines]
    unseen = [*_news(entry, events), *_places(entry)] if words else []
    if not _holds(" ".join([item.title, item.when, *texts, *unseen]), words):
        return None
    # The lines that hold most of the words, in their own order.
    places = sorted(range(len(texts)), key=lambda n: -sum(word in texts[n] for word in words))
    lines = _only(item.lines, set(places[:LINES_AN_ENTRY]))
    return Shown(replace(item, lines=lines, is_last=False), len(item.lines) - len(lines))


def _news(entry: models.Entry, events: list[Event]) -> list[str]:
    """The dashboard calls a sickness by its folk name, which its lines do not hold."""
    rules = queries.rules_at(entry.version_id)
    narrators = ((wording_of(rules, event).narration, event) for event in events)
    narrations = (narrate(rules, event) for narrate, event in narrators if narrate)
    return [narration.news for narration in narrations if narration]


def _places(entry: models.Entry) -> list[str]:
    """All that a recap or a badge could name for it."""
    ledger = msgspec.convert(entry.ledger or {}, Ledger)
    sites = (s for one in ledger.journeys for s in (*one.departure, *one.through, *one.arrival))
    names = [site.name for site in sites] + [one.map_name for one in ledger.journeys]
    return names + [one.origin.name for one in ledger.exposures]


def _only(lines: list[Line], places: set[int]) -> list[Line]:
    """A line that is left out passes its time on to the next."""
    kept, when = [], ""
    for place, line in enumerate(lines):
        when = line.when or when
        if place in places:
            kept.append(replace(line, when=when))
            when = ""
    return kept


def _holds(text: str, words: list[str]) -> bool:
    searchable = _searchable(text)
    return all(word in searchable for word in words)


def _searchable(text: str) -> str:
    """Without case or accents, and with the marks that a keyboard has."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_AS_TYPED)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.replace('"', " ").casefold()
