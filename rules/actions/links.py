"""This action takes characters from a place to the one that it leads to, on another map."""

from rules.actions import Action
from rules.actions.maps import Put
from rules.engine.character import Character, Crossing, Rest
from rules.engine.game import Game
from rules.engine.timeline import advance
from rules.errors import RuleError
from rules.space.maps import Spot
from rules.space.places import Link, Place
from rules.units.clock import DAY


class TakeLink(Action, tag="take-link", frozen=True):
    """Takes some characters along a link. Everyone else goes on with what they are doing."""

    who: tuple[str, ...]
    place: str
    name: str
    leads_to: str
    rounds: int = 0
    """The two names and the time are for its title."""

    def run(self, game: Game) -> None:
        place = game.place(self.place)
        link = link_of(place)
        party = game.able(self.who)
        for character in party:
            if character.crossing:
                goal = game.place(character.crossing.target).name
                raise RuleError(f"{character.name} is already on the way to {goal}.", "who")
            _finish_walk(game, character, place)
        if link.rounds:
            _cross(game, party, place, link)
        else:
            Put(tuple(one.id for one in party), game.place(link.target).spot).run(game)


def link_of(place: Place) -> Link:
    if not place.link:
        raise RuleError(f"{place.name} no longer leads anywhere.")
    return place.link


def _finish_walk(game: Game, character: Character, place: Place) -> None:
    """Ends a walk to this place without remark, since it stopped only for having got there."""
    walk = character.walk
    if walk and place.holds(Spot(walk.map, walk.track[-1][1:])):
        game.drop_plan(character)


def _cross(game: Game, party: list[Character], place: Place, link: Link) -> None:
    ends = game.clock + link.rounds
    last_dawn = game.clock + link.rounds // DAY * DAY
    for character in party:
        game.cut_short(character)
        character.spot = None
        character.inside = []
        character.crossing = Crossing(place.id, link.target, ends)
        if last_dawn > game.clock:
            character.rest = Rest("night", game.clock, last_dawn)
    advance(game, ends)
