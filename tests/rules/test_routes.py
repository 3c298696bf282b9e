import math

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.engine.character import StatBlock
from rules.errors import RuleError
from rules.odds.base import Budget
from rules.odds.forecast import Forecaster
from rules.routes.planner import plan
from rules.space.maps import Map, March, Zone
from tests.rules.playing import world_of
from tests.strategies import RULES

DIRECT = March("m", ((50, 1500), (2950, 1500)), 5)


def box(left, top, right, bottom, kind="area", level="high"):
    corners = ((left, top), (right, top), (right, bottom), (left, bottom))
    return Zone(str(corners), kind, kind, level if kind == "area" else None, "m", corners)


def routes(*zones):
    world = world_of(RULES["ground-zero"], StatBlock("a", con=14, save=4))
    world.maps["m"], world.zones = Map("m", "Map", 3000, 3000, 5), {zone.id: zone for zone in zones}
    return plan(Forecaster(world, RULES["ground-zero"], lambda *_: 1), ("a",), DIRECT)


def test_open_ground_has_one_route():
    assert [route.march.path for route in routes()] == [DIRECT.path]


def test_through_the_outskirts_or_around():
    fastest, *between, clean = routes(
        box(500, 300, 2500, 2700, level="moderate"), box(1300, 1200, 1700, 1800, level="lethal")
    )
    assert (fastest.feet, clean.exposed) == (2900, 0)
    assert clean.feet == pytest.approx(2000 + 2 * math.hypot(450, 1200), abs=2)
    assert fastest.odds["a"].death > between[0].odds["a"].death > clean.odds["a"].death - 1e-9


def test_a_gap_narrower_than_the_grid_is_found():
    (route,) = routes(box(1000, -9, 1001, 700, "wall"), box(1000, 703, 1001, 3009, "wall"))
    assert all(700 < y < 703 for _, y in route.march.path[1:-1])


def test_a_shelter_is_a_clean_way_through():
    found = routes(box(1000, -9, 2000, 3009), box(900, 200, 2100, 260, "shelter"))
    assert found[-1].exposed == 0


def test_a_band_that_cannot_be_avoided_is_crossed_where_it_is_thin():
    wedge = Zone("w", "w", "area", "high", "m", ((1490, -9), (1510, -9), (2200, 3009), (800, 3009)))
    fastest, *_, safest = routes(wedge)
    assert 0 < safest.exposed < fastest.exposed


def test_the_fastest_route_goes_round_a_bog():
    assert routes(box(500, 1400, 2500, 1600, "slow"))[0].rounds < 600


@pytest.mark.parametrize(
    ("wall", "cause"),
    [((1000, -9, 1001, 3009), "cannot be reached"), ((2900, 0, 3000, 3000), "on impassable")],
)
def test_a_goal_out_of_reach_is_said_to_be(wall, cause):
    with pytest.raises(RuleError, match=cause):
        routes(box(*wall, "wall"))


discs = st.tuples(
    st.tuples(st.integers(600, 2400), st.integers(900, 2100)),
    st.integers(20, 500),
    st.sampled_from([None, "moderate", "high", "lethal"]),
)


@settings(max_examples=25)
@given(st.lists(discs, min_size=1, max_size=8))
def test_no_route_crosses_a_wall_or_is_beaten_and_one_is_clean(drawn):
    zones = [
        Zone(str(n), "z", "area" if level else "wall", level, "m", centre=centre, radius=radius)
        for n, (centre, radius, level) in enumerate(drawn)
    ]
    found = routes(*zones)
    assert len(found) <= 4
    for route in found:
        path = shapely.LineString(route.march.path)
        touched = [z for z in zones if path.distance(shapely.Point(z.centre)) <= z.radius]
        assert all(zone.level for zone in touched)
        assert bool(touched) == bool(route.exposed) == (route is not found[-1])
        assert not any(other.rounds < route.rounds and other.risk < route.risk for other in found)


def test_all_the_routes_of_a_request_draw_on_one_budget():
    world = world_of(RULES["ground-zero"], StatBlock("a", con=14, save=4))
    world.maps["m"], zone = Map("m", "Map", 3000, 3000, 5), box(1000, 1000, 2000, 2000)
    world.zones[zone.id] = zone
    asker = Forecaster(world, RULES["ground-zero"], lambda *_: 1, Budget(10))
    fastest, *_, clean = plan(asker, ("a",), DIRECT)
    assert asker.budget.left == 0
    assert (fastest.odds, fastest.rounds, fastest.exposure) == ({}, 580, {"high": 202})
    assert clean.exposed == 0
