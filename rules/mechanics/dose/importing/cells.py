"""Reads the cells of levels and thresholds. Each reader gives None for what it cannot read."""

import re
from typing import NamedTuple

from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError
from rules.homebrew.layout import Row
from rules.importing.files.cells import folded, range_in, time_in, unit_in, with_digits
from rules.units.clock import UNITS

SECONDS_A_ROUND = 6
MOST_WORDS_AN_INTERVAL = 4
_MEASURE = re.compile(r"(?<![a-z])(?:[mkµμu]|milli|micro)?(?:rad|rem|sv|gy|sievert|gray)(?=s?\b)")
_THOUSANDS = re.compile(r"(?<![\d.,d])[1-9]\d{0,2}(?:[,. ]\d{3})+(?![\d,])")
_TERM = r"\(?(?:\d*d\d+|\d+(?:d(?![a-wyz\d]))?)\)?"
_AMOUNT = re.compile(
    rf"(?:gains? |takes? |\+ ?)?((?:\d+ (?=\())?{_TERM}(?: ?[-+x×/] ?{_TERM})*)(?:[.,]0+)?"
    r"(?: ?([a-z][a-z ()]*))?\.?"
)
# The first slash of “1d6/2 per hour” divides.
_PER = re.compile(
    r"/(?! ?\d+ ?(?:/|(?:per|every|each|an?|daily|weekly)\b))"
    r"|\b(?:per|every|each|an?)\b|\b(?=(?:hourly|daily|weekly|once|twice|thrice|\d+ times)\b)"
)
_SO_OFTEN = re.compile(
    r"(?:(once|twice|thrice)|([1-9]\d{0,3})(?: ?(?:times?|saves?|checks?|rolls?|[x×])"
    r"|(?= ?/ ?[a-z]| (?:per|an?|each|every|daily|weekly)\b)))(?![a-z]) ?(?:in )?(.+)"
)
_PART_OF = re.compile(r"(?:(?:per|every|each) )?1 ?/ ?([234]) ?(?:of )?(?:an? )?(hour|hr|day)\.?")
_BEFORE_A_COUNT = re.compile(r" (?=[1-9]\d? ?[x×]? ?/ ?[a-z])")
_TIMES = {"once": 1, "twice": 2, "thrice": 3}
SAVES_PER = r"^(?:saves|checks|rolls|times) ?(?:/|per|an?|each)\b ?"
_ADVERBS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month"}
_OTHER_SAVES = re.compile(r"\b(death|will|reflex|(str|dex|int|wis|cha)\w*) sav\w+")
_DEATH = re.compile(
    r"(instant |immediate )?(death|dead|dies?|fatal)"
    r"|(you|they|(the )?\w+|.* (and|then)) (dies?|is dead|are dead)"
)


class Amount(NamedTuple):
    dice: Dice
    unit: str
    """It is a word such as “rads”, if the cell has one."""

    @property
    def text(self) -> str:
        """Returns the dice as they would be typed."""
        return str(self.dice).replace("×", "x").replace("−", "-")


class Rate(NamedTuple):
    amount: Amount
    every: int


class Threshold(NamedTuple):
    start: int | None
    """It is None if the row starts where the one before it stops."""
    stop: int | None
    is_a_percentage: bool


def _plain(cell: str) -> str:
    return _THOUSANDS.sub(lambda number: re.sub(r"\D", "", number[0]), with_digits(cell))


def amount_in(cell: str) -> Amount | None:
    found = _AMOUNT.fullmatch(_plain(cell).strip())
    if not found:
        return None
    dice = found[1]
    unit = (found[2] or "").strip()
    # “1-3” is a range, and “3 CD” counts dice whose sides are not given.
    is_a_sum = not dice.isdecimal() and "d" not in dice and not re.search("[x×]", dice)
    is_a_time = unit.partition(" ")[0] in UNITS
    if is_a_sum or is_a_time or re.match(r"(c?d|dc|die|dice|k)\b", unit) or _PER.search(unit):
        return None
    try:
        return Amount(parse_dice(dice), re.sub(r"^(points?|levels?)(\(s\))? of ", "", unit))
    except RuleError:
        return None


def interval_in(cell: str, unit: str = "") -> int | None:
    """Reads “10 min.”, “every hour”, “twice daily” or “2/day” as rounds."""
    words = re.sub(r"^(at )?(the )?(start|end) of ", "", _plain(cell))
    often = _SO_OFTEN.fullmatch(words)
    if not often:
        return _period_in(words, unit)
    times = _TIMES.get(often[1]) or int(often[2])
    period = _period_in(often[3], unit)
    return round(period / times) if period and period >= times else None


