"""Player characters arrive at places, by walking or by being put there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import structs

from rules.engine.character import Character
from rules.engine.events import Arrived
from rules.engine.game import Game
from rules.engine.stage import bring_on
from rules.space.geometry import Motion, rounds_touching, spans_in
from rules.space.maps import Spot, Walk
from rules.space.places import Place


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
    for character in game.active:
        if character.walk and character.is_player_character:
            walkers = next((w for walk, w in groups if walk.is_shared_with(character.walk)), None)
            if walkers is None:
                groups.append((character.walk, [character]))
            else:
                walkers.append(character)
    return groups


def _ahead(game: Game, walk: Walk, walkers: list[Character]) -> Iterator[Arrival]:
    """Yields the first touch of each unvisited place, and a return to where the walk ends."""
    places = [place for place in game.world.places.values() if place.map == walk.map]
    motion = Motion(walk.track, walk.started)
    unvisited = [place.ground for place in places if not place.visited]
    touched = spans_in(motion, unvisited, (game.clock, walk.ends))
    here = Spot(walk.map, motion.at(game.clock))
    goal = Spot(walk.map, motion.points[-1])
    for place in sorted(places, key=lambda place: place.name):
        rounds = map(rounds_touching, touched.get(place.id, ()))
        ends = (max(int(first), game.clock) + 1 for first, after in rounds if after > game.clock)
        if (time := min(ends, default=None)) is not None:
            yield Arrival(min(time, walk.ends), place.id, walkers, is_a_find=True)
        elif place.holds(goal) and not place.holds(here):
            yield Arrival(walk.ends, place.id, walkers, is_a_find=False)


def set_down(game: Game, characters: Iterable[Character], spot: Spot | None) -> None:
    """Puts tokens on a spot, where the player characters among them may arrive at a place."""
    came_from = []
    for character in characters:
        if character.active and character.is_player_character:
            came_from.append((character, character.spot))
        character.spot = spot
        character.inside = []
    for place in sorted(game.world.places.values(), key=lambda place: place.name):
        newcomers = [one for one, old in came_from if not (place.visited and place.holds(old))]
        if newcomers and place.holds(spot):
            arrive(game, place, newcomers)


def arrive(game: Game, place: Place, characters: list[Character]) -> None:
    for character in characters:
        game.record(Arrived(place.name, not place.visited), character)
    game.world.put_place(structs.replace(place, visited=True))
    for character in game.world.waiting_at(place.id):
        bring_on(game, character)
