"""Actions that harm or help at once."""

from rules.actions.base import PartyAction
from rules.dice.expressions import parse_dice
from rules.engine.damage import Blow, checked_hits
from rules.engine.events import DiceRolled
from rules.engine.game import Game
from rules.engine.intakes import purge, take_in
from rules.engine.state import Intake
from rules.engine.timeline import settle_the_clear
from rules.gear import Way


class Hit(PartyAction, tag="hit", frozen=True):
    """Deals radiation damage, which is rolled once for all."""

    damage: str

    def run(self, game: Game) -> None:
        hits = checked_hits(game)
        targets = game.able(self.who)
        rolled = game.cup.roll("", "hit", parse_dice(self.damage))
        if rolled.faces:
            game.record(DiceRolled(rolled))
        blow = Blow(max(0, rolled.total))
        shields = game.around().shields
        shielded = {target.id for target in targets if shields.cover(target)}
        game.each(targets, lambda c: hits.take(game, c, blow, shielded=c.id in shielded))
        game.wait_for_dice()
        settle_the_clear(game)


class TakeIn(PartyAction, tag="take-in", frozen=True):
    """Puts something radioactive inside them, which exposes them as the clock runs."""

    label: str
    way: Way
    level: str
    rounds: int

    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            intake = Intake(self.label, self.way, self.level, game.clock + self.rounds)
            take_in(game, character, intake)


class Purge(PartyAction, tag="purge", frozen=True):
    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            purge(game, character)
        settle_the_clear(game)


class Treat(PartyAction, tag="treat", frozen=True):
    """Treats them. Each mechanic reads the fields that mean something under it."""

    cure: bool = False
    levels: int = 0
    any_cause: bool = False
    """This says whether `levels` may be exhaustion that did not come from radiation."""
    points: int = 0
    removes: str = ""
    """It is a number, dice, “half” or “all”."""

    def run(self, game: Game) -> None:
        game.each(game.able(self.who), lambda patient: game.mechanic.treat(game, patient, self))
        game.wait_for_dice()
