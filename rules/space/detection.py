"""Works out which zones the party learns of, by a detecting spell or by name on their map."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import shapely

from rules.engine.character import Character
from rules.engine.state import World
from rules.space.hazards import SIZES, all_parts_at, placed
from rules.space.maps import Point, Zone
from rules.space.places import Place, Provision
from rules.space.shadows import OpaqueWalls, lit_by, seen_from
from rules.space.surroundings import Surroundings

_BLASTS = "|".join(size.name for size in SIZES.values())
_NUMBERED_BLAST = re.compile(rf"^({_BLASTS}) [0-9]+ (crater|plume)$")


@dataclass(frozen=True)
class Finding:
    present: bool
    sources: list[Zone]
    """These are the sources within reach, each at its present level."""


def detect(
    around: Surroundings, caster: Character, radius: float, near: Collection[str] = ()
) -> Finding:
    """Returns what the caster senses. `near` are the people and zones that the GM says are near."""
    world = around.world
    here = caster.position(around.clock)
    within = {zone.id for zone in around.zones(caster)}
    present = bool(caster.stay or caster.intakes)
    sources = []
    near = near or taken_as_near(world, caster)
    for zone in all_parts_at(world.zones.values(), around.rules, around.clock):
        if not zone.level or zone.barrier or around.is_suppressed(zone):
            continue
        is_found = zone.id in caster.inside or zone.carrier == caster.id
        present |= zone.id in within
        if needs_gms_word(world, caster, zone) and (zone.carrier or zone.whole) in near:
            present = is_found = True
        lying = placed(zone, world)
        if here and lying.drawn and lying.map == here.map:
            walls = around.opaque_walls(None if zone.through_walls else here.map)
            present = present or _is_sensed(lying, here.at, radius, walls)
            is_found = is_found or _is_in_sight(lying, here.at, radius, walls)
        if zone.kind == "source" and is_found:
            sources.append(zone)
    return Finding(present, sources)


def provisions_near(
    around: Surroundings, caster: Character, radius: float
) -> Iterator[tuple[Place, Provision]]:
    """Yields the tainted water and food of each place that the caster is at, or can sense."""
    here = caster.position(around.clock)
    if not here:
        return
    walls = around.opaque_walls(here.map)
    for place in around.world.places_on(here.map):
        is_at_it = place.visited and place.holds(here) and not walls.hides(place.at, here.at)
        if is_at_it or _is_in_sight(place.ground, here.at, radius, walls):
            yield from ((place, one) for one in place.provisions if one.level)


def taken_as_near(world: World, caster: Character) -> set[str]:
    """Returns who is near until the GM says otherwise: the party is taken to be together."""
    return {caster.id} if caster.foe else {character.id for character in world.party}


def needs_gms_word(world: World, caster: Character, zone: Zone) -> bool:
    """Returns whether the zone may be near, though it or the caster has no spot to tell by."""
    if not zone.carrier:
        return zone.whole not in caster.inside and not (caster.spot and zone.drawn)
    carrier = world.characters[zone.carrier]
    is_about = carrier.presence == "present" and carrier.id != caster.id
    return is_about and not (caster.spot and carrier.spot)


def _is_sensed(zone: Zone, here: Point, radius: float, walls: OpaqueWalls) -> bool:
    """Returns whether any of the ground that it irradiates is within reach, and behind no wall."""
    if _to_centre(zone, here) - zone.radius > radius:
        return False
    if zone.is_by_contact:
        return _is_in_sight(zone, here, radius, walls)
    in_sight = seen_from(here, radius, walls)
    lit = lit_by(zone, walls)
    ground = zone.outline if lit is None else lit
    if in_sight is None:
        return lit is None or bool(shapely.dwithin(ground, shapely.Point(here), radius))
    # The two sides of a wall meet along it, and that is no overlap.
    return bool(shapely.area(shapely.intersection(ground, in_sight)) > 1e-6)


def _is_in_sight(zone: Zone, here: Point, radius: float, walls: OpaqueWalls) -> bool:
    if not zone.centre:
        return _is_sensed(zone, here, radius, walls)
    return _to_centre(zone, here) <= radius and not walls.hides(zone.centre, here)


def _to_centre(zone: Zone, here: Point) -> float:
    """Returns the distance to a circle's centre, or to the nearest point of an outline."""
    if zone.centre:
        return math.dist(here, zone.centre)
    return float(zone.outline.distance(shapely.Point(here)))


def unnumbered(name: str) -> str:
    """Returns a zone's name without a blast's number, which would tell of the blasts before it."""
    return _NUMBERED_BLAST.sub(r"\1 \2", name)


def shown_name(world: World, zone: Zone) -> str:
    """Returns the name that a player's map or sheet gives a zone, or "" if none gives it."""
    carrier = world.characters.get(zone.carrier or "")
    is_on_a_sheet = carrier is not None and carrier.is_player_character
    if zone.artifact and (zone.artifact.known or (zone.artifact.known is None and is_on_a_sheet)):
        return zone.artifact.gear.name
    game_map = world.maps.get((carrier.map if carrier else zone.map) or "")
    is_out_of_sight = game_map and not game_map.shared
    if carrier and carrier.is_offstage:
        return ""
    return unnumbered(zone.name) if zone.revealed == "level" and not is_out_of_sight else ""
