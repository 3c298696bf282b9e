"""Turns a map into the JSON that the browser draws."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from django.urls import reverse

from campaigns import models
from campaigns.core.presenters.graphics import Shape, circle, line
from campaigns.core.presenters.phrases import grouped_by_crowd, level_tag, name_of
from campaigns.core.registry import features
from campaigns.core.scene import Scene
from campaigns.maps.pins import gm_pins, player_pins
from campaigns.maps.zones.presenters import gm_shapes, player_shapes
from rules.engine.character import Character
from rules.space.hazards import times_to_show
from rules.space.hexes import first_centre, format_hexes
from rules.space.maps import FEET, Map, Point
from rules.space.walls import one_to_a_line
from rules.units.clock import HOUR
from rules.units.distances import feet_in_each_unit

HOURLY_STOPS = 72
"""The slider stops at each of so many hours, and after those wherever a zone changes."""
MOST_STOPS = 200


def for_gm(scene: Scene, game_map: Map) -> str:
    shapes = list(gm_shapes(scene, game_map, scene.clock))
    walks = {c.walk.track for c in scene.world.party if c.walk and c.map == game_map.id}
    shapes += [line(((x, y) for _, x, y in track), "planned") for track in walks]
    return _drawing(scene, game_map, shapes, None)


def for_player(scene: Scene, game_map: Map, character_id: str, screen_token: str = "") -> str:
    """Leaves out hidden zones, and anything that would tell two outlines apart."""
    shapes = sorted(player_shapes(scene, game_map), key=msgspec.json.encode)
    return _drawing(scene, game_map, shapes, character_id, screen_token)


def shared_maps(scene: Scene) -> list[Map]:
    return by_name(game_map for game_map in scene.world.maps.values() if game_map.shared)


def by_name(game_maps: Iterable[Map]) -> list[Map]:
    return sorted(game_maps, key=lambda game_map: game_map.name.casefold())


def picture_url(row: models.Map, screen_token: str = "") -> str:
    if not row.picture:
        return ""
    which = [row.pk, row.picture.split(".")[0]]
    if screen_token:
        # The table's screen is not signed in.
        return reverse("screen-picture", args=[screen_token, *which])
    return reverse("picture", args=which)


def _shields(scene: Scene, game_map: Map, *, is_gm: bool) -> list[Shape]:
    casters = scene.world.everyone if is_gm else scene.world.party
    spots = {c.id: c.position(scene.clock) for c in casters}
    return [
        circle(spot.at, spell.radius, "field", spell.name)
        for spell in scene.world.spells_in_force()
        if spell.behaviour.shields and (spell.caster or is_gm)
        if (spot := spots.get(spell.caster or "", spell.spot)) and spot.map == game_map.id
    ]


def _slider_stops(scene: Scene, game_map: Map) -> list[int]:
    """Returns rounds from now. There are none unless some zone is yet to change."""
    changes = set()
    for zone in scene.world.zones.values():
        if zone.map == game_map.id and zone.on:
            times = times_to_show(zone, scene.rules, scene.clock)
            changes |= {time - scene.clock for time in times}
    hours = range(HOUR, min(max(changes, default=0), HOURLY_STOPS * HOUR), HOUR)
    return sorted(changes.union(hours))[:MOST_STOPS]


def _tokens(scene: Scene, game_map: Map, own: str | None) -> Iterator[Shape]:
    """Yields a token for each character, or for those of a crowd who stand on one spot."""
    spots: dict[Point, list[Character]] = defaultdict(list)
    huddle = game_map.grid / 5
    if game_map.hexes:
        # A hex can be as wide as the map.
        huddle = min(huddle, game_map.width / 100)
    for character in scene.world.with_offstage if own is None else scene.world.party:
        spot = character.position(scene.clock) if character.is_on_map else None
        if spot and spot.map == game_map.id:
            # On an overland map a pack is feet apart, and its tokens would hide each other.
            is_extra = character.foe or character.is_offstage or character.is_local
            near = (at for at in spots if is_extra and math.dist(at, spot.at) < huddle)
            spots[next(near, spot.at)].append(character)
    for at, characters in spots.items():
        for group in grouped_by_crowd(characters):
            first = group[0]
            tool = "attack" if first.attack and first.active else "edit-monster"
            extras: Shape = {"opens": f"{tool}/?character={first.id}"} if first.foe else {}
            if first.is_offstage:
                extras = {"opens": f"waiting/?character={first.id}", "waiting": True}
            yield {
                "ids": [member.id for member in group] if own is None else [],
                "name": name_of(group),
                "count": len(group),
                "at": at,
                "dead": all(member.dead for member in group),
                "own": any(member.id == own for member in group),
                "foe": first.foe,
                **extras,
            }


def _drawing(
    scene: Scene, game_map: Map, shapes: list[Shape], own: str | None, screen_token: str = ""
) -> str:
    """Adds what every view of a map has. `own` is the viewer's character, or None for a GM."""
    is_gm = own is None
    row = scene.map_rows[game_map.id]
    frame: dict[str, Any] = {
        "width": game_map.width,
        "height": game_map.width * row.aspect if row.picture else game_map.height,
        "grid": game_map.grid,
        "unit": game_map.unit,
        "feet": FEET[game_map.unit],
        "units": feet_in_each_unit(),
        "picture": picture_url(row, screen_token),
    }
    if game_map.hexes:
        frame["hexes"] = {
            "tops": game_map.hexes,
            "centre": first_centre(game_map),
            "scale": format_hexes(game_map),
        }
    shapes += _shields(scene, game_map, is_gm=is_gm)
    shapes += [shape for feature in features() for shape in feature.map_shapes(scene, game_map)]
    tokens = list(_tokens(scene, game_map, own))
    drawing: dict[str, Any] = {"frame": frame, "shapes": shapes, "tokens": tokens, "survey": None}
    if pins := (gm_pins if is_gm else player_pins)(scene, game_map):
        drawing["places"] = pins
    if strokes := scene.world.surveys.get(game_map.id):
        # The strokes go as they are stored, since wording each would cost more than the page.
        levels = {key: level_tag(scene.rules, key) for key in scene.rules.dial}
        drawing["survey"] = {
            "strokes": strokes,
            "levels": levels,
            "now": scene.clock,
            "folded": is_gm,
        }
    if is_gm or game_map.walls_shown:
        doors = one_to_a_line(scene.world.doors.get(game_map.id, ()), game_map.grid)
        drawing["walls"] = scene.world.walls.get(game_map.id, ())
        drawing["doors"] = doors if is_gm else [door.as_players_see_it() for door in doors]
    if is_gm:
        drawing["later"] = _slider_stops(scene, game_map)
    return msgspec.json.encode(drawing).decode()
