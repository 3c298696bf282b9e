"""A ledger says where an action took the party, what exposed them, and who lay in bed.

No rule reads a ledger. It is kept for recaps and medical records, and its field names are stored.
Zones that tie are listed by name, since a database gives them in no fixed order.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, Self, TypeVar

from msgspec import Meta, Struct, structs

from rules.engine.character import Character, Intake, RestKind, Stay
from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.space.detection import shown_name
from rules.space.geometry import Motion, holds, spans_in
from rules.space.hazards import all_parts_at
from rules.space.maps import Point, Unit, Walk, Zone
from rules.space.surroundings import Cause, Surroundings
from rules.space.walking import by_distance, length_of

OriginKind = Literal["zone", "source", "item", "creature", "intake", "stay"]
Rounds = Annotated[int, Meta(ge=0, le=10**12)]
SHORTEST_JOURNEY_FEET = 1


class Origin(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    kind: OriginKind
    name: str
    """A stay that was logged by hand has none."""
    level: str
    zone: str | None = None
    shown: bool = False
    """It is true if the players could read its name at the time."""
    carrier: str | None = None
    secret: bool = False
    """It is true of an intake that the players did not know to be radioactive."""


class Period(Struct, frozen=True, forbid_unknown_fields=True):
    """Some characters spend these rounds alike."""

    who: tuple[str, ...]
    start: Rounds
    rounds: Rounds

    @property
    def end(self) -> int:
        return self.start + self.rounds

    def followed_by(self, other: Self) -> Self | None:
        """Returns the two as one, if the other only goes on with this."""
        if other != structs.replace(self, start=self.end, rounds=other.rounds):
            return None
        return structs.replace(self, rounds=self.rounds + other.rounds)


class Stint(Period, frozen=True, omit_defaults=True):
    """A character's stints never overlap, so each round is told once, at its worst level."""

    origins: Annotated[tuple[Origin, ...], Meta(min_length=1)]
    """These all had that level. The innermost is first, and the players may know only some."""
    walking: bool = False
    undated: bool = False
    """It is true if its start is only a guess, so that no day can be said to hold it."""

    @property
    def origin(self) -> Origin:
        return self.origins[0]


class Convalescence(Period, frozen=True):
    """A convalescence is time spent in bed or in care."""

    rest: RestKind


P = TypeVar("P", bound=Period)


