"""Works out what irradiates whom, for how long, and what spares them."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Literal

from msgspec import structs

from rules.engine.character import Character, Intake, Stay
from rules.engine.state import World
from rules.gear import Gear
from rules.ruleset import Ruleset
from rules.space.geometry import (
    Motion,
    Span,
    is_sheltered_from,
    overlaps,
    rounds_touching,
    spans_in,
    spans_near,
    without,
)
from rules.space.hazards import all_parts_at, change_times, parts_at, weakening_times
from rules.space.maps import Point, Zone
from rules.space.shadows import OpaqueWalls
from rules.space.shields import Shields
from rules.space.storms import steps_met, times_under
from rules.space.timetable import Motions, Timetable

Cause = Zone | Intake | Stay

Protection = Literal["immune", "shield", "gear", "suppression", "position"]


@dataclass(frozen=True)
class Reach:
    motion: Motion
    drawn: list[Zone]
    """These are the live areas, sources and shelters."""
    carried: list[tuple[Zone, Motion]]
    """These are the live sources that someone carries, each with how it moves."""
    walls: OpaqueWalls
    storms: list[Zone]
    origin: int
    """Its rounds count from this time."""

    @property
    def motions(self) -> list[Motion]:
        return [self.motion, *(source for _, source in self.carried)]

    def rounds(self, during: Span) -> Iterator[tuple[Zone, Iterable[Span]]]:
        """Yields each zone with the rounds in which it reaches them. Only `during` is reliable."""
        inside = spans_in(self.motion, self.drawn, during)
        met = [zone for zone in self.drawn if zone.id in inside]
        shelters = [zone for zone in met if zone.kind == "shelter"]
        for zone in met:
            if zone.level:
                holes = [h for s in shelters if is_sheltered_from(s, zone) for h in inside[s.id]]
                yield zone, self._lit(zone, zone.centre, without(inside[zone.id], holes))
        for storm in self.storms:
            holes = [hole for shelter in shelters for hole in inside[shelter.id]]
            for part, step, spans in steps_met(storm, self.motion, self.origin, during):
                yield part, overlaps(map(rounds_touching, without(spans, holes)), step)
        for zone, source in self.carried:
            shared = spans_in(source, shelters, during)
            holes = [h for s in shelters for h in without(inside[s.id], shared.get(s.id, []))]
            near = without(spans_near(self.motion, source, zone.radius, during), holes)
            if self.walls and zone.is_shaded and source is not self.motion:
                yield zone, list(self._in_sight(zone, source, near, during))
            else:
                yield zone, map(rounds_touching, near)

    def _lit(self, zone: Zone, centre: Point | None, spans: list[Span]) -> Iterator[Span]:
        """Returns the rounds in which any part of these spans is out of the zone's shadows."""
        if self.walls and zone.is_shaded and centre:
            hidden = partial(self.walls.spans_hidden, centre, zone.radius, self.motion)
            spans = without(spans, [hole for span in spans for hole in hidden(span)])
        return map(rounds_touching, spans)

    def _in_sight(
        self, zone: Zone, source: Motion, near: list[Span], during: Span
    ) -> Iterator[Span]:
        """Yields the rounds in which a carried source is in sight. While it stands still it is
        judged as a fixed one, and otherwise by where both are as the round starts."""
        halts = source.halts(during)
        for first, after in overlaps(halts, during):
            spans = [(start, end) for start, end in near if start <= after and first <= end]
            yield from overlaps(self._lit(zone, source.at(first), spans), (first, after))
        rounds = overlaps(map(rounds_touching, near), during)
        edges = [-math.inf, *chain.from_iterable(halts)]
        for on_the_move in zip(edges[::2], edges[1::2], strict=False):
            for span in overlaps(rounds, on_the_move):
                yield from self.walls.rounds_seen(source, self.motion, span)


