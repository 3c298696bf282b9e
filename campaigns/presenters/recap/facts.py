"""What a recap may tell. In a hidden campaign, nothing else is even read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from django.db.models import Q, QuerySet
from msgspec import structs

from campaigns import history, models, queries
from campaigns.chapters import Chapter
from campaigns.presenters.event_wordings import wordings_under
from campaigns.presenters.secrets import PlayersScene
from rules.actions.monsters import MonsterAttack
from rules.actions.time import Group, Spend
from rules.dice.cup import D20S, NATURALS
from rules.engine.events import CounterPeaked, CounterWarned, Event, GearUsed, Joined, SpellCast
from rules.engine.ledger import Exposure, Journey, Ledger
from rules.ruleset import Ruleset

MOST_EVENTS = 20_000
MOST_ENTRIES = 5000
_TOLD_APART = (CounterPeaked.kind, CounterWarned.kind, SpellCast.kind)
Doing = Journey | Exposure | MonsterAttack | Group
"""A group stands for its walk, in an entry that has no ledger."""


@dataclass(frozen=True)
class Span:
    """A chapter, or as much of it as lies between two times."""

    chapter: Chapter
    times: tuple[int, int] | None = None

    def events(self, scene: PlayersScene, found: QuerySet[models.Event]) -> QuerySet[models.Event]:
        numbers = self.chapter.after + 1, self.chapter.last(scene)
        found = found.filter(entry__campaign=scene.campaign.pk, entry__number__range=numbers)
        return found.filter(at__range=self.times) if self.times else found


class Fact(NamedTuple):
    number: int
    """Of its entry."""
    at: int
    rules: Ruleset
    what: Event | Doing


def facts_of(scene: PlayersScene, span: Span) -> tuple[list[Fact], bool]:
    """Oldest first, and whether there were too many to keep them all."""
    newest = _events(scene, span).order_by("-id")[:MOST_EVENTS]
    events = [
        Fact(one.number, one.event.at, queries.rules_at(one.version_id), one.event)
        for one in reversed(history.read_with_entries(newest))
    ]
    entries = list(_entries(scene, span).order_by("-number")[:MOST_ENTRIES])[::-1]
    cuts = [events[0].number] if len(events) == MOST_EVENTS else []
    cuts += [entries[0].number] if len(entries) == MOST_ENTRIES else []
    doings = [fact for entry in entries for fact in _of_entry(scene, entry)]
    kept = (fact for fact in doings + events if fact.number >= max(cuts, default=0))
    return sorted(kept, key=lambda fact: (fact.number, fact.at)), bool(cuts)


def _events(scene: PlayersScene, span: Span) -> QuerySet[models.Event]:
    events, wordings = span.events(scene, models.Event.objects.all()), wordings_under(scene.rules)
    # The GM may be keeping them for later, out of the players' sight.
    events = events.exclude(
        kind=Joined.kind, character__gms_own=True, character__presence="archived"
    )
    seen = [*_TOLD_APART, *(one.event.kind for one in wordings if one.seen_by_all)]
    if not scene.campaign.hidden:
        openly = [one.event.kind for one in wordings if one.told_openly]
        return events.filter(kind__in=[*seen, *openly, *D20S])
    thrown = Q(kind__in=D20S, entry__open_rolls=True, data__check__kept__in=NATURALS)
    # Under Roll the rest, the app rolls saves that no player was asked for.
    thrown &= Q(entry__hurried=False)
    events = events.filter(Q(felt=True, kind__in=seen) | thrown, character__foe=False)
    # What one of the GM's own does, as against what befalls them, may have been done in secret.
    events = events.exclude(kind__in=(SpellCast.kind, GearUsed.kind), character__gms_own=True)
    return events.exclude(entry=scene.withheld.entry, at__gt=scene.withheld.after)


def _entries(scene: PlayersScene, span: Span) -> QuerySet[models.Entry]:
    entries = span.chapter.entries(scene).defer("before", "after", "rolls")
    if span.times:
        start, end = span.times
        entries = entries.filter(Q(started__gte=start) | Q(ended__gt=start), started__lte=end)
    walks = Q(ledger__has_key="journeys") | Q(ledger__isnull=True, action__do="spend")
    if not scene.campaign.hidden:
        return entries.filter(
            walks | Q(ledger__has_key="exposures") | Q(action__do="monster-attack")
        )
    # How far a paused walk has come would give away the moment of the pause.
    return entries.filter(walks).exclude(number=scene.campaign.cursor if scene.owed else 0)


def _of_entry(scene: PlayersScene, entry: models.Entry) -> Iterator[Fact]:
    rules = queries.rules_at(entry.version_id)
    for what in _doings(entry):
        if not scene.campaign.hidden or _is_a_players_walk(scene, what):
            yield Fact(entry.number, entry.started, rules, what)


def _doings(entry: models.Entry) -> Sequence[Doing]:
    if entry.ledger:
        ledger = msgspec.convert(entry.ledger, Ledger)
        walked = {who: journey.rounds for journey in ledger.journeys for who in journey.who}
        return [*ledger.journeys, *(_beyond_walks(one, walked) for one in ledger.exposures)]
    action = queries.action_of(entry)
    if isinstance(action, Spend):
        return [group for group in action.groups if group.march and group.who]
    return [action] if isinstance(action, MonsterAttack) else []


def _beyond_walks(exposure: Exposure, walked: Mapping[str, int]) -> Exposure:
    """A walk names its zones, so time in one is told only if it lasted longer than the walk."""
    if exposure.origin.kind != "zone":
        return exposure
    who = tuple(one for one in exposure.who if exposure.rounds > walked.get(one, 0))
    return structs.replace(exposure, who=who)


def _is_a_players_walk(scene: PlayersScene, what: Doing) -> bool:
    walkers = what.who if isinstance(what, Journey | Group) else ()
    return any(scene.world.characters[who].is_player_character for who in walkers)
