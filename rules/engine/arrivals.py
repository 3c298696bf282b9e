"""Player characters arrive at places, by walking or by being put there."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from rules.engine.character import Character
from rules.engine.events import Arrived
from rules.engine.game import Game
from rules.engine.stage import bring_on
from rules.engine.state import World
from rules.space.geometry import HAIR, Motion, rounds_touching, spans_in
from rules.space.maps import March, Spot, Walk
from rules.space.obstacles import obstacles_on
from rules.space.places import Place
from rules.space.walking import by_distance, length_of, path_ahead, plan_walk

AT_THE_PIN = 0.1
"""A path that ends within this share of a place's reach is meant for the place itself."""


class Arrival(NamedTuple):
    time: int
    place: str
    walkers: list[Character]
    is_a_find: bool
    """A find is dropped if another group has got there first."""


class Arrivals:
    """Follows one run of the clock, and knows when each walk will reach a place."""

    def __init__(self, game: Game) -> None:
        self._game = game
        is_watched = game.world.places and not game.unattended
        coming = (one for group in _walks(game) for one in _ahead(game, *group))
        self._coming = sorted(coming, key=lambda one: one.time) if is_watched else []

    def next_before(self, time: int) -> int:
        return min(time, self._coming[0].time) if self._coming else time

    def make(self) -> bool:
        """Makes those that are due, and returns whether any was at a place not yet visited."""
        game = self._game
        due = [one for one in self._coming if one.time <= game.clock]
        del self._coming[: len(due)]
        unvisited = {one.place for one in due if not game.world.places[one.place].visited}
        is_news = False
        for one in due:
            walkers = [walker for walker in one.walkers if walker.active]
            if walkers and (one.place in unvisited or not one.is_a_find):
                arrive(game, game.world.places[one.place], walkers)
                is_news |= one.place in unvisited
        return is_news


def _walks(game: Game) -> list[tuple[Walk, list[Character]]]:
    groups: list[tuple[Walk, list[Character]]] = []
    for character in game.world.active_player_characters:
        if character.walk:
            walkers = next((w for walk, w in groups if walk.is_shared_with(character.walk)), None)
            if walkers is None:
                groups.append((character.walk, [character]))
            else:
                walkers.append(character)
    return groups


def _ahead(game: Game, walk: Walk, walkers: list[Character]) -> Iterator[Arrival]:
    """Yields the first touch of each unvisited place, and a return to where the walk ends."""
    places = game.world.places_on(walk.map)
    motion = Motion(walk.track, walk.started)
    stops = _stops(walk, [place for place in places if not place.visited], game.clock)
    here = Spot(walk.map, motion.at(game.clock))
    goal = Spot(walk.map, motion.points[-1])
    for place in places:
        if place.id in stops:
            yield Arrival(stops[place.id], place.id, walkers, is_a_find=True)
        elif place.holds(goal) and not place.holds(here):
            yield Arrival(walk.ends, place.id, walkers, is_a_find=False)


def _stops(walk: Walk, places: list[Place], clock: int) -> dict[str, int]:
    """Returns the end of the first round to come in which the walk touches each place."""
    motion = Motion(walk.track, walk.started)
    touched = spans_in(motion, [place.ground for place in places], (clock, walk.ends))
    stops = {}
    for key, spans in touched.items():
        rounds = map(rounds_touching, spans)
        if ends := [max(int(first), clock) + 1 for first, after in rounds if after > clock]:
            stops[key] = min(*ends, walk.ends)
    return stops


def ending_on_arrival(world: World, party: Iterable[Character], march: March) -> March:
    """Returns a march to an unvisited place without the steps that its stop would leave over.

    They are kept if they lead out of its reach again, or if a wall or a door is in between."""
    goal = march.path[-1]
    unvisited = (place for place in world.places_on(march.map) if not place.visited)
    place = next((p for p in unvisited if math.dist(p.at, goal) <= AT_THE_PIN * p.reach), None)
    if not place or not any(character.is_player_character for character in party):
        return march
    clock = world.campaign.clock
    walk = plan_walk(march, world.zones.values(), clock)
    ahead = path_ahead(walk, _stops(walk, [place], clock).get(place.id, walk.ends))
    here = ahead[0]
    left = length_of(ahead)
    distances = by_distance(march.path).times
    passed = march.path[: bisect_left(distances, distances[-1] - left - HAIR)]
    is_there = all(place.holds(Spot(march.map, point)) for point in ahead)
    if left < HAIR or not is_there or len(passed) <= march.legs_to_shelter:
        return march
    is_shut_out = world.opaque_walls(march.map).hides(goal, here)
    if is_shut_out or obstacles_on((here, goal), march.map, world):
        return march
    return structs.replace(march, path=(*passed, here))


def set_down(game: Game, characters: Iterable[Character], spot: Spot | None) -> None:
    """Puts tokens on a spot, where the player characters among them may arrive at a place."""
    came_from = []
    for character in characters:
        if character.active and character.is_player_character:
            came_from.append((character, character.spot))
        character.spot = spot
        character.inside = []
    for place in game.world.places_on(spot.map if spot else None):
        newcomers = [one for one, old in came_from if not (place.visited and place.holds(old))]
        if newcomers and place.holds(spot):
            arrive(game, place, newcomers)


def arrive(game: Game, place: Place, characters: list[Character]) -> None:
    for character in characters:
        game.record(Arrived(place.name, not place.visited), character)
    game.world.put_place(structs.replace(place, visited=True))
    for character in game.world.offstage_at(place.id):
        bring_on(game, character)
