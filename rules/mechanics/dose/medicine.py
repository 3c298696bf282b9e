"""What medicine removes: a number, dice, half or all."""

from rules.dice.expressions import parse_dice
from rules.engine.game import Game
from rules.errors import RuleError
from rules.mechanics.dose import count
from rules.mechanics.dose.character import DoseCharacter

HALF = "half"
ALL = "all"


def read_removal(text: str) -> str:
    """Returns what medicine removes (a number, dice, half or all) in the form that is stored."""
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
    removal = read_removal(text)
    if removal in (HALF, ALL):
        # As with resistance, what is left is rounded down.
        left = 0 if removal == ALL else character.dose // 2
        count.shed(game, character, character.dose - left, "medicine")
    else:
        rolled = game.cup.roll(character.id, "medicine", parse_dice(removal))
        count.shed(game, character, rolled.total, "medicine", rolled)
