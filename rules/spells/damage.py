"""Passes a blow to the mechanic."""

from rules.engine.damage import Blow, no_damage_table
from rules.engine.game import Game
from rules.engine.state import Character


def take_hit(game: Game, target: Character, blow: Blow, *, shielded: bool) -> None:
    if not game.mechanic.hits:
        raise no_damage_table(game.rules)
    game.mechanic.hits.take(game, target, blow, shielded=shielded)