def interval_under(cell: str, heading: str) -> int | None:
    """Reads an interval whose heading may give its unit, or say “Saves per day”."""
    period, is_a_count = re.subn(SAVES_PER, "", folded(heading))
    if is_a_count and _plain(cell).isdecimal():
        return interval_in(f"{cell} per {period}")
    return interval_in(cell, unit_in(heading))


def _period_in(words: str, unit: str) -> int | None:
    # “1/2 hour” is half an hour, but “1/2 hours” is once in two.
    if part := _PART_OF.fullmatch(words):
        return round((time_in(f"1 {part[2]}") or 0) / int(part[1]))
    words = re.sub(r"^(1 ?(?=/))?(/|(per|every|each|an?) )? ?", "", words)
    words = re.sub(r"^(other|second) (?=[a-z])", "2 ", words)
    words = re.sub(r"^half[- ](an )?hour(ly)?", "30 minutes", words)
    words = _ADVERBS.get(words.removesuffix("."), words)
    return time_in(words, unit) or (None if words[:1].isdigit() else time_in(f"1 {words}"))


def interval_of(text: str) -> str:
    """Returns the words for the interval in text such as “Rads per hour”."""
    words = re.sub(r"[()\[\]]", " ", folded(text))
    for mark in _PER.finditer(words):
        following = words[mark.end() :].split()
        # More may follow it, as in “per hour outdoors”.
        for length in range(min(len(following), MOST_WORDS_AN_INTERVAL), 0, -1):
            interval = " ".join(following[:length])
            if re.search("[a-z]", interval) and interval_in(interval):
                return interval
    return ""


def rate_in(cell: str) -> Rate | None:
    """Reads “1d6/hour” or “3d6 2/day”. A rate by the second becomes one by the round."""
    words = _plain(cell)
    for mark in (*_PER.finditer(words), *_BEFORE_A_COUNT.finditer(words)):
        rest = words[mark.end() :].strip()
        amount = amount_in(words[: mark.start()])
        every = interval_in(rest)
        if amount and every:
            if seconds := re.fullmatch(r"([123] ?)?s(ec(ond)?s?)?\.?", rest):
                times = SECONDS_A_ROUND // int(seconds[1] or 1)
                amount = amount._replace(dice=amount.dice.times(times))
            return Rate(amount, every)
    return None


def rate_under(cell: str, heading: str) -> Rate | None:
    """Reads a rate whose interval may be in the heading."""
    interval = interval_of(heading)
    return rate_in(cell) or (rate_in(f"{cell} per {interval}") if interval else None)


def interval_of_rate(cell: str, heading: str) -> int | None:
    """Reads a rate's interval even if its amount cannot be read, as in “3 CD/hour”."""
    interval = interval_of(cell) or interval_of(heading)
    return interval_in(interval) if re.match(r"[+(]?d?\d", folded(cell)) else None


def measure_in(text: str) -> str:
    """Returns the real unit of radiation that the text names, such as “msv”."""
    found = _MEASURE.search(folded(text))
    return found[0] if found else ""


def threshold_in(cell: str) -> Threshold | None:
    """Reads “300–1,199 rads”, “up to 99” or “25%”."""
    words = re.sub(
        rf"{_MEASURE.pattern}s?|\b(levels?|stage)\b|%( of .*)?", "", _plain(cell)
    ).strip()
    if found := re.fullmatch(r"(?:<|under|below|(?:less|fewer) than) ?(\d+)", words):
        return Threshold(None, int(found[1]), "%" in cell)
    if found := re.fullmatch(r"(?:≤|<=|up to) ?(\d+)|(\d+) or (?:less|lower|fewer)", words):
        return Threshold(None, int(found[1] or found[2]) + 1, "%" in cell)
    span = range_in(words)
    return Threshold(span[0], span[1] and span[1] + 1, "%" in cell) if span else None


def means_death(cell: str) -> bool:
    return bool(_DEATH.fullmatch(re.split(r"[.!(:]", folded(cell))[0].strip()))


def effects_in(text: str) -> Row:
    """Returns what a stage's words plainly say of its speed and its saves."""
    words = " ".join(text.casefold().replace("−", "-").replace("–", "-").split())
    effects = {}
    if re.search(r"(speed|movement) (is )?halved|half (your )?(speed|movement)", words):
        effects["speed"] = "0.5"
    if re.search(r"speed (is |drops |falls |becomes )?(reduced )?(to |of )?(0|zero)\b", words):
        effects["speed"] = "0"
    words = _OTHER_SAVES.sub("", words)
    saves = r"((?!\b(not|except)\b)[^.;]){0,60}?\bsav(e|ing)"
    if penalty := re.search(rf"(-\d\d?) (penalty )?(to|on) {saves}", words):
        effects["save"] = penalty[1]
    return effects | {"disadvantage": bool(re.search(rf"disadvantage on {saves}", words))}
