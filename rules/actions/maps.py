"""These actions change maps, zones and tokens. None of them takes any time."""

import hashlib
import math
from collections.abc import Callable
from itertools import count

import shapely
from msgspec import field, structs

from rules.actions import Action, PartyAction
from rules.actions.time import replan_walks
from rules.actions.walls import EditWalls
from rules.engine.arrivals import set_down
from rules.engine.character import Character
from rules.engine.crossings import check_nobody_between, give_up_crossing
from rules.engine.game import Game
from rules.engine.state import World
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.space.geometry import holds
from rules.space.hazards import parts_of
from rules.space.maps import FARTHEST, Map, Point, Revealed, Spot, Zone
from rules.space.shadows import lit_by
from rules.space.storms import check_storm
from rules.space.survey import stretched
from rules.space.walking import check_points
from rules.space.walls import Walls

MOST_MAPS = 50
MOST_ZONES = 500
MOST_CORNERS = 500
SHORTEST_PLUME = 0.01


class SaveMap(Action, tag="save-map", frozen=True):
    map: Map
    stretch: float = 1
    """A change of scale multiplies all that is on the map by this."""

    def run(self, game: Game) -> None:
        maps = game.world.maps
        new = self.map
        if new.id not in maps and len(maps) >= MOST_MAPS:
            raise RuleError(f"A campaign holds at most {MOST_MAPS} maps.")
        if not all(1 <= side <= FARTHEST for side in (new.width, new.height)) or new.grid <= 0:
            raise RuleError("A map can be 1 foot to 25,000 miles across.")
        maps[new.id] = new
        if self.stretch != 1:
            _stretch(game, new.id, self.stretch)
            settle_the_clear(game)


class SetPicture(Action, tag="set-picture", frozen=True):
    """Fits a map to a new picture, and draws any walls that came with that."""

    map: Map
    is_new_map: bool
    drawn: EditWalls | None = None

    def run(self, game: Game) -> None:
        SaveMap(self.map).run(game)
        if self.drawn:
            self.drawn.run(game)


class ShareMap(Action, tag="share-map", frozen=True, omit_defaults=True):
    id: str
    name: str
    shared: bool
    on_arrival: bool = False
    """It is not shared yet, but will be when a player character first stands on it."""

    def run(self, game: Game) -> None:
        game.world.maps[self.id] = structs.replace(
            game.map(self.id), shared=self.shared, shared_on_arrival=self.on_arrival
        )


