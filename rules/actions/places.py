"""These actions set up, reveal and delete places. None of them takes any time."""

from msgspec import structs

from rules.actions import Action
from rules.actions.maps import add_zone
from rules.engine.game import Game
from rules.engine.state import World
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.space.maps import FARTHEST
from rules.space.places import Place
from rules.space.walking import check_points
from rules.units.clock import LONGEST_ACTION

MOST_PLACES = 500
LONGEST_NAME = 60
LONGEST_TEXT = 4000


class SavePlaces(Action, tag="save-places", frozen=True):
    """Adds or changes places. The first is the one that the GM was editing."""

    saved: tuple[Place, ...]

    def run(self, game: Game) -> None:
        for place in self.saved:
            game.world.put_place(place)
        for place in self.saved:
            check_place(game.world, game.rules, place)
            if place.shelter:
                add_zone(game, place.as_shelter)
        settle_the_clear(game)


class RevealPlace(Action, tag="reveal-place", frozen=True):
    id: str
    name: str
    revealed: bool

    def run(self, game: Game) -> None:
        game.world.put_place(structs.replace(game.place(self.id), revealed=self.revealed))


class DeletePlace(Action, tag="delete-place", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        game.world.remove_place(game.place(self.id).id)
        settle_the_clear(game)


def check_place(world: World, rules: Ruleset, place: Place) -> None:
    """Refuses a place that is in the world and does not fit there."""
    if len(world.places) > MOST_PLACES:
        raise RuleError(f"A campaign holds at most {MOST_PLACES} places.")
    if place.map not in world.maps:
        raise RuleError("That map is no longer in this campaign.")
    check_points([place.at], "at")
    if not 0 < place.reach <= FARTHEST:
        raise RuleError("A reach is over 0, and at most 25,000 miles.", "reach")
    _check_words(world, place)
    for provision in place.provisions:
        if provision.level and all(level.key != provision.level for level in rules.levels):
            raise RuleError(f"{rules.name} has no level “{provision.level}”.", provision.kind)
        if provision.level and not 1 <= provision.rounds <= LONGEST_ACTION:
            raise RuleError("It can stay in the body for 1 round to 10 years.", provision.kind)
    if place.link:
        target = world.places.get(place.link.target)
        if not target or target.map == place.map:
            raise RuleError("A place can lead only to a place on another map.", "link")
        if not 0 <= place.link.rounds <= LONGEST_ACTION:
            raise RuleError("The way there can take at most 10 years.", "link")


def _check_words(world: World, place: Place) -> None:
    if not 1 <= len(place.name) <= LONGEST_NAME:
        raise RuleError(f"A place’s name has 1 to {LONGEST_NAME} characters.", "name")
    if max(len(place.text), len(place.notes)) > LONGEST_TEXT:
        raise RuleError(f"A place’s text and notes can each have {LONGEST_TEXT:,} characters.")
    for other in world.places_on(place.map):
        if other.id != place.id and other.name.casefold() == place.name.casefold():
            raise RuleError(f"This map already has a place called {other.name}.", "name")
