"""Actions that harm or help at once."""

from rules.actions.base import PartyAction
from rules.dice.expressions import parse_dice
from rules.engine.damage import Blow, take_hit
from rules.engine.expiry import cure
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.mechanics.exhaustion.play import remove_levels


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
        blow, shields = Blow(max(0, rolled.total)), game.around().shields
        shielded = {target.id for target in targets if shields.cover(target)}
        game.each(targets, lambda c: take_hit(game, c, blow, shielded=c.id in shielded))
        game.wait_for_dice()
        settle_the_clear(game)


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