class Surroundings:
    """Follows a world as its clock runs. Make a new one once a zone or a wall changes."""

    def __init__(self, world: World, rules: Ruleset) -> None:
        self.world = world
        self.rules = rules
        self._origin = world.campaign.clock
        self._motions = Motions(self._origin)
        self.shields = Shields(world, self._motions)
        self._zones = [zone for zone in world.zones.values() if zone.on]
        self._carried = [(z, world.characters[z.carrier]) for z in self._zones if z.carrier]
        self._switches = sorted({time for zone in self._zones for time in change_times(zone)})
        self._made_by_spells = any(spell.behaviour.keeps_zone for spell in world.campaign.spells)
        self._timetables: dict[object, Timetable[Zone]] = {}
        self._opaque_walls: dict[str | None, OpaqueWalls] = {}

    @property
    def clock(self) -> int:
        return self.world.campaign.clock

    def levels(self, character: Character) -> set[str]:
        """Returns the levels that harm a character in the round that starts now."""
        if self.rules.is_immune(character.stats):
            return set()
        levels = self.ambient(character)
        if levels and character.gear:
            immunity = max((gear.immunity for gear in self.working_gear(character)), default=0)
            within = {intake.level for intake in character.intakes}
            return {key for key in levels if key in within or self.rules.strength(key) > immunity}
        return levels

    def ambient(self, character: Character) -> set[str]:
        """Returns the levels that an instrument in their hand would read."""
        return {cause.level for cause in self.causes(character) if cause.level}

    def causes(self, character: Character) -> list[Cause]:
        """Returns all that irradiates them in the round that starts now."""
        zones = self.zones(character)
        if self.world.campaign.spells:
            if self.shields.cover(character):
                return []
            zones = [zone for zone in zones if not self.is_suppressed(zone)]
        stays = [character.stay] if character.stay else []
        return [*zones, *character.intakes, *stays]

    def has_counter(self, character: Character) -> bool:
        """Returns whether they are one of the party, with a Geiger counter that works."""
        is_able = character.active and not character.foe
        return is_able and any(gear.geiger for gear in self.working_gear(character))

    def reading(self, character: Character) -> str | None:
        """Returns what a Geiger counter in their hand would show."""
        return max(self.ambient(character), key=self.rules.heat, default=None)

    def opaque_walls(self, map_id: str | None) -> OpaqueWalls:
        if map_id not in self._opaque_walls:
            self._opaque_walls[map_id] = self.world.opaque_walls(map_id)
        return self._opaque_walls[map_id]

    def is_suppressed(self, zone: Zone) -> bool:
        """Returns whether a spell on the zone, or a shield round it, suppresses it."""
        spells = self.world.spells_in_force()
        return any(spell.suppresses(zone) for spell in spells) or self.shields.suppress(zone)

    def working_gear(self, character: Character) -> list[Gear]:
        held = [item.gear for item in character.gear if item.in_effect]
        return [gear for gear in held if not (gear.cells and self.shields.cover(character))]

    def zones(self, character: Character) -> list[Zone]:
        """Returns the parts of areas and sources that they are in, in the round that starts now."""
        if not self._zones or not character.active:
            return []
        timetable = self._timetable(character)
        drawn = timetable.at(self.clock - self._origin) if timetable else []
        if self._made_by_spells:
            drawn = [zone for zone in drawn if zone.whole in self.world.zones]
        if not character.inside and not self._carried:
            return drawn
        own = [zone for zone, carrier in self._carried if carrier.id == character.id]
        own += [self.world.zones[key] for key in character.inside]
        cores = [core for zone in own for core in parts_at(zone, self.rules, self.clock)[:1]]
        return list({zone.id: zone for zone in drawn + cores}.values())

    def next_change(self, party: list[Character]) -> float:
        """Returns the next time at which what reaches any of them may change."""
        shifts = math.inf
        if self.world.campaign.spells:
            shifts = self.shields.next_change(self.world.with_offstage, self._zones)
        if not self._zones:
            return shifts
        timetables = {self._timetable(character) for character in party}
        changes = [self._origin + t.next_change(self.clock - self._origin) for t in timetables if t]
        switch = bisect_right(self._switches, self.clock)
        return min([shifts, *changes, *self._switches[switch : switch + 1]])

    def _timetable(self, character: Character) -> Timetable[Zone] | None:
        motion = self._motions.of(character)
        if not motion:
            return None
        carriers = tuple(self._motions.of(carrier) for _, carrier in self._carried)
        switch = bisect_right(self._switches, self.clock)
        key = motion, carriers, switch
        if key not in self._timetables:
            reach = self._reach(motion, character.map)
            end = min(self._switches[switch : switch + 1], default=math.inf)
            rounds = self.clock - self._origin, end - self._origin
            self._timetables[key] = Timetable(rounds, reach.motions, reach.rounds)
        return self._timetables[key]

    def _reach(self, motion: Motion, map_id: str | None) -> Reach:
        here = [z for z in self._zones if z.map == map_id and z.drawn and not z.is_by_contact]
        storms = [zone for zone in here if zone.is_storm and zone.live(self.clock)]
        parts = all_parts_at((z for z in here if not z.is_storm), self.rules, self.clock)
        drawn = [part for part in parts if part.level or part.kind == "shelter"]
        carried = [
            (part, source)
            for zone, carrier in self._carried
            if carrier.map == map_id and not zone.is_by_contact
            if (source := self._motions.of(carrier))
            for part in parts_at(zone, self.rules, self.clock)
        ]
        return Reach(motion, drawn, carried, self.opaque_walls(map_id), storms, self._origin)


