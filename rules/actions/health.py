"""These actions harm or help at once, or put something radioactive into a body."""

from rules.actions import PartyAction
from rules.dice.expressions import parse_dice
from rules.engine.character import Character, Intake
from rules.engine.damage import Blow, checked_hits
from rules.engine.events import DiceRolled, Purged, PurgedUnawares, TakenIn, TakenInUnawares
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.gear import Way
from rules.units.clock import HOUR, LONGEST_ACTION

USUAL_ROUNDS = HOUR
MOST_INTAKES = 50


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


def take_in(game: Game, character: Character, intake: Intake) -> None:
    game.check_level(intake.level)
    rounds = intake.ends - game.clock
    if not 1 <= rounds <= LONGEST_ACTION:
        raise RuleError("It can last 1 round to 10 years.", "time")
    if len(character.intakes) >= MOST_INTAKES:
        raise RuleError(f"{character.name} already has {MOST_INTAKES} things inside them.")
    character.intakes.append(intake)
    event = TakenInUnawares if intake.secret else TakenIn
    game.record(event(intake.label, intake.way, intake.level, rounds), character)


def purge(game: Game, character: Character) -> None:
    for event, secret in ((Purged, False), (PurgedUnawares, True)):
        if labels := [one.label for one in character.intakes if one.secret == secret]:
            game.record(event(tuple(dict.fromkeys(labels))), character)
    character.intakes = []
