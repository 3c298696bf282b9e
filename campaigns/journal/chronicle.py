"""A chronicle is the one account of what happened: a stretch of the journal, turned into facts.

The result line, the summary, the lines to narrate, the recap and the medical record only word them.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from django.db.models import Q, QuerySet
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import models
from campaigns.core.presenters.phrases import grouped_by
from campaigns.core.presenters.wording import Narration, TotalWords, Wording, Words
from campaigns.core.registry import display_of, wording_of, wordings_under
from campaigns.core.scene import Scene, action_of, rules_at
from campaigns.core.storage import history
from campaigns.core.storage.history import Recorded
from rules.actions import Action
from rules.actions.gear import PickUp, PutDown
from rules.actions.maps import Detonate
from rules.actions.monsters import MonsterAttack
from rules.actions.spells import Cast
from rules.actions.time import SetClock
from rules.engine.character import Character
from rules.engine.events import Corrected, Died, Event, Save
from rules.engine.ledger import Convalescence, Journey, Ledger, OrderedWalk, P, Period, Stint
from rules.ruleset import Ruleset

MOST_EVENTS = 20_000
MOST_ENTRIES = 20_000
DIED = Narration("died")
_TOLD_ACTIONS = {
    action.__struct_config__.tag for action in (Cast, Detonate, MonsterAttack, PickUp, PutDown)
}
_SET_CLOCK = SetClock.__struct_config__.tag
_TELLING_FIELDS = ("campaign", "number", "version", "action", "started", "ended", "ledger")
_HAS_FACTS = Q(ledger__has_any_keys=Ledger.__struct_fields__) | Q(
    action__do__in=[*_TOLD_ACTIONS, _SET_CLOCK]
)

What = TypeVar("What")
Activity = Stint | Convalescence | Journey | OrderedWalk | Action
Order = tuple[int, int, int]
WordsFor = Callable[[Event, Wording[Event]], Words[Event] | None]


class Fact(NamedTuple, Generic[What]):
    """A fact is an event or an activity, from the entry with this `number`."""

    number: int
    at: int
    position: int
    """It orders the facts of one instant."""
    elapsed: int
    """This is the time by a clock that is never set, for measuring from one fact to another."""
    rules: Ruleset
    what: What

    @property
    def order(self) -> Order:
        """Facts sort by this into the order in which they happened."""
        return self.number, self.at, self.position


class CharacterEvents(list[Fact[Event]]):
    """These are one character's events, oldest first."""

    @property
    def saves(self) -> list[Save]:
        return [fact.what for fact in self if isinstance(fact.what, Save)]

    @property
    def death(self) -> Fact[Event] | None:
        """Returns their death, unless they have been brought back since."""
        for fact in reversed(self):
            if isinstance(fact.what, Died):
                return fact
            if isinstance(fact.what, Corrected) and fact.what.revived:
                break
        return None

    @property
    def totals(self) -> Counter[TotalWords]:
        """Adds up what they lost, gained and healed, each by itself and in a fixed order."""
        wordings = wordings_under(self[0].rules)
        totals = Counter({wording.amount.unit: 0 for wording in wordings if wording.amount})
        for fact in self:
            if amount := wording_of(fact.rules, fact.what).amount:
                totals[amount.unit] += amount.of(fact.what)
        return +totals

    def worded(self, choose: WordsFor) -> list[tuple[Fact[Event], str]]:
        """Returns the events for which `choose` gives words, each with its text.
        Only a milestone is told twice, and of a run of steps in one direction only the last."""
        told: list[tuple[Fact[Event], str]] = []
        for fact in self:
            wording = wording_of(fact.rules, fact.what)
            words = choose(fact.what, wording)
            text = words(fact.rules, fact.what) if words else ""
            if not text or (not wording.milestone and any(text == said for _, said in told)):
                continue
            if wording.is_a_step and told and told[-1][0].what.kind == fact.what.kind:
                told.pop()
            told.append((fact, text))
        return told

    @property
    def milestones(self) -> list[tuple[Fact[Event], str]]:
        return self.worded(lambda _, wording: wording.milestone)

    @property
    def bear_on_waiting(self) -> bool:
        return any(wording_of(fact.rules, fact.what).bears_on_waiting for fact in self)

    def news(self, scene: Scene, character: Character) -> list[Narration]:
        """Returns what there was to narrate, if it is still so of the character as they are."""
        if character.dead:
            return [DIED] if self.death else []
        narrated = set()
        for fact in self:
            narrate = wording_of(fact.rules, fact.what).narration
            if narrate and (narration := narrate(fact.rules, fact.what)):
                narrated.add(narration.news)
        options = scene.world.campaign.options
        still_so = display_of(scene.rules).journal.narrations(scene.rules, options, character)
        return [narration for narration in still_so if narration.news in narrated]


