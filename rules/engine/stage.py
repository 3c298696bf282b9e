"""NPCs and monsters can wait offstage, where no time passes for them."""

from rules.engine.character import Character
from rules.engine.events import CameOn
from rules.engine.game import Game
from rules.engine.numbering import take_lowest_number
from rules.space.maps import Spot
from rules.space.packs import room_round
from rules.space.places import Place


def send_offstage(game: Game, characters: list[Character], place: Place) -> None:
    """Has them wait at a place. Whoever is not there already is put near its pin."""
    for character in characters:
        game.cut_short(character)
        character.frozen_at = character.now(game.clock)
        character.presence = "offstage"
        character.waits_at = place.id
        character.inside = []
        character.stay = None
        character.crossing = None
    spots: dict[str, Spot] = {}
    for character in characters:
        if not place.holds(character.spot):
            # A crowd shares one token.
            key = character.crowd or character.id
            if key not in spots:
                (spots[key],) = room_round(game.world, place.spot, 1, place.reach)
            character.spot = spots[key]


def bring_on(game: Game, character: Character) -> None:
    take_lowest_number(game.world, character)
    thaw(game, character)
    character.presence = "present"
    character.is_local = not character.foe
    place = game.world.places.get(character.waits_at or "")
    spots = (one.position(game.clock) for one in game.world.active_player_characters)
    is_met = place and any(map(place.holds, spots))
    game.record(CameOn(place.name if place and is_met else ""), character)


def thaw(game: Game, character: Character) -> None:
    """Starts their timers again, from where they stood still."""
    away = game.clock - character.now(game.clock)
    character.shift_timers(away)
    if spell := game.world.concentration(character.id):
        spell.timer.shift(away)
    character.frozen_at = None
