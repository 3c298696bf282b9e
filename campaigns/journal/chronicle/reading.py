"""Reading a stretch of the journal."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

import msgspec
from django.db.models import Q, QuerySet
from msgspec import structs

from campaigns import models
from campaigns.core import scene as queries
from campaigns.core.scene import Scene
from campaigns.core.storage import history
from campaigns.core.storage.history import Recorded
from campaigns.journal.chronicle.facts import Doing, Fact, What
from campaigns.journal.chronicle.fortunes import Fortune, fortunes_in
from campaigns.journal.chronicle.names import KnownNames
from rules.actions.gear import PickUp, PutDown
from rules.actions.monsters import MonsterAttack
from rules.actions.places import Detonate
from rules.actions.spells import Cast
from rules.actions.time import SetClock
from rules.engine.events import Event
from rules.engine.ledger import Ledger, P, Period

MOST_EVENTS = 20_000
MOST_ENTRIES = 20_000
_TOLD_ACTIONS = {
    action.__struct_config__.tag for action in (Cast, Detonate, MonsterAttack, PickUp, PutDown)
}
_SET_CLOCK = SetClock.__struct_config__.tag
_HAS_FACTS = Q(ledger__has_any_keys=Ledger.__struct_fields__) | Q(
    action__do__in=[*_TOLD_ACTIONS, _SET_CLOCK]
)


@dataclass(frozen=True)
class Chronicle:
    """The facts of some entries, oldest first."""

    scene: Scene
    entries: Sequence[models.Entry]
    recorded: Sequence[Recorded]
    names: KnownNames | None = None
    """Without these, it names everything, and is for the GM alone."""
    times: tuple[int, int] | None = None
    """The first and last rounds that it covers, if it does not cover its entries whole."""
    about: str = ""
    """The id of the only character whose stints and convalescences it keeps, if not everyone's."""
    is_cut: bool = False
    """Whether there was too much to read, so that its start is missing."""

    @property
    def start(self) -> int:
        """The time of its earliest fact."""
        return min(fact.place for facts in (self.events, self.doings) for fact in facts)[1]

    @property
    def rounds(self) -> int:
        """The time that passed in its entries. Setting the clock passes none."""
        return sum(one.ended - one.started for one in self.entries) - self._shifts[-1]

    @cached_property
    def events(self) -> list[Fact[Event]]:
        return [
            self._fact(one.number, one.event.at, position, one.version_id, one.event)
            for position, one in enumerate(self.recorded)
        ]

    @cached_property
    def fortunes(self) -> dict[str, Fortune]:
        """Those to whom anything happened have one each, in party order."""
        found = fortunes_in(self.events)
        in_order = [one.id for one in self.scene.world.everyone if one.id in found]
        return {who: found[who] for who in [*in_order, *found]}

    def fortune_of(self, who: str) -> Fortune:
        return self.fortunes.get(who) or Fortune()

    @cached_property
    def doings(self) -> list[Fact[Doing]]:
        """Each stint and convalescence is one character's."""
        facts: list[Fact[Any]] = []
        for entry in self.entries:
            for doing in self._doings_of(entry):
                at = doing.start if isinstance(doing, Period) else entry.started
                known = self.names.only_in(doing) if self.names else doing
                facts.append(self._fact(entry.number, at, -1, entry.version_id, known))
        return sorted(facts, key=lambda fact: fact.place)

    def _doings_of(self, entry: models.Entry) -> Iterator[Doing]:
        ledger = msgspec.convert(entry.ledger, Ledger)
        yield from ledger.journeys
        yield from ledger.ordered_walks
        yield from self._clipped(ledger.stints)
        yield from self._clipped(ledger.convalescences)
        if entry.action["do"] in _TOLD_ACTIONS:
            yield queries.action_of(entry)

    def _clipped(self, periods: Iterable[P]) -> Iterator[P]:
        """Yields as much of each as lies within its times, once for each character."""
        for period in periods:
            first, last = self.times or (period.start, period.end)
            start, end = max(period.start, first), min(period.end, last + 1)
            for who in period.who:
                if start < end and self.about in ("", who):
                    yield structs.replace(period, who=(who,), start=start, rounds=end - start)

    def _fact(self, number: int, at: int, position: int, version_id: str, what: What) -> Fact[What]:
        shift = self._shifts[bisect_right(self._numbers, number)]
        return Fact(number, at, position, at - shift, queries.rules_at(version_id), what)

    @cached_property
    def _numbers(self) -> list[int]:
        return [entry.number for entry in self.entries]

    @cached_property
    def _shifts(self) -> list[int]:
        """How far the clock had been set on, before its first entry and after each."""
        shifts = (e.ended - e.started if e.action["do"] == _SET_CLOCK else 0 for e in self.entries)
        return list(accumulate(shifts, initial=0))


def of_entries(
    scene: Scene, entries: Sequence[models.Entry], at_hand: Sequence[Event] = ()
) -> Chronicle:
    """For the GM. The events that are `at_hand` save a query, if they are all that there are."""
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
    names: KnownNames | None,
    *,
    times: tuple[int, int] | None = None,
    about: str = "",
) -> Chronicle:
    """It reads nothing but these, and of too many only the newest."""
    recorded = history.read_with_entries(events.order_by("-id")[:MOST_EVENTS])
    telling = entries.filter(_HAS_FACTS).defer("before", "after", "rolls")
    newest = list(telling.order_by("-number")[:MOST_ENTRIES])
    cuts = [recorded[-1].number] if len(recorded) == MOST_EVENTS else []
    cuts += [newest[-1].number] if len(newest) == MOST_ENTRIES else []
    first = max(cuts, default=0)
    return Chronicle(
        scene,
        [entry for entry in reversed(newest) if entry.number >= first],
        [one for one in reversed(recorded) if one.number >= first],
        names,
        times,
        about,
        is_cut=bool(cuts),
    )