class Site(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A site is a zone other than a source, with the name that it had then."""

    zone: str
    name: str
    shown: bool = False


class Journey(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A journey is as much of a walk as one action covered."""

    who: tuple[str, ...]
    is_whole_party: bool
    map: str
    map_name: str
    unit: Unit
    feet: Annotated[float, Meta(ge=0, le=10**12)]
    rounds: Rounds
    departure: tuple[Site, ...]
    """These held its start. The smallest is first, and the players may know only some."""
    through: tuple[Site, ...]
    """These are the others that it touched, in order."""
    arrival: tuple[Site, ...]
    """These held its end, if the walk got there."""
    shared: bool = False
    """It is true if the players could open its map at the time."""


class OrderedWalk(Struct, frozen=True, forbid_unknown_fields=True):
    """This walk is known to have been ordered, but not how much of it was walked."""

    who: tuple[str, ...]
    map: str
    unit: Unit
    feet: Annotated[float, Meta(ge=0, le=10**12)]


class Ledger(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    stints: tuple[Stint, ...] = ()
    convalescences: tuple[Convalescence, ...] = ()
    journeys: tuple[Journey, ...] = ()
    ordered_walks: tuple[OrderedWalk, ...] = ()


@dataclass
class _Walked:
    walk: Walk
    start: int
    end: int
    who: list[str]


class Bookkeeper:
    """Follows one action, and gives its ledger."""

    def __init__(self, world: World, rules: Ruleset) -> None:
        self._world = world
        self._rules = rules
        self._party = {one.id for one in world.party if one.active and not one.is_local}
        self._stints: dict[str, list[Stint]] = defaultdict(list)
        self._convalescences: dict[str, list[Convalescence]] = defaultdict(list)
        self._walks: dict[str, _Walked] = {}

    def note(
        self, around: Surroundings, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        """Notes that so many rounds begin now, in which these levels harm them."""
        if character.foe or not rounds:
            return
        clock = self._world.campaign.clock
        rest = character.rest
        if levels:
            worst = self._rules.worst_level(levels)
            causes = (cause for cause in around.causes(character) if cause.level == worst)
            origins = tuple(self._origin(cause, worst) for cause in sorted(causes, key=_extent))
            stint = Stint((), clock, rounds, origins, bool(character.walk))
            _extend(self._stints[character.id], stint)
        if rest and rest.kind != "night":
            _extend(self._convalescences[character.id], Convalescence((), clock, rounds, rest.kind))
        if walk := character.walk:
            if character.id not in self._walks:
                self._walks[character.id] = _Walked(walk, clock, clock, [character.id])
            self._walks[character.id].end = clock + rounds

    def ledger(self) -> Ledger:
        return Ledger(_shared(self._stints), _shared(self._convalescences), tuple(self._journeys()))

    def _origin(self, cause: Cause, level: str) -> Origin:
        if isinstance(cause, Stay):
            return Origin("stay", "", level)
        if isinstance(cause, Intake):
            return Origin("intake", cause.label, level, secret=cause.secret)
        kind: OriginKind = "source" if cause.kind == "source" else "zone"
        if cause.artifact:
            kind = "item"
        elif cause.carrier:
            kind = "creature" if self._world.characters[cause.carrier].foe else "item"
        shown = shown_name(self._world, cause)
        name = shown if shown and cause.artifact else cause.name
        return Origin(kind, name, level, cause.whole, bool(shown), cause.carrier)

    def _journeys(self) -> Iterator[Journey]:
        """Yields one journey for each group, as long as that of whoever went farthest."""
        groups: list[_Walked] = []
        for walked in sorted(self._walks.values(), key=lambda one: -one.end):
            group = next((one for one in groups if one.walk.is_shared_with(walked.walk)), None)
            if group:
                group.who += walked.who
            else:
                groups.append(walked)
        return filter(None, map(self._journey, groups))

    def _journey(self, walked: _Walked) -> Journey | None:
        # Sites depend on where they went, and never on what reached them, which is secret.
        walk = walked.walk
        start = walked.start
        end = walked.end
        game_map = self._world.maps[walk.map]
        motion = Motion(walk.track, walk.started)
        stops = zip(motion.times, motion.points, strict=True)
        path = [motion.at(start), *(at for time, at in stops if start < time < end), motion.at(end)]
        # Time in camp counts towards a journey, even if they take no step in this action.
        if length_of(path) < SHORTEST_JOURNEY_FEET and start <= walk.started:
            return None
        zones = self._landmarks(walk.map, (start, end - 1))
        departure = _holding(zones, path[0])
        spans = spans_in(by_distance(path), zones)
        passed = (zone for zone in zones if zone.id in spans and zone not in departure)
        return Journey(
            who=tuple(walked.who),
            is_whole_party=set(walked.who) >= self._party,
            map=game_map.id,
            map_name=game_map.name,
            unit=game_map.unit,
            feet=round(length_of(path), 2),
            rounds=end - start,
            departure=self._sites(departure),
            through=self._sites(sorted(passed, key=lambda zone: spans[zone.id][0])),
            arrival=self._sites(_holding(zones, path[-1])) if end >= walk.ends else (),
            shared=game_map.shared,
        )

    def _sites(self, zones: list[Zone]) -> tuple[Site, ...]:
        return tuple(Site(z.whole, z.name, bool(shown_name(self._world, z))) for z in zones)

    def _landmarks(self, map_id: str, times: tuple[int, int]) -> list[Zone]:
        """Returns the widest part of each zone, but for storms, that was there at either time."""
        zones = self._world.zones.values()
        drawn = [z for z in zones if z.map == map_id and z.drawn and z.kind != "source"]
        drawn = [zone for zone in drawn if not zone.is_storm]
        parts = (part for time in times for part in all_parts_at(drawn, self._rules, time))
        widest = {part.whole: part for part in parts}
        return sorted(widest.values(), key=lambda zone: zone.name)


def _extend(periods: list[P], period: P) -> None:
    if periods and (longer := periods[-1].followed_by(period)):
        periods[-1] = longer
    else:
        periods.append(period)


def _extent(cause: Cause) -> tuple[float, str]:
    """Returns a sort key that puts an intake first, zones by their area, and a stay last."""
    if isinstance(cause, Stay):
        return math.inf, ""
    if isinstance(cause, Intake):
        return -1, cause.label
    return cause.outline.area if cause.corners else math.pi * cause.radius**2, cause.name


def _shared(periods: dict[str, list[P]]) -> tuple[P, ...]:
    """Returns the periods, with each that several characters have alike kept once."""
    sharers: dict[P, list[str]] = defaultdict(list)
    for who, theirs in periods.items():
        for period in theirs:
            sharers[period].append(who)
    return tuple(structs.replace(period, who=tuple(who)) for period, who in sharers.items())


def _holding(zones: list[Zone], point: Point) -> list[Zone]:
    return sorted((zone for zone in zones if holds(zone, point)), key=_extent)
