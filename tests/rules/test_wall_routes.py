"""Routes among walls, and among zones that arrive and fade."""

import random
from collections import Counter
from itertools import pairwise

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.actions.time import Continue, Group, Spend
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.game import Game
from rules.engine.play import rehearse, run
from rules.errors import RuleError
from rules.odds.base import Budget
from rules.odds.forecast import Forecaster, simulate
from rules.routes import detours
from rules.routes.planner import STEPS_FOR_ALL_ROUTES, plan
from rules.routes.terrain import Terrain
from rules.routes.waiting import shelter_first
from rules.space.hazards import fading_from
from rules.space.maps import Map, March, Zone
from rules.space.walking import length_of
from rules.space.walls import Door, Walls
from rules.units.clock import DAY, HOUR
from tests.rules.playing import world_of
from tests.strategies import RULES

GROUND_ZERO = RULES["ground-zero"]
ENDS = (3.3, 47.1), (96.2, 52.4)


def site(walls=(), doors=(), zones=(), side=100, rules=GROUND_ZERO, **stats):
    world = world_of(rules, StatBlock("a", **{"con": 14, "save": 4} | stats))
    world.maps["m"] = Map("m", "Map", side, side, 5)
    world.walls["m"], world.doors["m"] = Walls(walls), tuple(doors)
    world.zones = {zone.id: zone for zone in zones}
    return world


def routes(world, direct=None, rules=GROUND_ZERO):
    """Those for going now, and any for waiting first."""
    asker = Forecaster(world, rules, lambda *_: 1, Budget(STEPS_FOR_ALL_ROUTES))
    now = plan(asker, ("a",), direct or March("m", ENDS, 30))
    return now, shelter_first(asker, ("a",), now)


spots = st.tuples(st.integers(1, 9), st.integers(0, 10)).map(lambda p: (p[0] * 10, p[1] * 10))
segments = st.tuples(spots, spots).filter(lambda ends: ends[0] != ends[1])


@given(st.lists(segments, min_size=1, max_size=8), st.lists(segments, max_size=2), spots)
def test_no_route_crosses_a_wall_or_a_locked_door(walls, locked, centre):
    doors = [Door(str(n), ends, "locked") for n, ends in enumerate(locked)]
    core = Zone("z", "Core", "source", "high", "m", centre=centre, radius=25)
    solid = shapely.MultiLineString(walls + locked)
    rooms = shapely.get_parts(shapely.box(0, 0, 100, 100) - solid.buffer(0.7, cap_style="square"))
    is_open = any(room.contains(shapely.multipoints(ENDS)) for room in rooms)
    try:
        found, _ = routes(site(walls, doors, [core]))
    except RuleError:
        found = []
    assert found or not is_open
    assert not any(solid.intersects(shapely.LineString(route.march.path)) for route in found)


@given(st.lists(segments, min_size=1, max_size=8))
def test_the_search_for_mazes_finds_nearly_as_short_a_way_as_the_exact_one(walls):
    world = site(walls)
    terrain = Terrain(world, GROUND_ZERO, world.maps["m"], ("a",), ENDS)
    exact = detours.shortest(terrain, terrain.solids, Budget(10**6))
    near = detours.through_maze(terrain, shapely.union_all(terrain.solids), Budget(10**6))
    assert bool(exact) == bool(near)
    if near:
        assert not shapely.intersects(terrain.solids, shapely.LineString(near)).any()
        assert length_of(exact) - 0.1 <= length_of(near) <= 1.5 * length_of(exact)


@pytest.mark.parametrize("state", ["open", "closed"])
def test_a_route_goes_through_a_door_unless_it_is_locked(state):
    walls, ends = [((50, 0), (50, 10)), ((50, 15), (50, 100))], ((50, 10), (50, 15))
    (route,), _ = routes(site(walls, [Door("Hatch", ends, state)]))
    assert shapely.LineString(route.march.path).crosses(shapely.LineString(ends))
    with pytest.raises(RuleError, match="locked doors cut it off"):
        routes(site(walls, [Door("Hatch", ends, "locked")]))


def test_a_way_is_found_through_a_maze_of_nearly_the_most_segments():
    dice, cells = random.Random(1), [(x, y) for x in range(0, 690, 10) for y in range(10, 700, 10)]
    walls = [((x, y), dice.choice([(x + 10, y), (x, y - 10)])) for x, y in cells]
    (route,), _ = routes(site(walls, side=700), March("m", ((5, 695), (345, 355)), 30))
    assert not shapely.MultiLineString(walls).intersects(shapely.LineString(route.march.path))


def plume(origin, tip, level, starts, drift, fades):
    shape = {"corners": (origin, tip), "spread": "plume", "drift": drift}
    return Zone(f"{origin} {tip}", "Plume", "area", level, "m", starts=starts, fades=fades, **shape)


