"""What a detecting spell finds."""

import math
from dataclasses import dataclass

import shapely

from rules.engine.state import Character
from rules.space.places import Place, Zone
from rules.space.surroundings import Surroundings


@dataclass(frozen=True)
class Finding:
    present: bool
    sources: list[tuple[str, str]]
    """The name and level of each source within reach."""


def detect(around: Surroundings, caster: Character, radius: float) -> Finding:
    world = around.world
    here, within = caster.position(world.campaign.clock), {zone.id for zone in around.zones(caster)}
    present, sources = caster.stay is not None, []
    for zone in world.zones.values():
        if not zone.level or zone.barrier or not around.radiates(zone):
            continue
        centre, edge = _distances(around, zone, here)
        is_at_hand = zone.id in caster.inside or zone.carrier == caster.id
        present |= zone.id in within or edge <= radius
        if zone.kind == "source" and (is_at_hand or centre <= radius):
            sources.append((zone.name, zone.level))
    return Finding(present, sorted(sources))


def _distances(around: Surroundings, zone: Zone, here: Place | None) -> tuple[float, float]:
    """To a zone's centre, and to its edge."""
    carrier = around.world.characters.get(zone.carrier or "")
    place = carrier.position(around.world.campaign.clock) if carrier else None
    map_id, centre = (place.map, place.at) if place else (zone.map, zone.centre)
    if not here or here.map != map_id:
        return math.inf, math.inf
    if centre:
        return math.dist(here.at, centre), math.dist(here.at, centre) - zone.radius
    gap = zone.outline.distance(shapely.Point(here.at))
    return gap, gap
