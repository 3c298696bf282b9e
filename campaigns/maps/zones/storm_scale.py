"""Suits a storm's width, speed and units to the size of its map."""

from rules.space.hazards import MILE
from rules.space.maps import FEET, Map, Unit
from rules.units.clock import HOUR
from rules.units.distances import is_metric, short_unit

OVERLAND = 2 * MILE
"""On a map that is this long, a storm is weather. On a smaller one it is part of a fight."""
ROUNDS_ACROSS_A_FIGHT = 20


def usual_storm(game_map: Map) -> dict[str, str]:
    """Returns the width, the speed and the time that suit a map of that size."""
    unit = storm_unit(game_map)
    width = _round_number(min(game_map.width, game_map.height) / 2 / FEET[unit])
    if _is_overland(game_map):
        return {
            "width": f"{width:g} {unit}",
            "speed": "15 km/h" if unit == "km" else "10 mph",
            "when": "in 6 hours",
        }
    speed = _round_number(max(game_map.width, game_map.height) / ROUNDS_ACROSS_A_FIGHT / FEET[unit])
    return {
        "width": f"{width:g} {unit}",
        "speed": f"{speed:g} {unit} a round",
        "when": "in 1 minute",
    }


def _is_overland(game_map: Map) -> bool:
    return max(game_map.width, game_map.height) >= OVERLAND


def storm_unit(game_map: Map) -> Unit:
    if _is_overland(game_map):
        return "km" if is_metric(game_map.unit) else "mi"
    return short_unit(game_map.unit)


def written_speed(speed: float, game_map: Map) -> str:
    unit = storm_unit(game_map)
    if _is_overland(game_map):
        return f"{_three_figures(speed * HOUR / FEET[unit])} {'km/h' if unit == 'km' else 'mph'}"
    return f"{_three_figures(speed / FEET[unit])} {unit} a round"


def _three_figures(number: float) -> str:
    return f"{float(f'{number:.3g}'):f}".rstrip("0").rstrip(".")


def _round_number(number: float) -> float:
    """Returns the number to one significant figure."""
    return float(f"{number:.1g}")
