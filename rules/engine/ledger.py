"""Where an action took the party, and where their exposure came from.

No rule reads a ledger. It is kept for recaps and film badges, and its field names are stored.
Zones that tie are listed by name, since a database gives them in no fixed order.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from rules.engine.state import Character, Intake, Stay, World
from rules.ruleset import Ruleset
from rules.space.geometry import Motion, holds, spans_in
from rules.space.hazards import all_parts_at
from rules.space.places import Point, Unit, Walk, Zone
from rules.space.surroundings import Cause, Surroundings
from rules.space.walking import by_distance, length_of

Key = TypeVar("Key")
OriginKind = Literal["zone", "source", "item", "creature", "intake", "stay"]
Rounds = Annotated[int, Meta(ge=0, le=10**12)]
SHORTEST_JOURNEY = 1
"""In feet."""


class Origin(Struct, frozen=True, forbid_unknown_fields=True):
    kind: OriginKind
    name: str
    """A stay that was logged by hand has none."""
    level: str


class Exposure(Struct, frozen=True, forbid_unknown_fields=True):
    who: tuple[str, ...]
    origin: Origin
    rounds: Rounds


class Total(Struct, frozen=True, forbid_unknown_fields=True):
    """The time at a level, in which a round counts once however many origins it had."""

    who: tuple[str, ...]
    level: str
    rounds: Rounds


class Site(Struct, frozen=True, forbid_unknown_fields=True):
    """A zone that is a place, as a source is not, with the name that it had then."""

    zone: str
    name: str


class Journey(Struct, frozen=True, forbid_unknown_fields=True):
    """As much of a walk as one action covered."""

    who: tuple[str, ...]
    is_whole_party: bool
    map: str
    map_name: str
    unit: Unit
    feet: Annotated[float, Meta(ge=0, le=10**12)]
    rounds: Rounds
    departure: tuple[Site, ...]
    """All that held its start, the smallest first, since the players may know only some."""
    through: tuple[Site, ...]
    """The others that it touched, in order."""
    arrival: tuple[Site, ...]
    """As for its start, if the walk came to its end."""


class Ledger(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    exposures: tuple[Exposure, ...] = ()
    totals: tuple[Total, ...] = ()
    journeys: tuple[Journey, ...] = ()


@dataclass
class _Walked:
    walk: Walk
    start: int
    end: int
    who: list[str]


class Bookkeeper:
    """Follows one action, and gives its ledger."""

    def __init__(self, world: World, rules: Ruleset) -> None:
        self._world, self._rules = world, rules
        self._party = {character.id for character in world.party if character.active}
        self._rounds: dict[str, Counter[Origin]] = defaultdict(Counter)
        self._totals: dict[str, Counter[str]] = defaultdict(Counter)
        self._walks: dict[str, _Walked] = {}

    def note(
        self, around: Surroundings, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        """So many rounds begin now, in which these levels harm them."""
        if character.foe:
            return
        if levels:
            origins = list(self._origins(around.causes(character), levels))
            for origin in origins:
                self._rounds[character.id][origin] += rounds
            for level in sorted({origin.level for origin in origins}):
                self._totals[character.id][level] += rounds
        if walk := character.walk:
            clock = self._world.campaign.clock
            if character.id not in self._walks:
                self._walks[character.id] = _Walked(walk, clock, clock, [character.id])
            self._walks[character.id].end = clock + rounds

    def ledger(self) -> Ledger:
        return Ledger(
            tuple(Exposure(*line) for line in _shared(self._rounds)),
            tuple(Total(*line) for line in _shared(self._totals)),
            tuple(self._journeys()),
        )

    def _origins(self, causes: list[Cause], levels: Collection[str]) -> Iterator[Origin]:
        """A crater or a plume counts once, at its hottest part that reaches them."""
        hottest: dict[tuple[OriginKind, str], str] = {}
        for cause in causes:
            if cause.level and cause.level in levels:
                key = self._kind_and_name(cause)
                rivals = hottest.get(key, cause.level), cause.level
                hottest[key] = max(rivals, key=self._rules.level_rank)
        return (Origin(*key, level) for key, level in sorted(hottest.items()))

    def _kind_and_name(self, cause: Cause) -> tuple[OriginKind, str]:
        if isinstance(cause, Stay):
            return "stay", ""
        if isinstance(cause, Intake):
            return "intake", cause.label
        if cause.artifact:
            return "item", cause.artifact.gear.name
        if cause.carrier:
            return "creature" if self._world.characters[cause.carrier].foe else "item", cause.name
        return "source" if cause.kind == "source" else "zone", cause.name

    def _journeys(self) -> Iterator[Journey]:
        """A group's walk is one journey, as long as that of whoever went farthest."""
        groups: list[_Walked] = []
        for walked in sorted(self._walks.values(), key=lambda one: -one.end):
            group = next((one for one in groups if one.walk.is_shared_with(walked.walk)), None)
            if group:
                group.who += walked.who
            else:
                groups.append(walked)
        return filter(None, map(self._journey, groups))

    def _journey(self, walked: _Walked) -> Journey | None:
        """Its sites depend on where they went, and never on what reached them, which is secret."""
        walk, start, end = walked.walk, walked.start, walked.end
        game_map, motion = self._world.maps[walk.map], Motion(walk.track, walk.started)
        stops = zip(motion.times, motion.points, strict=True)
        path = [motion.at(start), *(at for time, at in stops if start < time < end), motion.at(end)]
        if length_of(path) < SHORTEST_JOURNEY:
            return None
        sites = self._sites(walk.map, (start, end - 1))
        departure = _holding(sites, path[0])
        return Journey(
            who=tuple(walked.who),
            is_whole_party=set(walked.who) >= self._party,
            map=game_map.id,
            map_name=game_map.name,
            unit=game_map.unit,
            feet=round(length_of(path), 2),
            rounds=end - start,
            departure=departure,
            through=tuple(site for site in _touching(sites, path) if site not in departure),
            arrival=_holding(sites, path[-1]) if end >= walk.ends else (),
        )

    def _sites(self, map_id: str, times: tuple[int, int]) -> list[Zone]:
        """The widest part of each zone that was there at either time."""
        zones = self._world.zones.values()
        drawn = [z for z in zones if z.map == map_id and z.drawn and z.kind != "source"]
        parts = (part for time in times for part in all_parts_at(drawn, self._rules, time))
        widest = {part.whole: part for part in parts}
        return sorted(widest.values(), key=lambda zone: zone.name)


def _shared(counts: Mapping[str, Counter[Key]]) -> Iterator[tuple[tuple[str, ...], Key, int]]:
    """What several characters have alike is kept once."""
    sharers = defaultdict(list)
    for who, counted in counts.items():
        for key, rounds in counted.items():
            sharers[key, rounds].append(who)
    return ((tuple(who), key, rounds) for (key, rounds), who in sharers.items())


def _holding(zones: list[Zone], point: Point) -> tuple[Site, ...]:
    there = sorted((z for z in zones if holds(z, point)), key=lambda zone: zone.outline.area)
    return tuple(Site(zone.whole, zone.name) for zone in there)


def _touching(zones: list[Zone], path: list[Point]) -> list[Site]:
    spans = spans_in(by_distance(path), zones)
    touched = sorted((z for z in zones if z.id in spans), key=lambda zone: spans[zone.id][0])
    return [Site(zone.whole, zone.name) for zone in touched]
