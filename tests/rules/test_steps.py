"""A short walk round walls, held against the shortest way that trying every corner finds."""

import math
import random
from itertools import combinations, product

import pytest
import shapely

from rules.actions.maps import SaveZones
from rules.space.maps import Spot, Zone
from rules.space.obstacles import can_reach
from tests.rules.test_shadows import built


def reaches(world, start, goal, feet):
    return can_reach(world, Spot("m", start), Spot("m", goal), feet)


def shortest_way(walls, start, goal):
    solid = shapely.MultiLineString(walls)
    tips = [shapely.LineString(wall).buffer(0.002, cap_style="square") for wall in walls]
    spots = [start, goal, *{corner for tip in tips for corner in tip.exterior.coords}]
    lengths = dict.fromkeys(product(spots, spots), math.inf)
    for a, b in combinations(spots, 2):
        if not solid.intersects(shapely.LineString([a, b])):
            lengths[a, b] = lengths[b, a] = math.dist(a, b)
    for via, a, b in product(spots, repeat=3):
        lengths[a, b] = min(lengths[a, b], lengths[a, via] + lengths[via, b])
    return lengths[start, goal]


@pytest.mark.parametrize("seed", range(30))
def test_a_spot_is_reached_if_the_shortest_way_round_the_walls_is_short_enough(seed):
    draw = random.Random(seed)
    start, goal, *ends = ((draw.uniform(0, 100), draw.uniform(0, 100)) for _ in range(12))
    walls = list(zip(ends[::2], ends[1::2], strict=True))
    world, feet = built(walls), shortest_way(walls, start, goal)
    assert not reaches(world, start, goal, min(feet - 0.1, 1000))
    assert reaches(world, start, goal, min(feet + 0.1, 1000)) == (feet < math.inf)


def test_nobody_slips_between_two_walls_that_meet():
    cell = [((0, 0), (10, 0)), ((10, 0), (10, 10)), ((10, 10), (0, 10)), ((0, 10), (0, 0))]
    assert not reaches(built(cell), (5, 5), (15, 15), 100)


def test_among_very_many_walls_only_a_straight_way_is_looked_for():
    posts = [((x, 0), (x, 1)) for x in range(250)]
    world = built([*posts, ((50, 45), (50, 55))])
    assert [reaches(world, (40, y), (60, y), 1000) for y in (50, 70)] == [False, True]


def test_someone_who_stands_on_a_wall_steps_off_it_to_either_side():
    world = built([((50, 0), (50, 100))])
    assert [reaches(world, (50, 50), (x, 50), 30) for x in (40, 60)] == [True, True]


def test_impassable_ground_is_gone_round():
    chasm = Zone("z", "Chasm", "wall", None, "m", ((45, 30), (55, 30), (55, 70), (45, 70)))
    world = built([((0, 0), (1, 0))], SaveZones((chasm,)))
    assert [reaches(world, (40, 50), (60, 50), feet) for feet in (30, 60)] == [False, True]
