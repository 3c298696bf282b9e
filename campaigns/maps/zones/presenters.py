"""Puts zones into words, and into the shapes that a map draws."""

import math
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import shapely
from msgspec import structs

from campaigns.core.presenters.graphics import Shape
from campaigns.core.presenters.loot import source_secrecy
from campaigns.core.presenters.phrases import Phrase, Tag, level_tag, named
from campaigns.core.scene import Scene
from rules.engine.character import Character
from rules.ruleset import Ruleset
from rules.space.detection import unnumbered
from rules.space.hazards import level_at, parts_at, parts_of, placed
from rules.space.maps import Map, Zone
from rules.space.shadows import lit_by
from rules.space.storms import swept
from rules.space.surroundings import Protection
from rules.units.clock import format_clock, format_rough

KINDS = {
    "area": "Irradiated area",
    "source": "Source",
    "shelter": "Shelter",
    "wall": "Impassable",
    "slow": "Slow ground",
}
_SPARED: dict[Protection, str] = {
    "immune": "Immune",
    "shield": "Shielded",
    "gear": "Protected by gear",
    "suppression": "Shielded",
    "position": "Sheltered",
}


def spared_lines(spared: Mapping[Protection, list[Character]]) -> list[str]:
    return [f"{_SPARED[protection]}: {named(who)}." for protection, who in spared.items()]


def how_soon(rounds: int) -> str:
    return f"in {format_rough(rounds)}" if rounds else "at once"


def known_zones(scene: Scene) -> list[Zone]:
    """Returns those that the players' maps show, under the names that they show."""
    offstage = {one.id for one in scene.world.offstage}
    live = (z for z in scene.world.zones.values() if z.revealed and z.live(scene.clock))
    shown = (zone for zone in live if zone.carrier not in offstage)
    return [structs.replace(zone, name=unnumbered(zone.name)) for zone in shown]


def zone_tag(rules: Ruleset, zone: Zone) -> Tag:
    return level_tag(rules, zone.level) if zone.level else Tag(KINDS[zone.kind], 0)


def zone_phrase(scene: Scene, zone: Zone) -> Phrase:
    game_map = scene.world.maps.get(zone.map or "") if zone.drawn else None
    level = level_at(zone, scene.rules, scene.clock)
    is_own_glow = scene.name(zone.carrier) == zone.name
    facts = [
        f"carried by {scene.name(zone.carrier)}" if zone.carrier and not is_own_glow else "",
        f"on {game_map.name}" if game_map and game_map != scene.map else "",
        "" if zone.on else "in a lead box" if zone.artifact else "off",
        f"from {format_clock(zone.starts)}" if zone.starts and zone.starts > scene.clock else "",
        _end_text(zone, scene.clock),
        ("fading" if level else "faded away") if zone.fades else "",
        "suppressed" if scene.around.is_suppressed(zone) else "",
        "revealed" if zone.revealed else "",
        source_secrecy(scene, zone),
    ]
    tag = level_tag(scene.rules, level) if level else zone_tag(scene.rules, zone)
    return [tag, " ", " · ".join(filter(None, facts))]


def _end_text(zone: Zone, clock: int) -> str:
    if zone.ends is None:
        return ""
    has_passed = zone.is_storm and zone.ends <= clock
    return "has passed" if has_passed else f"until {format_clock(zone.ends)}"


def numbered(scene: Scene, zone: Zone, name: str = "") -> str:
    """Returns its name, or the one given. An artifact gets a number if another of its kind is in
    the same hands, or lies on the same map."""
    alike = sorted(
        other.id
        for other in (scene.world.zones.values() if zone.artifact else ())
        if other.artifact and zone.artifact and other.artifact.gear.name == zone.artifact.gear.name
        if (other.carrier or other.map) == (zone.carrier or zone.map)
    )
    return (name or zone.name) + (f" #{alike.index(zone.id) + 1}" if alike[1:] else "")


def source_name(scene: Scene, zone: Zone) -> str:
    """Returns its name, with whatever tells one artifact from another of its kind."""
    if not zone.artifact:
        return zone.name
    game_map = scene.world.maps.get(zone.map or "")
    lying = f"lying on {game_map.name}" if game_map and game_map != scene.map else "lying"
    facts = [
        f"{scene.name(zone.carrier)}’s" if zone.carrier else lying,
        "" if zone.on else "in a lead box",
        "suppressed" if scene.around.is_suppressed(zone) else "",
    ]
    return f"{numbered(scene, zone)} ({', '.join(filter(None, facts))})"