@dataclass(frozen=True)
class Chronicle:
    """A chronicle holds the facts of some entries, oldest first."""

    scene: Scene
    entries: Sequence[models.Entry]
    recorded: Sequence[Recorded]
    redact: Callable[[Activity], Activity] | None = None
    """This takes out the names that players may not read. Without it, all is for the GM alone."""
    times: tuple[int, int] | None = None
    """If set, it keeps only the stints and convalescences between these two rounds."""
    about: str = ""
    """If set, it keeps only the stints and convalescences of the character with this id."""
    is_cut: bool = False
    """This is true if there was too much to read, so that its start is missing."""

    @property
    def start(self) -> int:
        """Returns the time of its earliest fact."""
        return min(fact.order for facts in (self.events, self.activities) for fact in facts)[1]

    @property
    def rounds(self) -> int:
        """Returns the time that passed in its entries. Setting the clock passes none."""
        return sum(one.ended - one.started for one in self.entries) - self._shifts[-1]

    @cached_property
    def events(self) -> list[Fact[Event]]:
        return [
            self._fact(one.number, one.event.at, position, one.version_id, one.event)
            for position, one in enumerate(self.recorded)
        ]

    @cached_property
    def by_character(self) -> dict[str, CharacterEvents]:
        """Returns the events of each one to whom anything happened, in party order."""
        found = events_by_character(self.events)
        in_order = [one.id for one in self.scene.world.with_offstage if one.id in found]
        return {who: found[who] for who in [*in_order, *found]}

    def events_of(self, who: str) -> CharacterEvents:
        return self.by_character.get(who, CharacterEvents())

    @cached_property
    def activities(self) -> list[Fact[Activity]]:
        """Returns what was done, with a stint or a convalescence once for each company."""
        facts: list[Fact[Any]] = []
        for entry, ledger in zip(self.entries, self._ledgers, strict=True):
            for activity in self._activities_of(entry, ledger):
                at = activity.start if isinstance(activity, Period) else entry.started
                known = self.redact(activity) if self.redact else activity
                facts.append(self._fact(entry.number, at, -1, entry.version_id, known))
        return sorted(facts, key=lambda fact: fact.order)

    @cached_property
    def companies(self) -> dict[str, list[str]]:
        """Groups those who spent all of their time alike, under the first, who stands for them."""
        if self.about:
            return {self.about: [self.about]}
        # A player character may know more than an NPC, and a carrier is told of as such.
        players = tuple(one.id for one in self.scene.world.party if one.is_player_character)
        groups = {players: None}
        for ledger in self._ledgers:
            groups.update({one.who: None for one in (*ledger.stints, *ledger.convalescences)})
            groups.update({one.who: None for one in ledger.journeys})
            carriers = (origin.carrier for stint in ledger.stints for origin in stint.origins)
            groups.update({(carrier,): None for carrier in carriers if carrier})
        memberships = defaultdict(list)
        for place, group in enumerate(groups):
            for who in group:
                memberships[who].append(place)
        alike = grouped_by(memberships, lambda who: tuple(memberships[who]))
        return {company[0]: company for company in alike.values()}

    @cached_property
    def _ledgers(self) -> list[Ledger]:
        return [msgspec.convert(entry.ledger, Ledger) for entry in self.entries]

    def _activities_of(self, entry: models.Entry, ledger: Ledger) -> Iterator[Activity]:
        yield from ledger.journeys
        yield from ledger.ordered_walks
        yield from self._clipped(ledger.stints)
        yield from self._clipped(ledger.convalescences)
        if entry.action["do"] in _TOLD_ACTIONS:
            yield action_of(entry)

    def _clipped(self, periods: Iterable[P]) -> Iterator[P]:
        """Yields as much of each as lies within its times, once for each company."""
        for period in periods:
            first, last = self.times or (period.start, period.end)
            start = max(period.start, first)
            end = min(period.end, last + 1)
            for who in period.who:
                if who in self.companies and start < end:
                    yield structs.replace(period, who=(who,), start=start, rounds=end - start)

    def _fact(self, number: int, at: int, position: int, version_id: str, what: What) -> Fact[What]:
        shift = self._shifts[bisect_right(self.entries, number, key=attrgetter("number"))]
        return Fact(number, at, position, at - shift, rules_at(version_id), what)

    @cached_property
    def _shifts(self) -> list[int]:
        """Returns how far the clock had been set on, before its first entry and after each."""
        shifts = (e.ended - e.started if e.action["do"] == _SET_CLOCK else 0 for e in self.entries)
        return list(accumulate(shifts, initial=0))


def of_entries(
    scene: Scene, entries: Sequence[models.Entry], at_hand: Sequence[Event] = ()
) -> Chronicle:
    """Returns the GM's chronicle. The events `at_hand` save a query, if there are no others."""
    if len(at_hand) == sum(entry.event_count for entry in entries):
        last = entries[-1]
        recorded = [Recorded(last.number, last.version_id, event) for event in at_hand]
        return Chronicle(scene, entries, recorded)
    events = models.Event.objects.filter(entry__in=[entry.pk for entry in entries])
    return Chronicle(scene, entries, history.read_with_entries(events.order_by("id")))


def of_selection(
    scene: Scene,
    entries: QuerySet[models.Entry],
    events: QuerySet[models.Event],
    redact: Callable[[Activity], Activity] | None,
    *,
    times: tuple[int, int] | None = None,
    about: str = "",
) -> Chronicle:
    """Reads nothing but these entries and events, and of too many only the newest."""
    recorded = history.read_with_entries(events.order_by("-id")[:MOST_EVENTS])
    with_facts = entries.filter(_HAS_FACTS).only(*_TELLING_FIELDS)
    newest = list(with_facts.order_by("-number")[:MOST_ENTRIES])
    cuts = [recorded[-1].number] if len(recorded) == MOST_EVENTS else []
    cuts += [newest[-1].number] if len(newest) == MOST_ENTRIES else []
    first = max(cuts, default=0)
    return Chronicle(
        scene,
        [entry for entry in reversed(newest) if entry.number >= first],
        [one for one in reversed(recorded) if one.number >= first],
        redact,
        times,
        about,
        is_cut=bool(cuts),
    )


def events_by_character(events: Iterable[Fact[Event]]) -> dict[str, CharacterEvents]:
    """Groups events by their character's id, which for an unnamed enemy is empty."""
    found: dict[str, CharacterEvents] = {}
    for fact in events:
        found.setdefault(fact.what.who or "", CharacterEvents()).append(fact)
    return found
