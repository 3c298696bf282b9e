"""Reads and writes lengths, points and speeds in a map's unit."""

import re
from collections.abc import Iterable

from rules.errors import RuleError
from rules.space.maps import FARTHEST, FEET, Point, Unit
from rules.units.clock import HOUR, UNITS
from rules.units.words import AMOUNT, read_amount, with_plain_fractions

_SPELLINGS: dict[Unit, str] = {
    "ft": "ft feet foot ' ’",
    "m": "m metre metres meter meters",
    "mi": "mi mile miles",
    "km": "km kms kilometre kilometres kilometer kilometers",
}
# Each has its length in feet, and the unit that a map of that scale is read in.
_UNITS: dict[str, tuple[float, Unit]] = {
    word: (FEET[unit], unit) for unit, words in _SPELLINGS.items() for word in words.split()
} | dict.fromkeys(("yd", "yds", "yard", "yards"), (3, "ft"))
_NUMBER = r"-?(?:[0-9]{1,12}(?:\.[0-9]*)?|\.[0-9]+)"
_CELL = r"(?:hex(?:e?s|agons?)?|squares?)(?: grid)?"
_CELL_WORDS = re.compile(
    rf"^(?:1 ?|one |each )?{_CELL}(?: ?[=:] ?| is | of )"
    rf"|(?<=\S)(?: per | (?:to )?(?:an?|the) | ?/ ?|[ -]){_CELL}\.?$",
    re.IGNORECASE,
)

FASTEST = 2000 * FEET["mi"] / HOUR
_SHORTHANDS = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "kmph": "km/h"}
_EXAMPLES = "Try “60 km/h”, “40 mph” or “120 ft a round”."


def parse_distance(text: str, unit: Unit = "ft") -> tuple[float, Unit]:
    """Returns feet, and the unit that they were given in. A bare number counts `unit`s."""
    said = with_plain_fractions(text.lower())
    found = re.fullmatch(rf"({AMOUNT})[\s-]*(\D*?)\.?", said) if len(said) <= 60 else None
    if not found or (found[2] and found[2] not in _UNITS):
        raise RuleError(f"“{text[:40]}” is not a distance. Try “5 ft”, “1.5 m” or “3 miles”.")
    size, unit = _UNITS[found[2] or unit]
    feet = float(read_amount(found[1])) * size
    if not 0.01 <= feet <= FARTHEST:
        raise RuleError("A distance must be more than 0, and at most 25,000 miles.")
    return feet, unit


def parse_grid(text: str, unit: Unit = "ft") -> tuple[float, Unit]:
    """Reads the size of a square or a hex, which may be named, as in “6-mile hex”."""
    # Text that is pasted from a book has other dashes and spaces.
    plain = " ".join(re.sub("[\u2010-\u2013]", "-", text).split())
    return parse_distance(_CELL_WORDS.sub("", plain), unit)


def feet_in_each_unit() -> dict[str, float]:
    """Returns the feet in a unit by each of its spellings."""
    return {word: feet for word, (feet, _) in _UNITS.items()}


def is_metric(unit: Unit) -> bool:
    return unit in ("m", "km")


def short_unit(unit: Unit) -> Unit:
    """Returns the unit for lengths of a person's size, on a map that is read in `unit`."""
    return "m" if is_metric(unit) else "ft"


def format_distance(feet: float, unit: Unit) -> str:
    small = short_unit(unit)
    large: Unit = "km" if small == "m" else "mi"
    if feet / FEET[large] >= (0.1 if unit == large else 2):
        return f"{feet / FEET[large]:,.1f}".removesuffix(".0") + f" {large}"
    return f"{feet / FEET[small]:,.0f} {small}"


def write_number(feet: float, unit: Unit) -> str:
    return f"{feet / FEET[unit]:.6f}".rstrip("0").rstrip(".")


def parse_points(text: str, unit: Unit) -> tuple[Point, ...]:
    pairs = re.sub(r"\s*,\s*", ",", text).replace(";", " ").split()
    found = [re.fullmatch(f"({_NUMBER}),({_NUMBER})", pair) for pair in pairs]
    if not all(found):
        raise RuleError("Give each point as across,down, as in “10,20 35.5,40”.")
    return tuple((float(m[1]) * FEET[unit], float(m[2]) * FEET[unit]) for m in found if m)


def write_points(points: Iterable[Point], unit: Unit) -> str:
    return " ".join(f"{write_number(x, unit)},{write_number(y, unit)}" for x, y in points)


def parse_speed(text: str, unit: Unit = "ft") -> float:
    """Returns feet a round. A bare number is km/h or mph, as suits the map's `unit`. With no
    time, kilometres and miles are for an hour, and feet and metres are for a round."""
    said = re.sub(r"[a-z]+", lambda word: _SHORTHANDS.get(word[0], word[0]), text.lower().strip())
    found = re.fullmatch(r"(.+?)\s*(?:(?:/|\bper\b|\ban?\b)\s*([a-z]+)\.?)?", said)
    if not found or (found[2] and found[2] not in UNITS):
        raise RuleError(f"“{text[:40]}” is not a speed. {_EXAMPLES}")
    try:
        feet, given = parse_distance(found[1], "km" if is_metric(unit) else "mi")
    except RuleError:
        raise RuleError(f"“{text[:40]}” is not a speed above 0. {_EXAMPLES}") from None
    usual = HOUR if given in ("km", "mi") else 1
    speed = feet / float(UNITS[found[2]] if found[2] else usual)
    if speed > FASTEST:
        raise RuleError("A speed can be at most 2,000 mph, which is about 3,200 km/h.")
    return speed


def format_km_an_hour(speed: float) -> str:
    return f"{speed * HOUR / FEET['km']:.1f} km/h"
