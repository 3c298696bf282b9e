"""A map as the values that the browser draws."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from django.urls import reverse

from campaigns import models
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.presenters.figures import Shape, circle, line
from campaigns.core.presenters.phrases import level_tag
from campaigns.core.registry import features
from campaigns.core.scene import Scene
from campaigns.maps.zones.presenters import gm_shapes, player_shapes
from rules.engine.state import Character
from rules.space.hazards import arrival_times, weakening_times
from rules.space.places import FEET, Map
from rules.space.walls import one_to_a_line
from rules.units.clock import HOUR, format_clock, format_rough
from rules.units.distances import feet_in_each_unit

HOURS_SLID = 72
"""The slider stops at each of so many hours, and after those wherever a zone changes."""
MOST_STOPS = 200


def for_gm(scene: Scene, game_map: Map) -> str:
    shapes = list(gm_shapes(scene, game_map, scene.clock))
    walks = {c.walk.track for c in scene.world.party if c.walk and c.map == game_map.id}
    shapes += [line(((x, y) for _, x, y in track), "planned") for track in walks]
    shapes += _fields(scene, game_map, scene.world.everyone)
    return _picture_of(scene, game_map, shapes, None)


def as_it_will_be(scene: Scene, game_map: Map, rounds: int) -> bytes:
    """For the GM's slider."""
    clock = scene.clock + rounds
    label = f"In {format_rough(rounds)}: {format_clock(clock)}"
    return msgspec.json.encode({"label": label, "shapes": list(gm_shapes(scene, game_map, clock))})


def for_player(scene: Scene, game_map: Map, character_id: str, screen_token: str = "") -> str:
    """A hidden zone is not in it at all, nor is anything that tells two outlines apart.
    The table's screen is not signed in, so its picture's address holds its token."""
    shapes = sorted(player_shapes(scene, game_map), key=msgspec.json.encode)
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


def _survey(scene: Scene, game_map: Map, *, folded: bool) -> dict[str, Any] | None:
    """The strokes go as they are stored, since wording each would cost more than the page."""
    strokes, rules = scene.world.surveys.get(game_map.id), scene.rules
    if not strokes:
        return None
    levels = {key: level_tag(rules, key) for key in rules.dial}
    return {"strokes": strokes, "levels": levels, "now": scene.clock, "folded": folded}


def _slider_stops(scene: Scene, game_map: Map) -> list[int]:
    """In rounds from now. There are none unless some zone is yet to change."""
    changes = set()
    for zone in scene.world.zones.values():
        if zone.map == game_map.id and zone.on:
            times = (*arrival_times(zone), *weakening_times(zone, scene.rules))
            changes |= {time - scene.clock for time in times if time > scene.clock}
    hours = range(HOUR, min(max(changes, default=0), HOURS_SLID * HOUR), HOUR)
    return sorted(changes.union(hours))[:MOST_STOPS]


def _walls(scene: Scene, game_map: Map, *, for_gm: bool) -> dict[str, Any]:
    """To players, a locked door is only a closed one."""
    if not (for_gm or game_map.walls_shown):
        return {}
    doors = one_to_a_line(scene.world.doors.get(game_map.id, ()), game_map.grid)
    if not for_gm:
        doors = tuple(door.as_players_see_it() for door in doors)
    return {"walls": scene.world.walls.get(game_map.id, ()), "doors": doors}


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
            **({"opens": _tool_for(group[0])} if group[0].foe else {}),
        }
        for at, characters in spots.items()
        for group in gathered(characters)
    ]


def _tool_for(foe: Character) -> str:
    return f"{'attack' if foe.attack and foe.active else 'edit-monster'}/?character={foe.id}"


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
    drawing = {
        "frame": frame,
        "shapes": shapes
        + [shape for one in features() for shape in one.map_shapes(scene, game_map)],
        "tokens": tokens,
        "survey": _survey(scene, game_map, folded=own is None),
        **_walls(scene, game_map, for_gm=own is None),
        **({"later": _slider_stops(scene, game_map)} if own is None else {}),
    }
    return msgspec.json.encode(drawing).decode()
