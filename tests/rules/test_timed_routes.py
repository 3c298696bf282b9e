"""Routes among zones that are yet to change, against trying every waypoint of a grid."""

import itertools
import random

import pytest
from msgspec import structs

from rules.engine.character import StatBlock
from rules.odds.base import Budget
from rules.odds.forecast import Forecaster
from rules.routes.planner import STEPS_FOR_ALL_ROUTES, judge, plan
from rules.routes.waiting import shelter_first
from rules.space.hazards import MILE, SIZES, crater_at, downwind, plume_from
from rules.space.maps import Map, March, Spot, Zone
from rules.space.walking import length_of
from rules.space.walls import Walls
from rules.units.clock import HOUR
from tests.rules.playing import world_of
from tests.strategies import RULES
from tests.tiers import first_quick

WHO = ("a",)
BLAST = 15 * MILE, 15 * MILE


def after_a_blast(wind, clock, key="ground-zero", steps=STEPS_FOR_ALL_ROUTES):
    rules = RULES[key]
    world = world_of(rules, StatBlock("a", con=14, save=4))
    world.maps["m"] = Map("m", "Valley", 30 * MILE, 30 * MILE, MILE, "mi")
    crater = crater_at("c", "Crater", rules.area_level(9).key, Spot("m", BLAST), MILE)
    world.zones = {"c": crater, "p": plume_from(crater, "p", rules, SIZES["warhead"], wind, 0)}
    world.campaign.clock = clock
    return Forecaster(world, rules, lambda *_: 1, Budget(steps))


def miles(*points):
    return tuple((x * MILE, y * MILE) for x, y in points)


def clean_by_a_waypoint(asker, direct):
    start, goal = direct.path
    grid = miles(*itertools.product(range(1, 30, 2), repeat=2))
    paths = sorted(((start, stop, goal) for stop in grid), key=length_of)
    marches = (structs.replace(direct, path=path) for path in paths)
    routes = (judge(asker, WHO, march, with_odds=False) for march in marches)
    return next(route for route in routes if not route.exposed)


@pytest.mark.parametrize("seed", first_quick(range(9)))
def test_a_party_ahead_of_a_plume_gets_out_as_soon_as_by_any_waypoint(seed):
    dice = random.Random(seed)
    wind, side = dice.uniform(0, 360), dice.choice([-1, 1])
    key = ("ground-zero", "d20-modern-5e", "cepheus")[seed % 3]
    asker = after_a_blast(wind, dice.randint(550, 600), key)
    start = downwind(BLAST, wind, dice.uniform(8.3, 8.7) * MILE)
    goal = downwind(BLAST, wind + side * dice.uniform(100, 130), 9 * MILE)
    direct = March("m", (start, goal), dice.choice([30, 35, 40]), hours=8)
    fastest, *_, safest = plan(asker, WHO, direct)
    assert fastest.exposed
    assert not safest.exposed
    assert safest.rounds <= clean_by_a_waypoint(asker, direct).rounds * 1.02


ESCAPE = March("m", miles((23, 15), (23, 2)), 30, hours=8)


def test_the_way_out_allows_for_slow_ground_and_walls():
    asker = after_a_blast(90, HOUR)
    plain = plan(asker, WHO, ESCAPE)[-1]
    asker.world.zones["s"] = Zone(
        "s", "Bog", "slow", None, "m", miles((24, 12), (30, 12), (30, 14.9), (24, 14.9))
    )
    asker.world.walls["m"] = Walls([miles((22, 8), (29, 8))])
    hindered = plan(asker, WHO, ESCAPE)[-1]
    assert (plain.exposed, hindered.exposed) == (0, 0)
    assert hindered.rounds > plain.rounds


def test_ground_that_is_about_to_turn_hot_is_left_by_its_nearest_edge():
    asker = after_a_blast(90, 0)
    corners = miles((1, 10), (29, 10), (29, 13), (1, 13))
    asker.world.zones = {"r": Zone("r", "Rain", "area", "high", "m", corners, starts=HOUR // 2)}
    direct = structs.replace(ESCAPE, path=miles((15, 11), (25, 9)))
    fastest, *_, safest = plan(asker, WHO, direct)
    assert (bool(fastest.exposed), safest.exposed) == (True, 0)


def test_with_no_odds_at_all_a_wait_is_judged_by_the_exposure_that_it_saves():
    asker = after_a_blast(90, 0, steps=0)
    band = miles((-1, 8), (31, 8), (31, 9), (-1, 9))
    asker.world.zones = {"b": Zone("b", "Dust", "area", "high", "m", band, ends=5 * HOUR)}
    now = plan(asker, WHO, ESCAPE)
    asker.budget = Budget(STEPS_FOR_ALL_ROUTES)
    assert not any(route.odds for route in now)
    assert shelter_first(asker, WHO, now).exposed == 0
