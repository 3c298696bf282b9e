"""Reads and writes the number that a character's sheet has for their save, in each style."""

import math
import re
import unicodedata

from rules.dice.cup import own_test
from rules.dice.expressions import MOST_DICE, parse_dice
from rules.dice.styles import D20, TRAIT_DICE, WILD_DIE, Over, Pool, Style, Under, Wild
from rules.errors import RuleError

BONUSES = (-20, 50)
HIGHEST_TARGET = 999
_PERCENTILE = Under("1d100")
_NUMBER = r"(\d{1,3})(?:\.0+)?"


def read_save(style: Style, text: str) -> int:
    """Reads “+2”, “45%”, “d8” or “3 dice”. What belongs to another style is refused."""
    plain = re.sub("[−–]", "-", "".join(unicodedata.normalize("NFKC", text).lower().split()))
    found = re.fullmatch(_pattern(style), plain)
    if not found or int(found[1]) not in possible_saves(style):
        raise RuleError(how_to_type(style))
    return int(found[1])


def written_save(style: Style, number: int) -> str:
    """Writes a number as it is played, even if it was typed under another style."""
    return own_test(style, number).rating


def possible_saves(style: Style) -> range:
    if isinstance(style, Over):
        return range(BONUSES[0], BONUSES[1] + 1)
    if isinstance(style, Wild):
        return range(TRAIT_DICE[0], TRAIT_DICE[-1] + 1, 2)
    return range(1, MOST_DICE + 1) if isinstance(style, Pool) else range(HIGHEST_TARGET + 1)


def how_to_type(style: Style) -> str:
    if isinstance(style, Over):
        return f"Type a whole number from −{-BONUSES[0]} to {BONUSES[1]}."
    if isinstance(style, Wild):
        return "Type d4, d6, d8, d10 or d12, with nothing added."
    if isinstance(style, Pool):
        return f"Type how many d6 they roll, from 1 to {MOST_DICE}."
    usual = written_save(style, usual_save(style))
    return f"Type the number to roll under, from 0 to {HIGHEST_TARGET}, such as {usual}."


def usual_save(style: Style, steps: int = 0) -> int:
    """Returns an ordinary person's number, or that of someone a step hardier or frailer."""
    if isinstance(style, Over):
        return (0 if style == D20 else 1) + steps
    if isinstance(style, Wild):
        return WILD_DIE + 2 * steps
    if isinstance(style, Pool):
        return 3 + steps
    dice = parse_dice(style.dice)
    middle = 50 if style == _PERCENTILE else math.ceil((dice.low + dice.high) / 2)
    return min(middle + steps * max(1, dice.high // 10), HIGHEST_TARGET)


def _pattern(style: Style) -> str:
    if isinstance(style, Over):
        return r"([-+]?\d{1,3})(?:\.0+)?"
    if isinstance(style, Wild):
        return f"(?:1?d)?{_NUMBER}"
    if isinstance(style, Pool):
        return f"{_NUMBER}(?:d6?|dice|die)?"
    return f"{_NUMBER}%?" if style == _PERCENTILE else _NUMBER
