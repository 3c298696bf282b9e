"""Decides who and what is inside a running shield, at the start of each round."""

import math
from collections.abc import Iterable, Iterator
from functools import partial

from rules.engine.character import Character
from rules.engine.state import Running, World
from rules.space.geometry import Motion, Span, rounds_starting_in, spans_near
from rules.space.maps import Zone
from rules.space.timetable import Motions, Timetable


def is_covered_by_gms_word(world: World, shield: Running, character: Character) -> bool:
    """Returns whether the GM's word covers them. It counts only with no map to tell by."""
    caster = world.characters.get(shield.caster or "")
    centre = caster.spot if caster else shield.spot
    return character.id in shield.covered and not (centre and character.spot)


class Shields:
    def __init__(self, world: World, motions: Motions) -> None:
        self._world = world
        self._motions = motions
        self._timetables: dict[object, Timetable[bool]] = {}

    @property
    def _standing(self) -> list[Running]:
        return [spell for spell in self._world.spells_in_force() if spell.behaviour.shields]

    @property
    def _now(self) -> int:
        return self._world.campaign.clock - self._motions.origin

    def cover(self, character: Character) -> bool:
        return any(
            character.id == shield.caster
            or is_covered_by_gms_word(self._world, shield, character)
            or self._holds(shield, character.map, self._motions.of(character))
            for shield in self._standing
        )

    def suppress(self, zone: Zone) -> bool:
        """Returns whether the zone is a source whose centre is inside a shield."""
        if zone.carrier:
            return self.cover(self._world.characters[zone.carrier])
        return any(self._holds(shield, zone.map, self._centre(zone)) for shield in self._standing)

    def next_change(self, party: Iterable[Character], zones: Iterable[Zone]) -> float:
        if not (shields := self._standing):
            return math.inf
        things = [(character.map, self._motions.of(character)) for character in party]
        things += [(zone.map, self._centre(zone)) for zone in zones]
        timetables = (self._timetable(shield, *thing) for shield in shields for thing in things)
        changes = (timetable.next_change(self._now) for timetable in timetables if timetable)
        return self._motions.origin + min(changes, default=math.inf)

    def _centre(self, zone: Zone) -> Motion | None:
        if zone.kind != "source" or not zone.centre or not zone.map:
            return None
        return self._motions.standing(zone.map, zone.centre)

    def _holds(self, shield: Running, map_id: str | None, motion: Motion | None) -> bool:
        timetable = self._timetable(shield, map_id, motion)
        return bool(timetable and timetable.at(self._now))

    def _timetable(
        self, shield: Running, map_id: str | None, motion: Motion | None
    ) -> Timetable[bool] | None:
        caster = self._world.characters.get(shield.caster or "")
        spot = caster.spot if caster else shield.spot
        if not motion or not spot or spot.map != map_id:
            return None
        centre = self._motions.of(caster) if caster else self._motions.standing(spot.map, spot.at)
        key = shield.id, centre, motion
        if centre and key not in self._timetables:
            find = partial(_rounds_within, centre, motion, shield.radius)
            self._timetables[key] = Timetable((self._now, math.inf), (centre, motion), find)
        return self._timetables.get(key)


def _rounds_within(
    centre: Motion, motion: Motion, radius: float, during: Span
) -> Iterator[tuple[bool, Iterable[Span]]]:
    yield True, map(rounds_starting_in, spans_near(centre, motion, radius, during))