far = st.tuples(st.integers(0, 3000), st.integers(0, 3000))
timed = st.tuples(
    st.lists(far, min_size=2, max_size=2, unique=True),
    st.integers(0, 600),
    st.integers(0, 900),
    st.lists(st.integers(1, 3000), max_size=4).map(tuple),
)


@pytest.mark.slow
@settings(max_examples=30)
@given(
    st.sampled_from(["ground-zero", "d20-modern-5e", "cepheus"]),
    st.lists(timed, min_size=1, max_size=3),
)
def test_a_routes_preview_is_what_is_logged_while_zones_arrive_and_fade(key, drawn):
    rules = RULES[key]
    level = rules.area_level(3).key
    zones = [plume(*ends, level, *times) for ends, *times in drawn]
    zones.append(plume((1500, 0), (1500, 3000), level, 0, 200, (900, 1200)))
    world = site(zones=zones, side=3000, rules=rules, con=99, save=50)
    now, waiting = routes(world, March("m", ((50, 1500), (2950, 1500)), 5), rules)
    for route in filter(None, [*now, waiting]):
        action = Spend((Group(("a",), march=route.march),))
        game = Game(world.copy(), rules, Cup({}, lambda _who, _purpose, sides: sides))
        run(game, action)
        while game.world.campaign.until:
            run(game, Continue())
        logged = Counter()
        for stretch in game.stretches["a"]:
            logged[rules.worst_level(stretch.levels)] += stretch.rounds
        assert logged == rehearse(world, rules, action).exposure("a")
        assert route.exposed == sum(stretch.rounds for stretch in game.stretches["a"])
        assert route.rounds == game.clock


def band(level, **fields):
    corners = (1000, -9), (2000, -9), (2000, 3009), (1000, 3009)
    return Zone("b", "Fallout", "area", level, "m", corners, **fields)


ACROSS = March("m", ((50, 1500), (2950, 1500)), 5)


def test_a_zone_that_will_be_gone_by_then_is_not_walked_round():
    cloud = Zone("c", "Cloud", "area", "lethal", "m", centre=(2500, 1500), radius=300, ends=200)
    (route,), waiting = routes(site(zones=[cloud], side=3000), ACROSS)
    assert (route.exposed, route.march.path, waiting) == (0, ACROSS.path, None)


def test_a_plume_that_will_have_come_by_then_is_walked_round():
    cloud = plume((2300, 600), (2300, 2400), "lethal", 0, 300, ())
    (fastest, *_, clean), _ = routes(site(zones=[cloud], side=3000), ACROSS)
    assert (bool(fastest.exposed), clean.exposed) == (True, 0)


def test_waiting_is_offered_only_where_it_pays():
    (now,), waiting = routes(site(zones=[band("high", fades=fading_from(0))], side=3000), ACROSS)
    assert waiting.march.wait in (7 * HOUR, 49 * HOUR)
    assert waiting.odds["a"].death < now.odds["a"].death / 2
    assert routes(site(zones=[band("high")], side=3000), ACROSS)[1] is None
    assert (
        routes(site(zones=[band("mild", fades=(400, DAY))], side=3000, save=40), ACROSS)[1] is None
    )


def test_a_wait_allows_for_the_way_there_and_keeps_the_safest_route():
    ruin = Zone("r", "Ruin", "area", "lethal", "m", centre=(500, 1500), radius=200)
    dust = band("high", ends=HOUR)
    _, waiting = routes(site(zones=[ruin, dust], side=3000), ACROSS)
    assert (waiting.exposed, waiting.march.wait) == (0, HOUR - 180)


def test_those_who_are_caught_in_the_open_wait_in_the_nearest_shelter():
    everywhere = (-9, -9), (3009, -9), (3009, 3009), (-9, 3009)
    dust = Zone("d", "Dust", "area", "moderate", "m", everywhere, fades=fading_from(0))
    cellar = Zone("c", "Cellar", "shelter", None, "m", centre=(50, 1510), radius=8)
    _, waiting = routes(site(zones=[dust, cellar], side=3000), ACROSS)
    refuge = waiting.march.path[waiting.march.legs_to_shelter]
    assert refuge == pytest.approx(cellar.centre, abs=1)
    assert all(a != b for a, b in pairwise(waiting.march.path))


def test_a_longer_route_that_is_no_safer_is_not_offered():
    corners = (1000, -9), (2000, -9), (1990, 3009), (1010, 3009)
    (route,), _ = routes(
        site(zones=[Zone("w", "w", "area", "high", "m", corners)], side=3000), ACROSS
    )
    assert route.march.path == ACROSS.path


def test_a_simulation_pays_for_each_step_of_a_plume():
    def plays(*zones):
        world, walk = site(zones=zones, side=3000), Spend((Group(("a",), march=ACROSS),))
        found = simulate(world, GROUND_ZERO, walk, ["a"], lambda *_: 1, Budget(90_000), 50)
        return found["a"].plays

    assert 20 <= plays(plume((0, 0), (900, 0), "mild", 0, 300, ())) < plays() == 50
