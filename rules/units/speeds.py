"""Reads and writes speeds, which the engine counts in feet a round."""

import re

from rules.errors import RuleError
from rules.space.places import FEET, Unit
from rules.units.clock import HOUR, UNITS
from rules.units.distances import is_metric, parse_distance

FASTEST = 2000 * FEET["mi"] / HOUR
_SHORTHANDS = {"mph": "mi/h", "kph": "km/h", "kmh": "km/h", "kmph": "km/h"}
_EXAMPLES = "Try “60 km/h”, “40 mph” or “120 ft a round”."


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
