"""A map as the values that the browser draws."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from django.urls import reverse

from campaigns import models
from campaigns.player_requests import RouteRequest
from campaigns.presenters.crowds import gathered, name_of
from campaigns.presenters.phrases import Phrase, Tag, level_tag
from campaigns.queries import Scene
from campaigns.requested import standing_requests
from rules.engine.state import Character
from rules.ruleset import Ruleset
from rules.space.places import FEET, Map, Point, Zone
from rules.units.clock import format_clock
from rules.units.distances import feet_in_each_unit

Shape = dict[str, Any]
KINDS = {
    "area": "Irradiated area",
    "source": "Source",
    "shelter": "Shelter",
    "wall": "Impassable",
    "slow": "Slow ground",
}


def line(points: Iterable[Point], style: str, label: str = "") -> Shape:
    return {"line": list(points), "style": style, "label": label}


def circle(centre: Point, radius: float, style: str, label: str = "") -> Shape:
    return {"centre": centre, "radius": radius, "style": style, "label": label}


def for_gm(scene: Scene, game_map: Map) -> str:
    shapes = []
    for zone in scene.world.zones.values():
        shape = _outline(scene, zone, game_map) | _named(scene.rules, zone) | {"zone": zone.id}
        if not scene.around.radiates(zone):
            shape["style"] += " idle"
        shapes.append(shape)
    walks = {c.walk.track for c in scene.world.party if c.walk and c.map == game_map.id}
    shapes += [line(((x, y) for _, x, y in track), "planned") for track in walks]
    shapes += _fields(scene, game_map, scene.world.everyone)
    return _picture_of(scene, game_map, shapes, None)


def known_zones(scene: Scene) -> list[Zone]:
    """Those that the players' maps show."""
    return [zone for zone in scene.world.zones.values() if zone.revealed and zone.live(scene.clock)]


def for_player(scene: Scene, game_map: Map, character_id: str, screen_token: str = "") -> str:
    """A hidden zone is not in it at all, nor is anything that tells two outlines apart.
    The table's screen is not signed in, so its picture's address holds its token."""
    shapes = []
    for zone in known_zones(scene):
        looks = _named(scene.rules, zone) if zone.revealed == "level" else {"style": "unknown"}
        shapes.append(_outline(scene, zone, game_map) | looks)
    shapes.sort(key=msgspec.json.encode)
    shapes += _fields(scene, game_map, scene.world.party, known_only=True)
    return _picture_of(scene, game_map, shapes, character_id, screen_token)


def shared_maps(scene: Scene) -> list[Map]:
    return by_name(game_map for game_map in scene.world.maps.values() if game_map.shared)


def by_name(game_maps: Iterable[Map]) -> list[Map]:
    return sorted(game_maps, key=lambda game_map: game_map.name.casefold())


def picture_url(row: models.Map, screen_token: str = "") -> str:
    if not row.picture:
        return ""
    which = [row.pk, row.picture.split(".")[0]]
    if screen_token:
        return reverse("screen-picture", args=[screen_token, *which])
    return reverse("picture", args=which)


def zone_tag(rules: Ruleset, zone: Zone) -> Tag:
    return level_tag(rules, zone.level) if zone.level else Tag(KINDS[zone.kind], 0)


def zone_phrase(scene: Scene, zone: Zone) -> Phrase:
    game_map = scene.world.maps.get(zone.map or "") if zone.drawn else None
    facts = [
        f"carried by {scene.name(zone.carrier)}" if zone.carrier else "",
        f"on {game_map.name}" if game_map and game_map != scene.map else "",
        "" if zone.on else "off",
        f"from {format_clock(zone.starts)}" if zone.starts is not None else "",
        f"until {format_clock(zone.ends)}" if zone.ends is not None else "",
        "suppressed" if scene.around.is_suppressed(zone) else "",
        "revealed" if zone.revealed else "",
    ]
    return [zone_tag(scene.rules, zone), " ", " · ".join(filter(None, facts))]


def _outline(scene: Scene, zone: Zone, game_map: Map) -> Shape:
    if zone.carrier:
        carrier = scene.world.characters[zone.carrier]
        place = carrier.position(scene.clock) if carrier.presence == "present" else None
        return (
            {"centre": place.at, "radius": zone.radius}
            if place and place.map == game_map.id
            else {}
        )
    if zone.map != game_map.id:
        return {}
    return (
        {"centre": zone.centre, "radius": zone.radius} if zone.centre else {"corners": zone.corners}
    )


def _fields(
    scene: Scene, game_map: Map, casters: list[Character], *, known_only: bool = False
) -> list[Shape]:
    places = {c.id: c.position(scene.clock) for c in casters}
    return [
        circle(place.at, spell.radius, "field", spell.name)
        for spell in scene.world.spells_in_force()
        if spell.behaviour.shields and (spell.caster or not known_only)
        if (place := places.get(spell.caster or "", spell.place)) and place.map == game_map.id
    ]


def _proposed(scene: Scene, game_map: Map) -> list[Shape]:
    return [
        line(request.path, "proposed", f"{character.name}’s route")
        for character in scene.world.party
        for request in standing_requests(scene, character)
        if isinstance(request, RouteRequest) and request.map == game_map.id and not request.declined
    ]


def _survey(scene: Scene, game_map: Map, *, folded: bool) -> dict[str, Any] | None:
    """The strokes go as they are stored, since wording each would cost more than the page."""
    strokes, rules = scene.world.surveys.get(game_map.id), scene.rules
    if not strokes:
        return None
    levels = {key: level_tag(rules, key) for key in rules.dial}
    return {"strokes": strokes, "levels": levels, "now": scene.clock, "folded": folded}


def _named(rules: Ruleset, zone: Zone) -> Shape:
    tag = zone_tag(rules, zone)
    return {
        "style": f"{zone.kind} tone-{tag.tone}",
        "label": f"{zone.name}: {tag.text}",
        "name": zone.name,
        "legend": tag.text,
    }


def _tokens(scene: Scene, game_map: Map, own: str | None) -> list[Shape]:
    """Those of a crowd who stand on one spot share a token."""
    spots = defaultdict(list)
    for character in scene.world.everyone if own is None else scene.world.party:
        place = character.position(scene.clock) if character.presence == "present" else None
        if place and place.map == game_map.id:
            spots[place.at].append(character)
    return [
        {
            "ids": [member.id for member in group] if own is None else [],
            "name": name_of(group),
            "count": len(group),
            "at": at,
            "dead": all(member.dead for member in group),
            "own": any(member.id == own for member in group),
            "foe": group[0].foe,
        }
        for at, characters in spots.items()
        for group in gathered(characters)
    ]


def _picture_of(
    scene: Scene, game_map: Map, shapes: list[Shape], own: str | None, screen_token: str = ""
) -> str:
    """`own` is the viewer's character, or None for a GM."""
    row = scene.map_rows[game_map.id]
    tokens = _tokens(scene, game_map, own)
    frame = {
        "width": game_map.width,
        "height": game_map.width * row.aspect if row.picture else game_map.height,
        "grid": game_map.grid,
        "unit": game_map.unit,
        "feet": FEET[game_map.unit],
        "units": feet_in_each_unit(),
        "picture": picture_url(row, screen_token),
    }
    drawn = [shape for shape in shapes if shape.keys() & {"centre", "corners", "line"}]
    drawing = {
        "frame": frame,
        "shapes": drawn + _proposed(scene, game_map),
        "tokens": tokens,
        "survey": _survey(scene, game_map, folded=own is None),
    }
    return msgspec.json.encode(drawing).decode()
