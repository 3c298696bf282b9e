"""NPCs and monsters can wait offstage, where no time passes for them."""

from rules.engine.game import Game
from rules.engine.state import Character
from rules.space.places import Place


def send_offstage(game: Game, character: Character, place: Place) -> None:
    game.cut_short(character)
    character.frozen_at = character.now(game.clock)
    character.presence = "offstage"
    character.waits_at = place.id
    character.inside = []
    if not place.holds(character.spot):
        character.spot = place.spot


def bring_on(game: Game, character: Character) -> None:
    character.shift_timers(game.clock - character.now(game.clock))
    character.frozen_at = None
    character.presence = "present"
