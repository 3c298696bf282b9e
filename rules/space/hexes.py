"""Lays a grid of hexes over a map. It only guides taps and words lengths: no rule reads it."""

import math

from msgspec import structs

from rules.space.maps import FEET, Hexes, Map, March, Point
from rules.units.distances import format_distance

ROW_GAP = math.sqrt(3) / 2
"""Rows of pointed hexes, and columns of flat ones, are this share of a hex apart."""
_SLIP_DEGREES = 4
_UNIT_NAMES = {"ft": "foot", "m": "metre", "mi": "mile", "km": "km"}


def cell_size(hexes: Hexes, grid: float) -> Point:
    """Returns how far apart a grid's columns are, and its rows."""
    across = grid * ROW_GAP if hexes == "flat" else grid
    down = grid * ROW_GAP if hexes == "pointed" else grid
    return across, down


def first_centre(game_map: Map) -> Point:
    """Returns the centre of a hex that fits the top left corner, unless the grid was shifted."""
    to_corner = 1 / math.sqrt(3)
    x, y = (to_corner, 0.5) if game_map.hexes == "flat" else (0.5, to_corner)
    return (x + game_map.shift_x) * game_map.grid, (y + game_map.shift_y) * game_map.grid


def centre_of(game_map: Map, point: Point) -> Point:
    """Returns the nearest hex's centre, which may be off the map. With no hexes, it is `point`."""
    if not game_map.hexes:
        return point
    # The centres are those of two grids of rectangles, one in the middle of the other's.
    across, down = cell_size(game_map.hexes, game_map.grid)
    width, height = (2 * across, down) if game_map.hexes == "flat" else (across, 2 * down)
    left, top = first_centre(game_map)
    starts = [(left, top), (left + width / 2, top + height / 2)]
    centres = [
        (x + round((point[0] - x) / width) * width, y + round((point[1] - y) / height) * height)
        for x, y in starts
    ]
    return min(centres, key=lambda centre: math.dist(centre, point))


def in_hexes(feet: float, on: Map | March) -> str:
    """Returns “3 hexes”, or "" for squares or next to nothing. Hexes measure, and are not steps."""
    count = f"{feet / on.hex_size:,.1f}".removesuffix(".0") if on.hex_size else "0"
    return "" if count == "0" else f"{count} {'hex' if count == '1' else 'hexes'}"


def format_length(feet: float, on: Map | March) -> str:
    """Words a length on a map, as in “18 mi (3 hexes)”."""
    hexes = in_hexes(feet, on)
    return format_distance(feet, on.unit) + (f" ({hexes})" if hexes else "")


def format_hexes(game_map: Map) -> str:
    """Names a hex map's scale, as in “6-mile hexes”."""
    size = f"{game_map.grid / FEET[game_map.unit]:,.2f}".rstrip("0").rstrip(".")
    return f"{size}-{_UNIT_NAMES[game_map.unit]} hexes"


def is_along_a_row(game_map: Map, start: Point, end: Point) -> bool:
    """Returns whether a line runs as a straight row of its hexes does, give or take a slip."""
    degrees = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    first_row = 30 if game_map.hexes == "flat" else 0
    return abs(math.remainder(degrees - first_row, 60)) <= _SLIP_DEGREES


def centred_on(game_map: Map, point: Point) -> Map:
    """Returns the map with its hexes shifted so that one has this centre."""
    unshifted = structs.replace(game_map, shift_x=0, shift_y=0)
    x, y = centre_of(unshifted, point)
    right = (point[0] - x) / game_map.grid
    down = (point[1] - y) / game_map.grid
    return structs.replace(game_map, shift_x=right, shift_y=down)
