"""Reads and writes game time, which is counted in whole rounds, as people say it."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError
from rules.units.words import AMOUNT, read_amount, with_plain_fractions

ROUND = 1
MINUTE = 10
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY
NIGHT = 8 * HOUR
FIRST_MORNING = 8 * HOUR
"""A campaign that a GM starts has this on its clock."""
LONGEST_ACTION = 10 * YEAR

_SPELLINGS = {
    ROUND: "r rd rds rnd rnds round rounds turn turns",
    MINUTE: "m mn min mins minute minutes",
    HOUR: "h hr hrs hour hours",
    DAY: "d day days",
    7 * DAY: "w wk wks week weeks",
    30 * DAY: "mo month months",
    YEAR: "y yr yrs year years",
}
UNITS: dict[str, Fraction] = {
    word: Fraction(size) for size, words in _SPELLINGS.items() for word in words.split()
} | dict.fromkeys(("s", "sec", "secs", "second", "seconds"), Fraction(1, 6))
UNIT_NAMES = {DAY: "day", HOUR: "hour", MINUTE: "minute", ROUND: "round"}
_NEXT_SMALLER = {Fraction(DAY): HOUR, Fraction(HOUR): MINUTE}
_PART = re.compile(rf"({AMOUNT})\s*([a-z]*)\.?[\s,]*(?:and\s+)?")
DICE_IN_TIME = re.compile(r"(?<![a-z])d[0-9%]", re.IGNORECASE)
_MOMENT = re.compile(
    r"(?:(?:day\s*)?(?P<day>(?!0[0-9]{3})[0-9]{1,6})(?:[\s,]+|$))?(?:at\s+)?"
    r"(?:(?P<hour>[0-9]{1,2})(?:[:.h](?P<minute>[0-9]{2})|(?=\s*[ap]))"
    r"\s*(?:(?P<half>[ap])\.?m?\.?)?)?"
)
_WORDS = ((r"\bhalf an?\b", "0.5"), (r"\b(an?|one)\b", "1"), (r"^(\d+):(\d\d)$", r"\1h\2"))
_EXAMPLES = "Try “12 rounds”, “90 min”, “1h30” or “2 days”."

_CLAUSES = re.compile(r"\b(?:or|until|unless|see)\b|[;()]|,(?=\s*[a-z])")
# Alone, “2d” is two days. It is dice when a unit of its own follows, as in “2D hours”.
_NO_SIDES = re.compile(
    r"(?i)(?<=[0-9])d(?=( ?[-+−–x×*] ?[0-9]+\)?)* (round|minute|hour|day|week)s?\b)"
)
_PER_LEVEL = re.compile(r"\s*(?:/|\bper\b)\s*(?:caster |character )?(?:level|lvl)\.?$")


def parse_span(text: str, unit: int = ROUND) -> int:
    """Reads a length of time, rounding up to whole rounds. A bare number counts `unit`s."""
    if DICE_IN_TIME.search(text):
        raise RuleError(
            f"“{text[:60]}” reads as dice. Roll them and type the time, or write days and hours "
            "apart, as in “2d 6h”."
        )
    return read_span(text, unit)


def read_span(text: str, unit: int) -> int:
    """Reads a length of time in which a “d” can only mean days, and never dice."""
    said = with_plain_fractions(text.lower())
    if said.startswith(("-", "−", "–")):
        raise RuleError("Time cannot be negative.")
    for pattern, digits in _WORDS:
        said = re.sub(pattern, digits, said)
    if not said or len(said) > 60 or _PART.sub("", said):
        raise RuleError(f"“{text[:60]}” is not a length of time. {_EXAMPLES}")
    rounds = math.ceil(_add_parts(_PART.findall(said), unit))
    if rounds < 1:
        raise RuleError("The time must be at least 1 round.")
    if rounds > LONGEST_ACTION:
        raise RuleError("The time can be at most 10 years.")
    return rounds


def _add_parts(parts: list[tuple[str, str]], unit: int) -> Fraction:
    total = Fraction(0)
    implied: int | None = unit if len(parts) == 1 else None
    for number, word in parts:
        size = UNITS.get(word) if word else implied
        if size is None or (not word and "/" in number and len(parts) > 1):
            cause = f"“{word}” is not a unit of time." if word else f"{number} needs a unit."
            raise RuleError(f"{cause} {_EXAMPLES}")
        total += read_amount(number) * size
        implied = _NEXT_SMALLER.get(Fraction(size))
    return total


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def format_span(rounds: int) -> str:
    """Writes a length of time, such as “12 rounds”, “10 minutes” or “1 day 3 hours”."""
    if rounds < 6 * MINUTE and (rounds % MINUTE or not rounds):
        return plural(rounds, "round")
    return " ".join(_parts(rounds))


def _parts(rounds: int) -> list[str]:
    words = []
    for size, name in UNIT_NAMES.items():
        count, rounds = divmod(rounds, size)
        if count:
            words.append(plural(count, name).replace(",", ""))
    return words


def roughly(rounds: int, rounding: Callable[[float], int] = round) -> int:
    """Rounds to whole minutes, once it is long enough for rounds not to matter."""
    return rounds if rounds < 6 * MINUTE else rounding(rounds / MINUTE) * MINUTE


def format_rough(rounds: int) -> str:
    """Writes a countdown, to the nearest minute once rounds no longer matter."""
    if rounds < 6 * MINUTE:
        return format_span(rounds)
    return _shortened(_parts(roughly(rounds))[:2])


def format_time(rounds: int) -> str:
    """Writes a time exactly, and briefly if it has several units: “1 hour”, “19 h 52 min”."""
    parts = _parts(rounds)
    return _shortened(parts) if rounds >= 6 * MINUTE and parts[1:] else format_span(rounds)


def _shortened(parts: list[str]) -> str:
    return re.sub(r"hours?", "h", re.sub(r"minutes?", "min", " ".join(parts)))


def format_past(rounds: int) -> str:
    """Writes a rough time rounded down, so that times told add up to no more than passed."""
    return format_rough(roughly(rounds, math.floor))


def format_clock(clock: int) -> str:
    day, rest = divmod(clock, DAY)
    return f"Day {day + 1}, {rest // HOUR:02}:{rest % HOUR // MINUTE:02}"


def parse_clock(text: str, now: int = 0, *, ahead: bool = False) -> int:
    """Reads a moment such as “Day 3, 14:20”, “day 3” or “2pm”. With no day it falls on the day of
    `now` or, if it must lie `ahead` and has passed, on the next."""
    said = text.strip().lower()
    for word, digits in (("noon", "12pm"), ("midnight", "12am")):
        said = re.sub(rf"(?:(?<!day )(?<!day)\b12(?::00)? ?)?{word}", digits, said)
    found = _MOMENT.fullmatch(said)
    if not found or not (found["day"] or found["hour"]):
        raise RuleError(f"“{text[:60]}” is not a game time. Try “Day 3, 14:20” or “2pm”.")
    hour = int(found["hour"] or 0)
    minute = int(found["minute"] or 0)
    if found["half"]:
        if not 1 <= hour <= 12:
            raise RuleError("With am or pm, the hour is 1 to 12.")
        hour = hour % 12 + (12 if found["half"] == "p" else 0)
    day = int(found["day"] or now // DAY + 1)
    if day < 1 or hour > 23 or minute > 59:
        raise RuleError("Days start at 1, and a day runs from 00:00 to 23:59.")
    moment = (day - 1) * DAY + hour * HOUR + minute * MINUTE
    has_passed = moment + MINUTE <= now
    return moment + DAY if ahead and has_passed and not found["day"] else moment


def parse_last_round(text: str, now: int) -> int:
    """Returns the end of the minute that the text names, or of the day if it names no time."""
    start = parse_clock(text, now)
    whole_day = _MOMENT.fullmatch(text.strip().lower())
    return start + (DAY if whole_day and not whole_day["hour"] else MINUTE) - 1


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
