"""Tells where they went in one day, and how long they spent in radiation, in bed or in care."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import and_
from typing import Literal

from campaigns.core.presenters.phrases import grouped_by
from campaigns.core.presenters.wording import RESTS
from campaigns.journal.chronicle import Activity, Fact, Order
from campaigns.story.known_names import KnownNames
from campaigns.story.recap.sentences import THE_PARTY, Clause
from rules.actions.gear import PickUp, PutDown
from rules.engine.ledger import (
    SHORTEST_JOURNEY_FEET,
    Convalescence,
    Journey,
    OrderedWalk,
    OriginKind,
    Stint,
)
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, MINUTE, format_span
from rules.units.distances import format_distance
from rules.units.words import listed, listed_briefly

LONG_HALT = 10 * MINUTE
MOST_PLACES = 6
MOST_TOLD_APART = 3
_WHERE: dict[OriginKind, str] = {
    "zone": "in {}",
    "source": "exposed to {}",
    "item": "exposed to {}",
    "creature": "in the glow of {}",
    "intake": "with {} inside them",
}
_Part = Literal["before", "on the way", "after"]


@dataclass
class _Tally:
    """A tally counts one character's rounds in each place, in one part of an outing."""

    who: str
    part: _Part
    order: Order
    rounds: Counter[str] = field(default_factory=Counter)


def travels(
    activities: Sequence[Fact[Activity]],
    arrivals: Sequence[Order],
    names: KnownNames,
    companies: Mapping[str, list[str]],
) -> Iterator[Clause]:
    for outing in _outings(activities, arrivals):
        yield from _journeys(outing)
        for told in _time_spent(outing):
            for who in companies[told.who[0]]:
                yield Clause(told.order, told.text, (who,), opening=told.opening)
    for fact in activities:
        if isinstance(walk := fact.what, OrderedWalk):
            distance = format_distance(walk.feet, walk.unit) + _across(names.of_map(walk.map))
            yield Clause(fact.order, f"set out to walk {distance}", walk.who)


def _outings(
    activities: Sequence[Fact[Activity]], arrivals: Sequence[Order]
) -> Iterator[Sequence[Fact[Activity]]]:
    """Yields the parts of a day, so that it is told in order. A new one begins when an artifact
    changes hands, or when walkers go on from a place or after a long halt in radiation."""
    start = 0
    halted = Counter[str]()
    for place, fact in enumerate(activities):
        activity = fact.what
        goes_on = isinstance(activity, Journey) and (
            any(halted[who] >= LONG_HALT for who in activity.who)
            or any(activities[start].order < one < fact.order for one in arrivals)
        )
        if goes_on or isinstance(activity, PickUp | PutDown):
            yield activities[start:place]
            start = place
            halted.clear()
        if isinstance(activity, Stint) and not activity.walking:
            halted[activity.who[0]] += activity.rounds
    yield activities[start:]


def _journeys(outing: Sequence[Fact[Activity]]) -> Iterator[Clause]:
    """Tells as one all that one group walked on one map."""
    alike = defaultdict(list)
    for fact in outing:
        if isinstance(journey := fact.what, Journey):
            alike[journey.map, frozenset(journey.who)].append((fact.order, journey))
    for legs in alike.values():
        if sum(leg.feet for _, leg in legs) < SHORTEST_JOURNEY_FEET:
            continue
        order, first = legs[0]
        subject = THE_PARTY if first.is_whole_party and len(first.who) > 1 else ""
        yield Clause(order, _journey_text([leg for _, leg in legs]), first.who, subject)


def _journey_text(journeys: list[Journey]) -> str:
    last = journeys[-1]
    rounds = sum(one.rounds for one in journeys)
    text = f"walked {format_distance(sum(one.feet for one in journeys), last.unit)}"
    text += _across(last.map_name)
    if rounds >= DAY:
        text += f" over {_ahead(rounds)}{_rough_span(rounds)}"
    elif rounds >= HOUR:
        text += f" in {_rough_span(rounds)}"
    start, end = (sites[0].name if sites else "" for sites in (journeys[0].departure, last.arrival))
    passed = dict.fromkeys(site.name for one in journeys for site in one.through)
    through = [name for name in passed if name not in (start, end)]
    if start and start == end and not through:
        return f"{text}, starting and ending at {start}"
    route = [
        f"from {start}" if start else "",
        f"{'back ' if end == start else ''}to {end}" if end else "",
        f"by way of {listed_briefly(through)}" if through else "",
    ]
    return f"{text}, {' '.join(filter(None, route))}" if any(route) else text


