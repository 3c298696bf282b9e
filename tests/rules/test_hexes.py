import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RuleError
from rules.space.hexes import centre_of, centred_on, first_centre, format_hexes, format_length
from rules.space.maps import FEET, Map
from rules.units.distances import parse_grid

MILE = FEET["mi"]
POINTS = st.tuples(st.floats(-50, 150), st.floats(-50, 150))
TOPS = st.sampled_from(["flat", "pointed"])


def every_centre(game_map):
    """Steps from hex to hex in two of the six directions."""
    x, y = first_centre(game_map)
    turn = math.radians(30 if game_map.hexes == "flat" else 0)
    one, other = (
        game_map.grid * complex(math.cos(angle), math.sin(angle))
        for angle in (turn, turn + math.pi / 3)
    )
    centres = (complex(x, y) + a * one + b * other for a, b in product(range(-30, 31), repeat=2))
    return [(centre.real, centre.imag) for centre in centres]


@given(TOPS, st.floats(10, 60), POINTS, POINTS)
def test_the_centre_is_the_nearest_of_all(tops, grid, anchor, point):
    game_map = centred_on(Map("m", "Field", 100, 100, grid, hexes=tops), anchor)
    centres = every_centre(game_map)
    found = centre_of(game_map, point)
    assert min(math.dist(found, centre) for centre in centres) < 1e-6
    assert math.dist(found, point) <= min(math.dist(point, centre) for centre in centres) + 1e-6
    assert math.dist(centre_of(game_map, anchor), anchor) < 1e-6


@pytest.mark.parametrize(
    ("tops", "miles", "words"),
    [
        ("flat", 18, "18 mi (3 hexes)"),
        ("pointed", 6.0001, "6 mi (1 hex)"),
        ("flat", 6 * math.sqrt(3), "10.4 mi (1.7 hexes)"),
        ("flat", 0.2, "0.2 mi"),
        ("", 18, "18 mi"),
    ],
)
def test_a_length_is_given_in_hexes_too(tops, miles, words):
    game_map = Map("m", "Waste", 1e6, 1e6, 6 * MILE, "mi", hexes=tops)
    assert format_length(miles * MILE, game_map) == words


@pytest.mark.parametrize(
    ("typed", "scale"),
    [
        ("6-mile hex", "6-mile hexes"),
        ("6 mi", "6-mile hexes"),
        ("10 km Hexes", "10-km hexes"),
        ("100 feet per hex", "100-foot hexes"),
        ("1 hex = ½ mile", "0.5-mile hexes"),
        ("1.5m/hex", "1.5-metre hexes"),
        ("5-foot squares", "5-foot hexes"),
    ],
)
def test_a_scale_is_read_as_people_say_it(typed, scale):
    assert format_hexes(Map("m", "Waste", 1e6, 1e6, *parse_grid(typed), hexes="flat")) == scale


@pytest.mark.parametrize("typed", ["hex", "big hexes", "0-mile hex"])
def test_a_scale_needs_a_length(typed):
    with pytest.raises(RuleError, match="distance"):
        parse_grid(typed)


@pytest.mark.parametrize(
    "typed",
    ["6\u2011mile hex", "6\xa0mile  hex", "1 hex: 6 mi", "6 miles to the hex", "6-mile hex grid"],
)
def test_a_scale_is_read_as_a_book_prints_it(typed):
    assert parse_grid(typed) == (6 * MILE, "mi")
