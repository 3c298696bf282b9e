"""Radioactive things getting into a body, and out again."""

from rules.engine.events import Purged, TakenIn
from rules.engine.game import Game
from rules.engine.state import Character, Intake
from rules.errors import RuleError
from rules.units.clock import HOUR, LONGEST_ACTION

USUAL_ROUNDS = HOUR
MOST_INTAKES = 50


def take_in(game: Game, character: Character, intake: Intake) -> None:
    game.check_level(intake.level)
    rounds = intake.ends - game.clock
    if not 1 <= rounds <= LONGEST_ACTION:
        raise RuleError("It can last 1 round to 10 years.", "time")
    if len(character.intakes) >= MOST_INTAKES:
        raise RuleError(f"{character.name} already has {MOST_INTAKES} things inside them.")
    character.intakes.append(intake)
    game.record(TakenIn(intake.label, intake.way, intake.level, rounds), character)


def purge(game: Game, character: Character) -> None:
    if character.intakes:
        game.record(Purged(tuple(dict.fromkeys(one.label for one in character.intakes))), character)
        character.intakes = []