def _across(map_name: str) -> str:
    return f" through {map_name}" if map_name else ""


def _time_spent(outing: Sequence[Fact[Activity]]) -> Iterator[Clause]:
    alike = grouped_by(_tallies(outing), lambda tally: (tally.part, *tally.rounds))
    for tallies in alike.values():
        yield from _told(tallies)
    for fact in outing:
        if isinstance(rest := fact.what, Convalescence):
            where = "in bed" if rest.rest == "bed" else f"in {RESTS[rest.rest]}"
            span = _ahead(rest.rounds) + _rough_span(rest.rounds)
            yield Clause(fact.order, f"spent {span} {where}", rest.who)


def _tallies(outing: Sequence[Fact[Activity]]) -> list[_Tally]:
    walks = defaultdict(list)
    for fact in outing:
        for who in fact.what.who if isinstance(fact.what, Journey) else ():
            walks[who].append(fact.order)
    tallies: dict[tuple[str, _Part], _Tally] = {}
    for fact in outing:
        if isinstance(stint := fact.what, Stint):
            (who,) = stint.who
            part = "on the way" if stint.walking else _part_of_halt(fact.order, walks[who])
            tally = tallies.setdefault((who, part), _Tally(who, part, fact.order))
            tally.rounds[_where(fact.rules, stint)] += stint.rounds
    return list(tallies.values())


def _part_of_halt(halt: Order, walks: list[Order]) -> _Part:
    if not walks or halt < walks[0]:
        return "before"
    return "on the way" if halt < walks[-1] else "after"


def _told(tallies: list[_Tally]) -> Iterator[Clause]:
    """Tells the times of those who were in the same places, as one if too many of them differ."""
    texts = [_spans(tally.rounds) for tally in tallies]
    least = reduce(and_, (tally.rounds for tally in tallies))
    are_many = len(set(texts)) > MOST_TOLD_APART
    for tally, text in zip(tallies, texts, strict=True):
        is_one_halt = len(least) == 1 and tally.part != "on the way"
        spent = (_ahead(tally.rounds.total()) if is_one_halt else "") + text
        if are_many:
            spent = f"at least {_spans(least)}"
        opening = "on the way," if tally.part == "on the way" else ""
        yield Clause(tally.order, f"spent {spent}", (tally.who,), opening=opening)


def _spans(rounds: Counter[str]) -> str:
    """Returns the time at each of the first few places, and then at all the rest."""
    places = list(rounds.items())
    spans: list[str] = []
    for where, count in places[:MOST_PLACES]:
        is_repeated = spans and where.startswith("exposed at ")
        text = where.removeprefix("exposed ") if is_repeated else where
        spans.append(f"{_rough_span(count)} {text}")
    if elsewhere := sum(count for _, count in places[MOST_PLACES:]):
        spans.append(f"{_rough_span(elsewhere)} exposed elsewhere")
    return listed(spans)


def _where(rules: Ruleset, stint: Stint) -> str:
    origin = stint.origin
    if origin.kind == "stay":
        return f"exposed at {rules.level(origin.level).name}"
    is_theirs = origin.carrier in stint.who
    return ("carrying {}" if is_theirs else _WHERE[origin.kind]).format(origin.name)


def _ahead(rounds: int) -> str:
    return "the next " if rounds >= 2 * DAY else ""


def _rough_span(rounds: int) -> str:
    """Rounds down, so that the times told never come to more than passed."""
    step = HOUR if rounds >= DAY else MINUTE if rounds >= 6 * MINUTE else 1
    return format_span(rounds - rounds % step)