class DeleteMap(Action, tag="delete-map", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        check_nobody_between(game.world, [place.id for place in game.world.places_on(self.id)])
        del game.world.maps[game.map(self.id).id]
        for by_map in (game.world.surveys, game.world.walls, game.world.doors):
            by_map.pop(self.id, None)
        for place in game.world.places_on(self.id):
            game.world.remove_place(place.id)
        for zone in list(game.world.zones.values()):
            if zone.map == self.id:
                game.remove_zone(zone.id)
        for character in game.world.with_offstage:
            if character.map == self.id:
                _end_walk(game, character)
                character.spot = None
        settle_the_clear(game)


class SaveZones(Action, tag="save-zones", frozen=True):
    zones: tuple[Zone, ...]

    def run(self, game: Game) -> None:
        for zone in self.zones:
            old = game.world.zones.get(zone.id, zone)
            add_zone(game, zone)
            if "slow" in (old.kind, zone.kind):
                replan_walks(game, old.map)
        settle_the_clear(game)


class Detonate(SaveZones, tag="detonate", frozen=True):
    """Its zones are a crater and a plume."""

    name: str


class RevealZone(Action, tag="reveal-zone", frozen=True):
    id: str
    name: str
    revealed: Revealed

    def run(self, game: Game) -> None:
        game.world.zones[self.id] = structs.replace(game.zone(self.id), revealed=self.revealed)


class DeleteZone(Action, tag="delete-zone", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        zone = game.zone(self.id)
        game.remove_zone(zone.id)
        if zone.kind == "slow":
            replan_walks(game, zone.map)
        settle_the_clear(game)


class Put(PartyAction, tag="put", frozen=True):
    """Places tokens. With no spot, it takes them off the map and out of every zone."""

    spot: Spot | None = field(name="place")

    def run(self, game: Game) -> None:
        if self.spot:
            game.map(self.spot.map)
            check_points([self.spot.at], "at")
        characters = [game.character(key) for key in self.who]
        for character in characters:
            _end_walk(game, character)
            give_up_crossing(game, character)
        set_down(game, characters, self.spot)
        settle_the_clear(game)


class EnterZone(PartyAction, tag="enter-zone", frozen=True):
    zone: str
    name: str

    def run(self, game: Game) -> None:
        zone = game.zone(self.zone)
        party = game.able(self.who)
        if zone.map and zone.drawn:
            Put(self.who, Spot(zone.map, _clearest_point(game, zone))).run(game)
            return
        for character in party:
            character.inside = [*(key for key in character.inside if key != zone.id), zone.id]


def add_zone(game: Game, zone: Zone) -> None:
    if zone.id not in game.world.zones and len(game.world.zones) >= MOST_ZONES:
        raise RuleError(f"A campaign holds at most {MOST_ZONES} zones.")
    _check_meaning(game, zone)
    if zone.map and zone.drawn:
        game.map(zone.map)
        check_shape(zone)
        game.empty_zone(zone.id)
    game.world.zones[zone.id] = zone


def _end_walk(game: Game, character: Character) -> None:
    if character.walk:
        game.cut_short(character)


def _check_meaning(game: Game, zone: Zone) -> None:
    if zone.kind in ("area", "source"):
        game.check_level(zone.level or "")
    elif zone.level or not zone.drawn:
        raise RuleError("A shelter, wall or slow ground has no level, and is drawn on a map.")
    if zone.carrier and game.character(zone.carrier) and zone.kind != "source":
        raise RuleError("Only a source can be carried.", "carrier")
    if zone.spread and not (zone.kind == "area" and zone.drawn):
        raise RuleError("A crater, a plume or a storm is an area, and is drawn on a map.", "shape")
    if zone.starts is not None and zone.ends is not None and zone.ends <= zone.starts:
        raise RuleError("The zone must end after it starts.", "ends")
    if not 0 <= zone.radius <= FARTHEST:
        raise RuleError("A radius can be at most 25,000 miles.", "radius")


def check_shape(zone: Zone) -> None:
    check_points([zone.centre] if zone.centre else zone.corners, "shape")
    if zone.spread == "plume":
        if len(zone.corners) != 2 or zone.centre or math.dist(*zone.corners) < SHORTEST_PLUME:
            raise RuleError("A plume has two points: where it rises, and its tip.", "shape")
    elif zone.is_storm:
        check_storm(zone)
    elif zone.spread == "crater" and not zone.centre:
        raise RuleError("A crater is a circle. Draw it with the crater tool.", "kind")
    elif zone.centre:
        if zone.radius <= 0 and not zone.artifact:
            raise RuleError("A circle needs a radius.", "radius")
    elif not 3 <= len(zone.corners) <= MOST_CORNERS:
        raise RuleError(f"An outline has 3 to {MOST_CORNERS} corners.", "shape")
    elif not zone.outline.is_valid:
        raise RuleError("The outline crosses itself or is flat. Move a corner to open it.", "shape")


def _clearest_point(game: Game, zone: Zone) -> Point:
    """Returns a point that its hottest part reaches, outside any smaller zone if it can."""
    if zone.is_by_contact and zone.centre:
        return zone.centre
    zone = next(iter(parts_of(zone, game.rules, game.clock)), zone)
    reached = lit_by(zone, game.world.opaque_walls(zone.map)) or zone.outline
    others = [z for z in game.world.zones.values() if z.map == zone.map and z.drawn]
    smaller = shapely.union_all([z.outline for z in others if z.outline.area < zone.outline.area])
    spots = (shape.point_on_surface() for shape in (reached - smaller, reached, zone.outline))
    return next((s.x, s.y) for s in spots if not s.is_empty and holds(zone, (s.x, s.y)))


def _stretch(game: Game, map_id: str, factor: float) -> None:
    def moved(point: Point) -> Point:
        return point[0] * factor, point[1] * factor

    conjured = {spell.zone for spell in game.world.campaign.spells if spell.behaviour.keeps_zone}
    for zone in list(game.world.zones.values()):
        if zone.map == map_id and zone.drawn:
            # The gear or the spell gave these their radius, which was not drawn on the picture.
            is_true_size = zone.artifact or zone.id in conjured
            game.world.zones[zone.id] = structs.replace(
                zone,
                corners=tuple(map(moved, zone.corners)),
                centre=moved(zone.centre) if zone.centre else None,
                radius=zone.radius if is_true_size else zone.radius * factor,
            )
    for place in game.world.places_on(map_id):
        game.world.put_place(structs.replace(place, at=moved(place.at), reach=place.reach * factor))
    if map_id in game.world.surveys:
        game.world.surveys[map_id] = stretched(game.world.surveys[map_id], factor)
    _stretch_walls(game.world, map_id, moved)
    for spell in game.world.campaign.spells:
        if spell.spot and spell.spot.map == map_id:
            spell.spot = Spot(map_id, moved(spell.spot.at))
    for character in game.world.with_offstage:
        if character.map == map_id:
            _end_walk(game, character)
            assert character.spot
            character.spot = Spot(map_id, moved(character.spot.at))


def _stretch_walls(world: World, map_id: str, moved: Callable[[Point], Point]) -> None:
    if map_id in world.walls:
        world.walls[map_id] = Walls((moved(a), moved(b)) for a, b in world.walls[map_id])
    if map_id in world.doors:
        world.doors[map_id] = tuple(
            structs.replace(door, ends=(moved(door.ends[0]), moved(door.ends[1])))
            for door in world.doors[map_id]
        )


def unused_zone_id(world: World, owner: str, purpose: str) -> str:
    """Makes an id from a character's, so that a replay gives it again, and no other game does."""
    seeds = (f"{owner} {purpose} {number}".encode() for number in count())
    ids = (hashlib.blake2b(seed, digest_size=8).hexdigest() for seed in seeds)
    return next(key for key in ids if key not in world.zones)
