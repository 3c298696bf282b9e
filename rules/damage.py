"""A hit of radiation damage, through resistance to the save that it calls for."""

from rules.game import Game
from rules.mechanics.exhaustion import after_resistance, save_against
from rules.state import Character


def take_hit(game: Game, character: Character, radiation: int) -> None:
    immune = character.sheet.immune
    taken = 0 if immune else after_resistance(character, radiation)
    severity = game.rules.band(taken) if taken else None
    character.hp_lost += taken
    defence = "immune to radiation" if immune else character.sheet.poison
    game.record(
        "hit",
        character,
        felt=taken > 0,
        dealt=radiation,
        taken=taken,
        defence=defence,
        severity=severity,
    )
    if severity:
        save_against(game, character, game.rules.severity(severity))
