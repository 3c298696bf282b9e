"""Actions that harm or help at once."""

from functools import partial

from rules.actions.base import PartyAction
from rules.damage import take_hit
from rules.dice import parse_dice
from rules.errors import RuleError
from rules.game import Game
from rules.mechanics.exhaustion import remove_levels
from rules.state import Character


class Hit(PartyAction, tag="hit", frozen=True):
    """Radiation damage, rolled once for all."""

    damage: str

    def run(self, game: Game) -> None:
        if not game.rules.bands or game.rules.mechanic != "exhaustion":
            raise RuleError(f"{game.rules.name} has no table for radiation damage.")
        targets = game.able(self.who)
        rolled = game.cup.roll("", "hit", parse_dice(self.damage))
        if rolled.faces:
            game.record("rolled", None, rolled=rolled)
        game.each(targets, partial(take_hit, game, radiation=max(0, rolled.total)))


class Treat(PartyAction, tag="treat", frozen=True):
    cure: bool = False
    levels: int = 0
    any_cause: bool = False
    """Whether `levels` may be exhaustion that did not come from radiation."""
    points: int = 0

    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if self.cure:
                cure(game, character)
            if self.levels:
                gone = remove_levels(character, self.levels, radiation_only=not self.any_cause)
                game.record("relieved", character, felt=gone > 0, rest=None, levels=gone)
            if self.points:
                healed = min(self.points, character.damage)
                character.damage -= healed
                game.record("healed", character, felt=healed > 0, rest=None, points=healed)


def cure(game: Game, character: Character) -> None:
    ill, felt = bool(character.sickness or character.pending), character.symptoms is not None
    character.sickness, character.pending = None, []
    if not character.from_radiation:
        character.symptoms = None
    game.record("cured", character, felt=ill and felt, ill=ill)
