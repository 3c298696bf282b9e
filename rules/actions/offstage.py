"""These actions send NPCs and monsters to wait at a place, and bring them on."""

from rules.actions import Action
from rules.engine.game import Game
from rules.engine.stage import bring_on, send_offstage
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError


class SendOffstage(Action, tag="send-offstage", frozen=True):
    who: tuple[str, ...]
    place: str

    def run(self, game: Game) -> None:
        for character in map(game.character, self.who):
            if character.is_player_character:
                raise RuleError(f"{character.name} is not an NPC or a monster.", "who")
            send_offstage(game, character, game.place(self.place))
        settle_the_clear(game)


class BringOn(Action, tag="bring-on", frozen=True):
    who: tuple[str, ...]

    def run(self, game: Game) -> None:
        for character in map(game.character, self.who):
            if character.presence != "offstage":
                raise RuleError(f"{character.name} is not waiting offstage.", "who")
            bring_on(game, character)
        settle_the_clear(game)