def exposed_until(around: Surroundings, character: Character) -> dict[str, float]:
    """Returns each level that harms them now, with the time until which it will if nobody acts."""
    ends = dict.fromkeys(around.levels(character) if character.active else (), 0.0)
    for cause in around.causes(character) if ends else ():
        if cause.level and cause.level in ends:
            ends[cause.level] = max(ends[cause.level], _end_of(around, character, cause))
    return ends


def _end_of(around: Surroundings, character: Character, cause: Cause) -> float:
    if not isinstance(cause, Zone):
        return math.inf if cause.ends is None else cause.ends
    world = around.world
    carrier = world.characters.get(cause.carrier or "")
    # Only the present round of a walk is sure, and what lies further on may be a secret.
    if carrier is not character and (character.walk or (carrier and carrier.walk)):
        return around.clock + 1
    whole = world.zones[cause.whole]
    ends = weakening_times(whole, around.rules)
    if whole.is_storm:
        ends += [after for _, after in times_under(whole, character)]
    ends = [time for time in ends if time > around.clock]
    for spell in world.spells_in_force():
        if spell.behaviour.keeps_zone and spell.zone == cause.whole and spell.ends is not None:
            ends.append(spell.ends)
    return min(ends, default=math.inf)


def spared_by(around: Surroundings, character: Character) -> Protection | None:
    """Returns what spares them, or None if they are exposed. With "position", nothing has to."""
    if around.levels(character):
        return None
    if around.rules.is_immune(character.stats):
        return "immune"
    if around.shields.cover(character):
        return "shield"
    if around.ambient(character):
        return "gear"
    return "suppression" if around.zones(character) else "position"


def world_with_only(world: World, zones: Iterable[Zone], time: int) -> World:
    """Returns the world at that time if nobody acts, with no radiation but that of these zones."""
    shelters = [zone for zone in world.zones.values() if zone.kind == "shelter"]
    spells = [spell for spell in world.spells_in_force() if _lasts(spell.ends, time)]
    characters = {}
    for key, character in world.characters.items():
        gear = [item for item in character.gear if _lasts(item.until, time)]
        characters[key] = structs.replace(character, stay=None, intakes=[], inside=[], gear=gear)
    return structs.replace(
        world,
        campaign=structs.replace(world.campaign, clock=time, spells=spells),
        characters=characters,
        zones={zone.id: zone for zone in (*shelters, *zones)},
    )


def _lasts(ends: int | None, time: int) -> bool:
    return ends is None or ends > time
