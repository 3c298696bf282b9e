"""These actions send NPCs and monsters to wait at a place, and bring them on."""

from rules.actions import Action
from rules.engine.character import Character
from rules.engine.events import Joined, WentOff
from rules.engine.game import Game
from rules.engine.stage import bring_on, send_offstage
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError


class SendOffstage(Action, tag="send-offstage", frozen=True):
    who: tuple[str, ...]
    place: str
    names: str = ""
    """It names them for the title, since the journal outlives them."""

    def run(self, game: Game) -> None:
        place = game.place(self.place)
        characters = _in_order(game, self.who)
        for character in characters:
            if character.is_player_character:
                raise RuleError(f"{character.name} is not an NPC or a monster.", "who")
            if character.dead:
                raise RuleError(f"{character.name} is dead.", "who")
            game.record(WentOff(place.name), character)
            if not character.is_offstage:
                character.is_local = not character.foe
                character.was_on_stage = True
        send_offstage(game, characters, place)
        settle_the_clear(game)


class BringOn(Action, tag="bring-on", frozen=True):
    who: tuple[str, ...]
    names: str = ""

    def run(self, game: Game) -> None:
        for character in _in_order(game, self.who):
            if not character.is_offstage:
                raise RuleError(f"{character.name} is not waiting offstage.", "who")
            bring_on(game, character)
        settle_the_clear(game)


class JoinParty(Action, tag="join-party", frozen=True):
    """Makes NPCs who were met at a place part of the party."""

    who: tuple[str, ...]
    names: str = ""

    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if not character.is_local:
                raise RuleError(f"{character.name} is not an NPC whom the party has met.", "who")
            character.is_local = False
            game.record(Joined(), character)


def _in_order(game: Game, keys: tuple[str, ...]) -> list[Character]:
    return sorted(map(game.character, set(keys)), key=lambda character: character.order)
