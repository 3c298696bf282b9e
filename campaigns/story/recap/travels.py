"""Where they went in one day, and what the counter read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaigns.journal.chronicle.facts import Doing, Fact, Order
from campaigns.journal.chronicle.names import KnownNames
from campaigns.story.recap.sentences import Deed
from campaigns.story.recap.time_spent import rough_span, time_spent
from rules.actions.gear import PickUp, PutDown
from rules.engine.events import CounterPeaked, CounterWarned, Event
from rules.engine.ledger import Journey, OrderedWalk, Stint
from rules.units.clock import DAY, HOUR, MINUTE
from rules.units.distances import format_distance
from rules.units.words import listed, listed_briefly

LONG_HALT = 10 * MINUTE


class _Reading(NamedTuple):
    heat: int
    place: Order
    name: str


def travels(doings: Sequence[Fact[Doing]], names: KnownNames) -> Iterator[Deed]:
    for outing in _outings(doings):
        yield from _journeys(outing)
        yield from time_spent(outing)
    for fact in doings:
        if isinstance(walk := fact.what, OrderedWalk):
            distance = format_distance(walk.feet, walk.unit) + _across(names.of_map(walk.map))
            yield Deed(fact.place, f"set out to walk {distance}", walk.who)


def _outings(doings: Sequence[Fact[Doing]]) -> Iterator[Sequence[Fact[Doing]]]:
    """Yields the parts of a day, so that it is told in order. A new one begins when an artifact
    changes hands, or when walkers go on after a long halt in radiation."""
    start, halted = 0, Counter[str]()
    for place, fact in enumerate(doings):
        doing = fact.what
        goes_on = isinstance(doing, Journey) and any(halted[who] >= LONG_HALT for who in doing.who)
        if goes_on or isinstance(doing, PickUp | PutDown):
            yield doings[start:place]
            start, halted = place, Counter()
        if isinstance(doing, Stint) and not doing.walking:
            halted[doing.who[0]] += doing.rounds
    yield doings[start:]


def _journeys(doings: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    """All that one group walked on one map is told as one."""
    alike = defaultdict(list)
    places: dict[object, Order] = {}
    for fact in doings:
        if isinstance(journey := fact.what, Journey):
            key = journey.map, frozenset(journey.who)
            alike[key].append(journey)
            places.setdefault(key, fact.place)
    for key, journeys in alike.items():
        first = journeys[0]
        subject = "the party" if first.is_whole_party and len(first.who) > 1 else ""
        yield Deed(places[key], _journey_text(journeys), first.who, subject)


def _journey_text(journeys: list[Journey]) -> str:
    last, rounds = journeys[-1], sum(one.rounds for one in journeys)
    text = f"walked {format_distance(sum(one.feet for one in journeys), last.unit)}"
    text += _across(last.map_name)
    if rounds >= DAY:
        text += f" over the next {rough_span(rounds)}"
    elif rounds >= HOUR:
        text += f" in {rough_span(rounds)}"
    start, end = (sites[0].name if sites else "" for sites in (journeys[0].departure, last.arrival))
    passed = dict.fromkeys(site.name for one in journeys for site in one.through)
    through = [name for name in passed if name not in (start, end)]
    if start and start == end and not through:
        return f"{text}, within {start}"
    route = [
        f"from {start}" if start else "",
        f"{'back ' if end == start else ''}to {end}" if end else "",
        f"by way of {listed_briefly(through)}" if through else "",
    ]
    return f"{text}, {' '.join(filter(None, route))}" if any(route) else text


def readings(events: Sequence[Fact[Event]]) -> Iterator[Deed]:
    """Yields the day's highest reading, with a warning of anything higher still."""
    highest: dict[type, _Reading] = {}
    for fact in events:
        if isinstance(event := fact.what, CounterPeaked | CounterWarned):
            name = fact.rules.level(event.level).name
            reading = _Reading(fact.rules.heat(event.level), fact.place, name)
            if type(event) not in highest or reading.heat > highest[type(event)].heat:
                highest[type(event)] = reading
    peak, warning = highest.get(CounterPeaked), highest.get(CounterWarned)
    texts = [f"peaked at {peak.name}"] if peak else []
    if warning and (not peak or warning.heat > peak.heat):
        texts.append(f"warned of {warning.name} ahead")
    if texts:
        place = max(reading.place for reading in highest.values())
        yield Deed(place, listed(texts), subject="the Geiger counter")


def _across(map_name: str) -> str:
    return f" through {map_name}" if map_name else ""
