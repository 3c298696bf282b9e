"""Where they went in one day, where they stayed, and what the counter read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaigns.presenters.chronicle.facts import Doing, Fact, Place
from campaigns.presenters.chronicle.names import KnownNames
from campaigns.presenters.recap.sentences import Deed
from campaigns.presenters.wording import RESTS
from rules.actions.time import Group
from rules.engine.events import CounterPeaked, CounterWarned, Event
from rules.engine.ledger import Convalescence, Journey, OriginKind, Stint
from rules.ruleset import Ruleset
from rules.space.walking import length_of
from rules.units.clock import DAY, HOUR, MINUTE, format_span
from rules.units.distances import format_distance
from rules.units.words import listed, listed_briefly

MOST_PLACES = 6
_WHERE: dict[OriginKind, str] = {
    "zone": "in {}",
    "source": "exposed to {}",
    "item": "exposed to {}",
    "creature": "in the glow of {}",
    "intake": "with {} inside them",
}


class _Reading(NamedTuple):
    heat: int
    place: Place
    name: str


def travels(doings: Sequence[Fact[Doing]], names: KnownNames) -> Iterator[Deed]:
    yield from _journeys(doings)
    yield from _older_walks(doings, names)
    yield from _stints(doings)
    yield from _convalescences(doings)


def _journeys(doings: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    """All that one group walked on one map is told as one."""
    alike = defaultdict(list)
    places: dict[object, Place] = {}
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
        text += f" over the next {_roughly(rounds)}"
    elif rounds >= HOUR:
        text += f" in {_roughly(rounds)}"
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


def _older_walks(doings: Sequence[Fact[Doing]], names: KnownNames) -> Iterator[Deed]:
    """An entry with no ledger tells what was ordered, but not how much of it was walked."""
    for fact in doings:
        if isinstance(fact.what, Group) and (march := fact.what.march):
            distance = format_distance(length_of(march.path), march.unit)
            text = f"set out to walk {distance}{_across(names.of_map(march.map))}"
            yield Deed(fact.place, text, fact.what.who)


def _stints(doings: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    """A character's time is told in three lists: before they set out, on the way, and at halts."""
    times: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    places: dict[tuple[str, str], Place] = {}
    walkers: set[str] = set()
    for fact in doings:
        if isinstance(fact.what, Journey):
            walkers.update(fact.what.who)
        elif isinstance(stint := fact.what, Stint):
            (who,) = stint.who
            part = "walking" if stint.walking else "halted" if who in walkers else "before"
            places.setdefault((who, part), fact.place)
            times[who, part][_where(fact.rules, stint)] += stint.rounds
    for (who, part), spent in times.items():
        ahead = _ahead(spent.total()) if len(spent) == 1 and part != "walking" else ""
        text = f"spent {ahead}{listed(list(_spans(spent)))}"
        yield Deed(
            places[who, part], text, (who,), opening="on the way," if part == "walking" else ""
        )


def _spans(spent: Counter[str]) -> Iterator[str]:
    """Yields the time at each of the first few places, and then at all the rest."""
    places = list(spent.items())
    for number, (where, rounds) in enumerate(places[:MOST_PLACES]):
        is_repeated = number and where.startswith("exposed at ")
        yield f"{_roughly(rounds)} {where.removeprefix('exposed ') if is_repeated else where}"
    if elsewhere := sum(rounds for _, rounds in places[MOST_PLACES:]):
        yield f"{_roughly(elsewhere)} exposed elsewhere"


def _where(rules: Ruleset, stint: Stint) -> str:
    origin = stint.origin
    if origin.kind == "stay":
        return f"exposed at {rules.level(origin.level).name}"
    is_theirs = origin.carrier in stint.who
    return ("carrying {}" if is_theirs else _WHERE[origin.kind]).format(origin.name)


def _convalescences(doings: Sequence[Fact[Doing]]) -> Iterator[Deed]:
    for fact in doings:
        if isinstance(rest := fact.what, Convalescence):
            span = _ahead(rest.rounds) + _roughly(rest.rounds)
            where = "in bed" if rest.rest == "bed" else f"in {RESTS[rest.rest]}"
            yield Deed(fact.place, f"spent {span} {where}", rest.who)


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


def _ahead(rounds: int) -> str:
    return "the next " if rounds >= 2 * DAY else ""


def _across(map_name: str) -> str:
    return f" through {map_name}" if map_name else ""


def _roughly(rounds: int) -> str:
    """It rounds down, so that the times told never come to more than passed."""
    step = HOUR if rounds >= DAY else MINUTE if rounds >= 6 * MINUTE else 1
    return format_span(rounds - rounds % step)
