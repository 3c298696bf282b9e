"""Characters cross from one map to another by a link, and a map can wait for them to come."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import structs

from rules.engine.arrivals import set_down
from rules.engine.character import Character
from rules.engine.events import CutShort
from rules.engine.game import Game
from rules.engine.state import World
from rules.errors import RuleError


def end_crossings(game: Game) -> bool:
    """Sets down all whose crossing is over, the dead with the living. Returns whether any was."""
    due = defaultdict(list)
    for character in game.world.characters.values():
        if character.crossing and character.crossing.ends <= game.clock:
            due[character.crossing.target].append(character)
            character.crossing = None
    _set_down_at(game, due)
    return bool(due)


def turn_crossings_back(game: Game) -> None:
    """Returns all who are between two maps to where they set out, as there is nowhere to halt."""
    back = defaultdict(list)
    for character in game.world.everyone:
        if character.crossing:
            back[character.crossing.place].append(character)
            give_up_crossing(game, character)
    _set_down_at(game, back)


def give_up_crossing(game: Game, character: Character) -> None:
    """Ends a crossing before its time. The caller gives them a spot."""
    if not character.crossing:
        return
    ends = character.crossing.ends
    if character.active:
        game.record(CutShort("journey", ends - game.clock), character)
    character.crossing = None
    character.rest = None
    if ends == game.world.campaign.until:
        game.keep_time_for_plans()


def _set_down_at(game: Game, groups: dict[str, list[Character]]) -> None:
    for key, group in sorted(groups.items(), key=lambda pair: min(c.order for c in pair[1])):
        spot = game.place(key).spot
        if game.unattended:
            for character in group:
                character.spot = spot
        else:
            set_down(game, sorted(group, key=lambda character: character.order), spot)


def check_nobody_between(world: World, place_ids: Collection[str]) -> None:
    """Refuses to delete either end of a way that someone is on."""
    for character in world.everyone:
        way = character.crossing
        if way and (way.place in place_ids or way.target in place_ids):
            start = world.places[way.place].name
            goal = world.places[way.target].name
            raise RuleError(
                f"{character.name} is on the way from {start} to {goal}. Let them arrive first."
            )


def last_map(world: World, character: Character) -> str | None:
    """Returns the map that they are on or, between two, the one that they left."""
    return world.places[character.crossing.place].map if character.crossing else character.map


def is_stood_on(world: World, map_id: str) -> bool:
    return any(one.map == map_id for one in world.active_player_characters)


def share_maps_reached(world: World) -> None:
    """Shares each map that was waiting for a player character, if one stands on it now."""
    for game_map in list(world.maps.values()):
        if game_map.shared_on_arrival and is_stood_on(world, game_map.id):
            world.maps[game_map.id] = structs.replace(
                game_map, shared=True, shared_on_arrival=False
            )
