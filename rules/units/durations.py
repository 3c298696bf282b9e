"""Reads how long a spell or a dose lasts from its wording."""

import re
from contextlib import suppress
from dataclasses import dataclass

from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError
from rules.units.clock import (
    DICE_IN_TIME,
    LONGEST_ACTION,
    ROUND,
    format_span,
    parse_span,
    read_span,
)

_CLAUSES = re.compile(r"\b(?:or|until|unless|see)\b|[;()]|,(?=\s*[a-z])")
# Alone, “2d” is two days. It is dice when a unit of its own follows, as in “2D hours”.
_NO_SIDES = re.compile(
    r"(?i)(?<=[0-9])d(?=( ?[-+−–x×*] ?[0-9]+\)?)* (round|minute|hour|day|week)s?\b)"
)
_PER_LEVEL = re.compile(r"\s*(?:/|\bper\b)\s*(?:caster |character )?(?:level|lvl)\.?$")


@dataclass(frozen=True)
class Duration:
    rounds: int
    """These are the rounds in all, or for each point of the dice."""
    dice: Dice | None = None
    per_level: bool = False
    """It lasts that long for each of the caster's levels."""

    def __str__(self) -> str:
        text = format_span(self.rounds)
        if self.dice:
            count, _, unit = text.partition(" ")
            text = f"{self.dice} {unit}s" if count == "1" else f"{self.dice} × {text}"
        return f"{text} a level" if self.per_level else text


def parse_duration(text: str, unit: int = ROUND) -> Duration:
    """Reads a length of time, or dice and a unit: “2d6 hours”. A bare number counts `unit`s."""
    text = _NO_SIDES.sub("d6", text)
    rolled = re.fullmatch(r"(.*[0-9%])\s*([a-z]*)\.?", text.strip().lower())
    # “1d12h” is a day and a half, and not dice.
    if rolled and DICE_IN_TIME.search(text) and not re.search(r"[0-9][hm]\b", text):
        with suppress(RuleError):
            dice = parse_dice(rolled[1])
            size = parse_span(f"1 {rolled[2]}", unit)
            if dice.high * size <= LONGEST_ACTION:
                return Duration(size, dice)
    return Duration(read_span(text, unit))


def clauses_of(wording: str) -> list[str]:
    """Splits “Concentration, up to 1 hour or until dispelled” into “1 hour” and “dispelled”."""
    bare = re.sub(r"concentration|\bconc\b\.?|up to", "", wording.casefold())
    return [clause for part in _CLAUSES.split(bare) if (clause := part.strip(" ,.:*"))]


def duration_in(clause: str) -> Duration | None:
    time, per_level = _PER_LEVEL.subn("", clause)
    try:
        found = parse_duration(time)
    except RuleError:
        return None
    is_unclear = DICE_IN_TIME.search(time) and not found.dice
    return None if is_unclear else Duration(found.rounds, found.dice, bool(per_level))
