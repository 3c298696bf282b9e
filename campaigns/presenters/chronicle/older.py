"""Stints for the entries of earlier releases, whose times overlap and have no start."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TypeVar

from msgspec import structs

from campaigns.mechanics.registry import display_of
from campaigns.presenters.chronicle.facts import Fact
from rules.engine.events import Event
from rules.engine.ledger import Ledger, Origin, Stint
from rules.engine.state import World
from rules.ruleset import Ruleset

Key = TypeVar("Key")


def stints_of_ledger(
    ledger: Ledger, rules: Ruleset, world: World, times: tuple[int, int]
) -> Iterator[Stint]:
    """Radsite 0.9.0 kept an entry's time by level and by origin. The mildest is put first."""
    levels: dict[str, dict[str, int]] = defaultdict(dict)
    origins: dict[tuple[str, str], dict[Origin, int]] = defaultdict(dict)
    for total in ledger.totals:
        for who in total.who:
            levels[who][total.level] = total.rounds
    for exposure in sorted(ledger.exposures, key=lambda one: (one.rounds, one.origin.name)):
        origin = _with_its_zone(exposure.origin, world)
        for who in exposure.who:
            origins[who, origin.level][origin] = exposure.rounds
    walked = {who: journey.rounds for journey in ledger.journeys for who in journey.who}
    for who, totals in levels.items():
        start = times[0]
        met = [origin for level in totals for origin in origins[who, level]]
        exposed = max(totals.values()) if _overlap(met, world) else times[1] - times[0]
        by_level = _each_round_once(_worst_first(rules, totals), exposed)
        for level, room in reversed(by_level.items()):
            for origin, rounds in _each_round_once(origins[who, level].items(), room).items():
                is_walking = start + rounds <= times[0] + walked.get(who, 0)
                yield Stint((who,), start, rounds, (origin,), is_walking)
                start += rounds


def stints_of_events(events: Sequence[Fact[Event]]) -> Iterator[Fact[Stint]]:
    """Before 0.9.0 there was no ledger, and only one character's own events tell their time."""
    if not events:
        return
    added = display_of(events[0].rules).badge.rounds_added([fact.what for fact in events])
    for fact, totals in zip(events, added, strict=True):
        by_level = _worst_first(fact.rules, totals)
        for level, rounds in _each_round_once(by_level, max(totals.values(), default=0)).items():
            who, origins = (fact.what.who or "",), (Origin("stay", "", level),)
            yield Fact(*fact[:-1], Stint(who, fact.at - rounds, rounds, origins))


def _worst_first(rules: Ruleset, totals: Mapping[str, int]) -> list[tuple[str, int]]:
    levels = sorted(totals, key=lambda key: (rules.level_danger(key), rules.level_rank(key)))
    return [(level, totals[level]) for level in reversed(levels)]


def _each_round_once(times: Iterable[tuple[Key, int]], room: int) -> Counter[Key]:
    """Times that cannot all fit in the room are taken to lie each within the next."""
    apart = Counter(dict(times))
    if apart.total() <= room:
        return apart
    nested: Counter[Key] = Counter()
    for key, rounds in apart.items():
        nested[key] = max(0, min(rounds, room) - nested.total())
    return +nested


def _overlap(origins: list[Origin], world: World) -> bool:
    """Returns whether two of different levels share any ground, as the map has them now."""
    drawn = [
        (o.level, world.zones[o.zone]) for o in origins if o.zone and world.zones[o.zone].drawn
    ]
    return any(
        level != other_level and zone.map == other.map and zone.outline.intersects(other.outline)
        for (level, zone), (other_level, other) in combinations(drawn, 2)
    )


def _with_its_zone(origin: Origin, world: World) -> Origin:
    """Only a name was kept, so it counts as a zone's if just one zone has it."""
    namesakes = [zone for zone in world.zones.values() if zone.name == origin.name]
    return structs.replace(origin, zone=namesakes[0].id) if len(namesakes) == 1 else origin