def tool_for(scene: Scene, zone: Zone) -> str:
    """Returns the address, after “do/”, of the tool that a tap on it opens."""
    if zone.is_storm:
        return f"storm/?zone={zone.id}"
    carrier = scene.world.characters.get(zone.carrier or "")
    if carrier and carrier.foe and zone == scene.world.aura(carrier.id):
        return f"edit-monster/?character={carrier.id}"
    return f"{'pick-up' if zone.artifact and not carrier else 'zone'}/?zone={zone.id}"


def gm_shapes(scene: Scene, game_map: Map, clock: int) -> Iterator[Shape]:
    """Yields the zones as they will be at that time. Ground that is not hot then is drawn idle."""
    for zone, lying in _on_the_map(scene, game_map, scene.world.zones.values()):
        is_suppressed = clock == scene.clock and scene.around.is_suppressed(zone)
        parts = [] if is_suppressed else parts_at(lying, scene.rules, clock)
        shapes = [_outline(scene, part) | _labels(scene.rules, part) for part in parts]
        if zone.is_storm:
            labels = _labels(scene.rules, zone)
            labels["style"] += f" storm idle{' coming' if zone.on else ''}"
            shapes = [ahead | labels for ahead in storm_path(zone, game_map, clock)] + shapes
        elif not parts or clock < (zone.starts or 0) + zone.drift:
            (*_, widest) = parts_of(lying, scene.rules, clock) or [lying]
            idle = _outline(scene, widest) | _labels(scene.rules, widest)
            shapes.append(idle | {"style": f"{idle['style']} idle{' coming' if parts else ''}"})
        if shapes:
            shapes[-1]["name"] = numbered(scene, zone)
        yield from (shape | {"opens": tool_for(scene, zone)} for shape in shapes)


def storm_path(storm: Zone, game_map: Map, clock: int) -> list[Shape]:
    """Returns the ground on the map that a storm is over or has yet to cross, if there is any."""
    frame = shapely.box(0, 0, game_map.width, game_map.height)
    ahead = swept(storm, clock, math.inf).outline & frame
    if clock >= (storm.ends or 0) or not ahead.area:
        return []
    return [{"corners": np.round(shapely.get_coordinates(ahead.convex_hull)[:-1], 2).tolist()}]


def player_shapes(scene: Scene, game_map: Map) -> Iterator[Shape]:
    """Yields the revealed zones, with no shadow that would give a hidden wall away."""
    for zone, lying in _on_the_map(scene, game_map, known_zones(scene)):
        parts = parts_at(lying, scene.rules, scene.clock)
        outlines = [_outline(scene, part, shaded=game_map.walls_shown) for part in parts]
        if zone.revealed != "level":
            unknown = {"style": "unknown", "legend": "Not yet known"}
            yield from (outline | unknown for outline in outlines[-1:])
            continue
        for part, outline in zip(parts, outlines, strict=True):
            name = {"name": zone.name} if part is parts[-1] else {}
            yield outline | _labels(scene.rules, part) | name


def _on_the_map(scene: Scene, game_map: Map, zones: Iterable[Zone]) -> Iterator[tuple[Zone, Zone]]:
    """Yields each zone with how it lies there, unless it reaches only its holder."""
    for zone in zones:
        # A place's pin draws its shelter.
        if zone.id in scene.world.places:
            continue
        lying = placed(zone, scene.world)
        if lying.map == game_map.id and lying.drawn and not (zone.carrier and zone.is_by_contact):
            yield zone, lying


def _outline(scene: Scene, part: Zone, *, shaded: bool = True) -> Shape:
    if not part.centre:
        return {"corners": part.border}
    lit = lit_by(part, scene.around.opaque_walls(part.map)) if shaded else None
    if lit is None:
        return {"centre": part.centre, "radius": part.radius}
    corners = np.round(shapely.get_coordinates(shapely.get_exterior_ring(lit))[:-1], 2)
    return {"corners": corners.tolist(), "spot": part.centre}


def _labels(rules: Ruleset, part: Zone) -> Shape:
    tag = zone_tag(rules, part)
    return {
        "style": f"{part.kind} tone-{tag.tone}",
        "label": f"{part.name}: {tag.text}",
        "legend": tag.text,
    }
