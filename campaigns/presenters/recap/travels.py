"""Where they went in one day, how far, and what the counter read."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from campaigns.presenters.recap.facts import Fact
from campaigns.presenters.recap.sentences import Deed
from campaigns.presenters.secrets import PlayersScene
from rules.actions.time import Group
from rules.engine.events import CounterPeaked, CounterWarned
from rules.engine.ledger import Exposure, Journey, Site
from rules.space.walking import length_of
from rules.units.clock import DAY, HOUR, MINUTE, format_span
from rules.units.distances import format_distance
from rules.units.words import listed, listed_briefly


class _Reading(NamedTuple):
    heat: int
    place: int
    name: str


def travels(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    yield from _journeys(scene, facts)
    yield from _older_walks(scene, facts)
    yield from _stays(facts)
    yield from _readings(facts)


def _journeys(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    """All that one group walked on one map is told as one."""
    alike = defaultdict(list)
    places: dict[object, int] = {}
    for place, fact in enumerate(facts):
        if isinstance(journey := fact.what, Journey):
            key = journey.map, frozenset(journey.who)
            alike[key].append(journey)
            places.setdefault(key, place)
    for key, journeys in alike.items():
        first = journeys[0]
        subject = "the party" if first.is_whole_party and len(first.who) > 1 else ""
        yield Deed(places[key], _journey_text(scene, journeys), first.who, subject)


def _journey_text(scene: PlayersScene, journeys: list[Journey]) -> str:
    last, rounds = journeys[-1], sum(one.rounds for one in journeys)
    text = f"walked {format_distance(sum(one.feet for one in journeys), last.unit)}"
    text += _across(scene, last.map, last.map_name)
    if rounds >= DAY:
        text += f" over the next {_roughly(rounds)}"
    elif rounds >= HOUR:
        text += f" in {_roughly(rounds)}"
    start, end = _first_known(scene, journeys[0].departure), _first_known(scene, last.arrival)
    passed = (_site_name(scene, site) for one in journeys for site in one.through)
    through = [name for name in dict.fromkeys(passed) if name not in ("", start, end)]
    if start and start == end and not through:
        return f"{text}, within {start}"
    route = [
        f"from {start}" if start else "",
        f"{'back ' if end == start else ''}to {end}" if end else "",
        f"by way of {listed_briefly(through)}" if through else "",
    ]
    return f"{text}, {' '.join(filter(None, route))}" if any(route) else text


def _older_walks(scene: PlayersScene, facts: Sequence[Fact]) -> Iterator[Deed]:
    """An entry with no ledger tells what was ordered, but not how much of it was walked."""
    for place, fact in enumerate(facts):
        if isinstance(fact.what, Group) and (march := fact.what.march):
            distance = format_distance(length_of(march.path), march.unit)
            text = f"set out to walk {distance}{_across(scene, march.map, '')}"
            yield Deed(place, text, fact.what.who)


def _stays(facts: Sequence[Fact]) -> Iterator[Deed]:
    rounds: Counter[tuple[str, str]] = Counter()
    places: dict[tuple[str, str], int] = {}
    for place, fact in enumerate(facts):
        if isinstance(fact.what, Exposure):
            origin = fact.what.origin
            wheres = {
                "stay": f"exposed at {fact.rules.level(origin.level).name}",
                "zone": f"in {origin.name}",
                "source": f"exposed to {origin.name}",
                "creature": f"in the glow of {origin.name}",
            }
            if where := wheres.get(origin.kind):
                for who in fact.what.who:
                    places.setdefault((who, where), place)
                    rounds[who, where] += fact.what.rounds
    for (who, where), total in rounds.items():
        span = f"the next {_roughly(total)}" if total > DAY else _roughly(total)
        yield Deed(places[who, where], f"spent {span} {where}", (who,))


def _readings(facts: Sequence[Fact]) -> Iterator[Deed]:
    """The day's highest, and a warning of anything higher still."""
    highest: dict[type, _Reading] = {}
    for place, (_, _, rules, event) in enumerate(facts):
        if isinstance(event, CounterPeaked | CounterWarned):
            reading = _Reading(rules.heat(event.level), place, rules.level(event.level).name)
            if type(event) not in highest or reading.heat > highest[type(event)].heat:
                highest[type(event)] = reading
    peak, warning = highest.get(CounterPeaked), highest.get(CounterWarned)
    texts = [f"peaked at {peak.name}"] if peak else []
    if warning and (not peak or warning.heat > peak.heat):
        texts.append(f"warned of {warning.name} ahead")
    if texts:
        place = min(reading.place for reading in highest.values())
        yield Deed(place, listed(texts), subject="the Geiger counter")


def _across(scene: PlayersScene, map_id: str, old_name: str) -> str:
    game_map = scene.world.maps.get(map_id)
    if scene.campaign.hidden and not (game_map and game_map.shared):
        return ""
    name = game_map.name if game_map else old_name
    return f" through {name}" if name else ""


def _first_known(scene: PlayersScene, sites: Sequence[Site]) -> str:
    return next(filter(None, (_site_name(scene, site) for site in sites)), "")


def _site_name(scene: PlayersScene, site: Site) -> str:
    """In a hidden campaign, only a name that the players' map has been given."""
    zone = scene.world.zones.get(site.zone)
    if not scene.campaign.hidden:
        return zone.name if zone else site.name
    game_map = scene.world.maps.get(zone.map or "") if zone else None
    return zone.name if zone and zone.revealed == "level" and game_map and game_map.shared else ""


def _roughly(rounds: int) -> str:
    step = HOUR if rounds >= 6 * HOUR else MINUTE if rounds >= 6 * MINUTE else 1
    return format_span(round(rounds / step) * step)
