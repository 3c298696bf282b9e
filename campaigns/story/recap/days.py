"""Tells a stretch of the journal to the whole table, in a paragraph for each day."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import Struct

from campaigns.core.secrets import PlayersScene
from campaigns.journal.chronicle import Chronicle, Fact, of_selection
from campaigns.story.discord.text import escaped
from campaigns.story.known_names import KnownNames
from campaigns.story.recap.incidents import actions, counter_readings, personal_events
from campaigns.story.recap.scope import Span, activities_to_tell, entries_to_read, events_to_read
from campaigns.story.recap.sentences import sentences
from campaigns.story.recap.travels import travels
from rules.engine.events import Arrived, Event
from rules.engine.ledger import Journey, Period
from rules.space.maps import Unit
from rules.units.clock import DAY


class Leg(NamedTuple):
    day: int
    feet: float
    unit: Unit
    is_whole_party: bool


class Telling(Struct):
    runs: list[list[tuple[int, str]]]
    """Each run ends at a note or a heading, or at the end. It has days, each with its paragraph."""
    legs: list[Leg]
    cut_at: int = 0
    """If there was too much to read, this is the number of the first entry that is told."""


def tell(scene: PlayersScene, span: Span, breaks: Sequence[int], names: KnownNames) -> Telling:
    """Begins a new run after each entry whose number is in `breaks`."""
    entries = entries_to_read(scene, span)
    events = events_to_read(scene, span)
    chronicle = of_selection(scene, entries, events, names.redact, times=span.times)
    facts: list[Fact[Any]] = [*activities_to_tell(chronicle), *chronicle.events]
    facts.sort(key=lambda fact: fact.order)
    runs: list[list[Fact[Any]]] = [[] for _ in range(len(breaks) + 1)]
    for fact in facts:
        runs[bisect_left(breaks, fact.number)].append(fact)
    walks = ((fact.at // DAY, fact.what) for fact in facts if isinstance(fact.what, Journey))
    legs = [Leg(day, walk.feet, walk.unit, walk.is_whole_party) for day, walk in walks if walk.feet]
    first = facts[0].number if facts else span.chapter.last + 1
    days = [list(_days(chronicle, run, names)) for run in runs]
    return Telling(days, legs, first if chronicle.is_cut else 0)


def _days(
    chronicle: Chronicle, facts: list[Fact[Any]], names: KnownNames
) -> Iterator[tuple[int, str]]:
    scene = chronicle.scene
    for day, group in groupby(_unbroken(facts), key=lambda fact: fact.at // DAY):
        of_day = list(group)
        events = [fact for fact in of_day if isinstance(fact.what, Event)]
        activities = [fact for fact in of_day if not isinstance(fact.what, Event)]
        arrivals = [fact.order for fact in events if isinstance(fact.what, Arrived)]
        clauses = list(travels(activities, arrivals, names, chronicle.companies))
        clauses += actions(activities, names)
        clauses += [*counter_readings(events), *personal_events(scene, events, names)]
        if clauses:
            yield day, escaped(" ".join(sentences(clauses, scene.world.characters)))


def _unbroken(facts: Iterable[Fact[Any]]) -> list[Fact[Any]]:
    """Returns the facts with each stint or convalescence whole, though time stopped in it."""
    whole: list[Fact[Any]] = []
    latest: dict[object, int] = {}
    for fact in facts:
        if isinstance(period := fact.what, Period):
            key = type(period), period.who
            earlier = whole[latest[key]] if key in latest else None
            if earlier and (longer := earlier.what.followed_by(period)):
                whole[latest[key]] = earlier._replace(what=longer)
                continue
            latest[key] = len(whole)
        whole.append(fact)
    return whole
