"""Keeps the words of each entry, so that a search need not put the whole journal into words.

Characters' names can change, so a `SearchText` holds none. It holds whom each line is about, and
a title that may name somebody is kept as what it is made from. A search words those as it goes.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache

import msgspec
from django.db import OperationalError
from django.db.models import QuerySet

from campaigns.core.commit.batches import in_groups
from campaigns.core.commit.transactions import locked
from campaigns.core.presenters.phrases import plain
from campaigns.core.presenters.wording import TitleContext, title
from campaigns.core.registry import wording_of
from campaigns.core.scene import Scene, action_of, rules_at
from campaigns.core.storage.history import PATCH_FIELDS, unfolded_events
from campaigns.journal import entries
from campaigns.models import Campaign, Entry, SearchText
from campaigns.story.edition import edition
from campaigns.story.search.query import Query, searchable
from rules.actions.registry import load_action
from rules.engine.character import Character
from rules.engine.events import Event
from rules.engine.ledger import Ledger
from rules.errors import RuleError

MOST_EVENTS_IN_A_COMMIT = 300
"""The text of a longer entry waits for a search, since a commit holds the lock."""
WORDED_AT_ONCE = 200
COLUMNS = ("edition", "words", "subjects", "title")


def keep(entry: Entry, events: Sequence[Event]) -> None:
    """Stores the text of an entry whose unfolded events these are. It needs the lock."""
    if len(events) > MOST_EVENTS_IN_A_COMMIT:
        forget(entry)
    else:
        _save([text_of(entry, events)])


def forget(entry: Entry) -> None:
    SearchText.objects.filter(entry=entry).delete()


def catch_up(campaign: Campaign) -> None:
    """Stores the texts that are missing, as they are after an upgrade."""
    in_force = campaign.entries.filter(number__lte=campaign.cursor)
    missing = list(in_force.exclude(search_text__edition=edition()).values_list("pk", flat=True))
    # A search is only slower without them, so a full disk or a deleted campaign does not stop it.
    with suppress(OperationalError, RuleError):
        for keys in in_groups(missing, WORDED_AT_ONCE):
            _fill_in(campaign, Entry.objects.filter(pk__in=keys))


def _fill_in(campaign: Campaign, batch: QuerySet[Entry]) -> None:
    found = unfolded_events(list(batch.defer(*PATCH_FIELDS)))
    texts = {(entry.pk, entry.played): text_of(entry, events) for entry, events in found}
    with locked(campaign.pk):
        # One may have been played again or discarded meanwhile.
        _save([texts[key] for key in batch.values_list("pk", "played") if key in texts])


def _save(texts: list[SearchText]) -> None:
    SearchText.objects.bulk_create(
        texts, update_conflicts=True, unique_fields=["entry"], update_fields=COLUMNS
    )


class _Nobody(list[Character]):
    """This empty party notes whether a title has looked at it."""

    was_asked = False

    def __iter__(self) -> Iterator[Character]:
        self.was_asked = True
        return iter(())

    def __len__(self) -> int:
        self.was_asked = True
        return 0


def text_of(entry: Entry, events: Sequence[Event]) -> SearchText:
    rules = rules_at(entry.version_id)
    told = entries.worth_telling(events)
    texts = [entries.opening_time(entry, told), *unseen_words(entry, events)]
    subjects = set()
    for chain, subject in entries.shared_chains(rules, entries.chains_of(rules, told)):
        texts.append(plain(entries.chain_phrase(rules, chain)))
        subjects.add(subject)
    party = _Nobody()
    timing = entry.ended - entry.started, bool(entry.left)
    heading = title(TitleContext(rules, party, *timing), action_of(entry))
    if not party.was_asked:
        texts.append(heading)
    return SearchText(
        entry_id=entry.pk,
        edition=edition(),
        # No word of a search holds a space, so each need be kept only once.
        words=" ".join(dict.fromkeys(searchable(" ".join(texts)).split())),
        subjects="\n".join(sorted(map(_as_json, subjects))),
        title=_as_json([entry.version_id, *timing, entry.action]) if party.was_asked else "",
    )


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def unseen_words(entry: Entry, events: Sequence[Event]) -> list[str]:
    """Returns what finds an entry although its lines do not show it."""
    return [*_news(entry, events), *_places(entry)]


def _news(entry: Entry, events: Sequence[Event]) -> Iterator[str]:
    """Yields the dashboard's words that its lines do not hold, such as a sickness's folk name."""
    rules = rules_at(entry.version_id)
    for event in events:
        wording = wording_of(rules, event)
        if wording.narration and (narration := wording.narration(rules, event)):
            yield narration.news
        if wording.milestone:
            yield wording.milestone(rules, event)


def _places(entry: Entry) -> list[str]:
    """Returns all that a recap or a medical record could name for it."""
    ledger = msgspec.convert(entry.ledger, Ledger)
    sites = (s for one in ledger.journeys for s in (*one.departure, *one.through, *one.arrival))
    names = [site.name for site in sites] + [one.map_name for one in ledger.journeys]
    return names + [origin.name for stint in ledger.stints for origin in stint.origins]


class Sieve:
    """Holds stored texts against a query, with today's names. It words each of those only once."""

    def __init__(self, scene: Scene, query: Query) -> None:
        self._scene = scene
        self._party = scene.world.party
        self._words = query.words
        self._names = cache(self._names_of)
        self._all_names = cache(self._all_names_of)
        self._title = cache(self._title_of)

    def passes(self, words: str, subjects: str, title_parts: str) -> bool:
        """Tells whether the columns of a `SearchText` hold every word of the query."""
        missing = [word for word in self._words if not word.is_in(words)]
        if not missing:
            return True
        named = f"{self._all_names(subjects)} {self._title(title_parts)}"
        return all(word.is_in(named) for word in missing)

    def _all_names_of(self, subjects: str) -> str:
        return " ".join(map(self._names, subjects.split("\n"))) if subjects else ""

    def _names_of(self, subject: str) -> str:
        decoded = msgspec.json.decode(subject, type=entries.Subject)
        return searchable(entries.subject_names(self._scene, decoded))

    def _title_of(self, parts: str) -> str:
        if not parts:
            return ""
        version_id, passed, stopped, action = msgspec.json.decode(parts)
        context = TitleContext(rules_at(version_id), self._party, passed, stopped)
        return searchable(title(context, load_action(action)))
