"""These actions set up places, and use their water and food. None of them takes any time."""

from msgspec import structs

from rules.actions import Action, PartyAction
from rules.actions.health import take_in
from rules.actions.maps import add_zone
from rules.engine.arrivals import arrive
from rules.engine.character import Intake
from rules.engine.crossings import check_nobody_between
from rules.engine.events import Measured, Partook
from rules.engine.game import Game
from rules.engine.state import World
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.space.maps import FARTHEST, Spot
from rules.space.places import Place, Provision, ProvisionKind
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
            _save(game, place)
        for place in self.saved:
            check_place(game.world, game.rules, place)
        settle_the_clear(game)


class RevealPlace(Action, tag="reveal-place", frozen=True):
    """Puts a place on the players' map, or hides it so that it has to be found again."""

    id: str
    name: str
    revealed: bool

    def run(self, game: Game) -> None:
        place = game.place(self.id)
        visited = place.visited and self.revealed
        game.world.put_place(structs.replace(place, revealed=self.revealed, visited=visited))


class DeletePlace(Action, tag="delete-place", frozen=True):
    id: str
    name: str

    def run(self, game: Game) -> None:
        check_nobody_between(game.world, [self.id])
        game.world.remove_place(game.place(self.id).id)
        settle_the_clear(game)


class Arrive(Action, tag="arrive", frozen=True):
    """Lets those who already stand at a place find it, as when it was set up round them."""

    place: str
    name: str

    def run(self, game: Game) -> None:
        place = game.place(self.place)
        players = game.world.active_player_characters
        there = [one for one in players if place.holds(one.position(game.clock))]
        if not there:
            raise RuleError(f"No player character is at {place.name}.")
        arrive(game, place, there)
        settle_the_clear(game)


class UseProvision(PartyAction, frozen=True):
    """Some characters do something with the water or the food of a place that has been found."""

    place: str
    name: str
    provision: ProvisionKind

    @property
    def label(self) -> str:
        return f"tainted {self.provision}"

    def find(self, game: Game) -> tuple[Place, Provision]:
        place = game.place(self.place)
        provision = place.provision(self.provision)
        if not provision:
            raise RuleError(f"{place.name} has no {self.provision}.")
        if not place.visited:
            raise RuleError(f"The party has not found {place.name} yet.")
        return place, provision


class Measure(UseProvision, tag="measure", frozen=True):
    """Tests it with the Geiger counter of one of them, and they all see the reading. Whoever
    has already taken some in learns of that too."""

    def run(self, game: Game) -> None:
        place, provision = self.find(game)
        party = game.able(self.who)
        if not any(map(game.around().has_counter, party)):
            raise RuleError(f"Nobody at {place.name} has a Geiger counter that works.")
        provisions = tuple(
            structs.replace(one, tested=True) if one is provision else one
            for one in place.provisions
        )
        game.world.put_place(structs.replace(place, provisions=provisions))
        for character in game.world.characters.values():
            for intake in character.intakes:
                if (intake.label, intake.level) == (self.label, provision.level):
                    intake.secret = False
        for character in party:
            game.record(Measured(place.name, provision.kind, provision.level), character)


class Partake(UseProvision, tag="partake", frozen=True):
    """They drink or eat it, and take in any taint, which is secret unless it was tested."""

    def run(self, game: Game) -> None:
        place, provision = self.find(game)
        ends = game.clock + provision.rounds
        for character in game.able(self.who):
            game.record(Partook(place.name, provision.kind), character)
            if provision.level:
                intake = Intake(self.label, "ingested", provision.level, ends, not provision.tested)
                take_in(game, character, intake)


def _save(game: Game, place: Place) -> None:
    """Puts it in the world. If it has moved, whoever waits there moves with it."""
    if old := game.world.places.get(place.id):
        # An edit can go in before the paused action that finds the place.
        place = structs.replace(place, visited=old.visited)
        for character in game.world.offstage_at(place.id):
            if character.spot and character.map == place.map and old.at != place.at:
                x, y = character.spot.at
                moved = x + place.at[0] - old.at[0], y + place.at[1] - old.at[1]
                character.spot = Spot(place.map, moved)
    if place.shelter:
        _check_ground(game.world, place)
        add_zone(game, place.as_shelter)
    game.world.put_place(place)


def check_place(world: World, rules: Ruleset, place: Place) -> None:
    """Refuses a place that is in the world and does not fit there."""
    if len(world.places) > MOST_PLACES:
        raise RuleError(f"A campaign holds at most {MOST_PLACES} places.")
    _check_ground(world, place)
    _check_words(world, place)
    for provision in place.provisions:
        if provision.level and all(level.key != provision.level for level in rules.levels):
            raise RuleError(f"{rules.name} has no level “{provision.level}”.", provision.kind)
        if provision.level and not 1 <= provision.rounds <= LONGEST_ACTION:
            field = f"{provision.kind}_time"
            raise RuleError("It can stay in the body for 1 round to 10 years.", field)
    if place.link:
        target = world.places.get(place.link.target)
        if not target or target.map == place.map:
            raise RuleError("A place can lead only to a place on another map.", "link")
        if not 0 <= place.link.rounds <= LONGEST_ACTION:
            raise RuleError("The way there can take at most 10 years.", "link")


def _check_ground(world: World, place: Place) -> None:
    if place.map not in world.maps:
        raise RuleError("That map is no longer in this campaign.")
    check_points([place.at], "at")
    if not 0 < place.reach <= FARTHEST:
        raise RuleError("A reach is over 0, and at most 25,000 miles.", "reach")


def _check_words(world: World, place: Place) -> None:
    if not 1 <= len(place.name) <= LONGEST_NAME:
        raise RuleError(f"A place’s name has 1 to {LONGEST_NAME} characters.", "name")
    if max(len(place.text), len(place.notes)) > LONGEST_TEXT:
        raise RuleError(f"A place’s text and notes can each have {LONGEST_TEXT:,} characters.")
    for other in world.places_on(place.map):
        if other.id != place.id and other.name.casefold() == place.name.casefold():
            raise RuleError(f"This map already has a place called {other.name}.", "name")
