"""What medicine removes: a number, dice, half or all."""

from rules.dice.expressions import parse_dice
from rules.engine.game import Game
from rules.errors import RuleError
from rules.mechanics.dose import count
from rules.mechanics.dose.character import DoseCharacter

HALF, ALL = "half", "all"


def read_removal(text: str) -> str:
    """In the form that is stored."""
    word = text.strip().lower()
    if word in (HALF, ALL):
        return word
    try:
        dice = parse_dice(text)
    except RuleError:
        raise RuleError(f"“{text[:60]}” is not a number, dice, “half” or “all”.") from None
    if dice.high < 1:
        raise RuleError("It must be able to remove at least 1.")
    return str(dice)


def remove(game: Game, character: DoseCharacter, text: str) -> None:
    removal, dose = read_removal(text), character.dose
    if removal in (HALF, ALL):
        # As with resistance, what is left is rounded down.
        count.shed(game, character, dose if removal == ALL else dose - dose // 2, "medicine")
    else:
        rolled = game.cup.roll(character.id, "medicine", parse_dice(removal))
        count.shed(game, character, rolled.total, "medicine", rolled)
