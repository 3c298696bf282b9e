"""A walk is cut against the zones a stage at a time, which must equal cutting all of it."""

import math
import random
from unittest.mock import Mock

import pytest
import shapely
from msgspec import structs

from rules.engine.character import StatBlock
from rules.space.geometry import ALWAYS, Motion, rounds_starting_in, spans_near
from rules.space.maps import March, Spot, Zone
from rules.space.shadows import OpaqueWalls
from rules.space.surroundings import Reach, Surroundings
from rules.space.timetable import Timetable
from rules.space.walking import plan_walk
from rules.space.walls import Walls
from tests.rules.playing import world_of
from tests.strategies import RULES


def point(draw):
    """On a coarse grid, so that paths often run along edges and through corners."""
    return draw.randrange(0, 300, 30), draw.randrange(0, 300, 30)


def zone_of(draw, number):
    kind, level = draw.choice([("area", "low"), ("source", "high"), ("shelter", None)])
    hull = shapely.MultiPoint([point(draw) for _ in range(4)]).convex_hull
    if kind == "source" or not hull.area:
        shape = {"centre": point(draw), "radius": draw.choice([15, 30, 90])}
    else:
        shape = {"corners": tuple(hull.exterior.coords)[:-1]}
    return Zone(str(number), "z", kind, level, "m", **shape)


def motion_of(draw):
    path = ((-30, 0), *(point(draw) for _ in range(draw.choice([1, 8, 70]))))
    walk = plan_walk(March("m", path, draw.choice([30, 45.5, 400])), (), 0)
    return Motion(walk.track, -draw.randrange(walk.ends))


def check(motions, find):
    whole = [(thing, list(rounds)) for thing, rounds in find(ALWAYS)]
    last = math.ceil(max(motion.times[-1] for motion in motions)) + 3
    expected = [
        [thing for thing, rounds in whole if any(first <= now < after for first, after in rounds)]
        for now in range(last)
    ]
    changes = [now for now in range(1, last) if expected[now] != expected[now - 1]]
    stepping, jumping = (Timetable((0, math.inf), motions, find) for _ in range(2))
    assert [stepping.at(now) for now in range(last)] == expected
    assert [jumping.next_change(now) for now in (0, *changes)] == [*changes, math.inf]


@pytest.mark.parametrize("seed", range(40))
def test_stages_agree_with_the_whole_walk(seed):
    draw = random.Random(seed)
    walker, other = motion_of(draw), motion_of(draw)
    rod = Zone("rod", "Rod", "source", "high", radius=60, carrier="b")
    zones = [zone_of(draw, number) for number in range(6)]
    zones = [structs.replace(z, kind="source") if z.centre and z.level else z for z in zones]
    walls = Walls(zip(walker.points[: 3 * (seed % 2)], other.points[3:], strict=False))
    reach = Reach(walker, zones, [(rod, other)], OpaqueWalls(walls, ()), storms=[], origin=0)
    check(reach.motions, reach.rounds)

    def shielded(during):
        return [(True, map(rounds_starting_in, spans_near(walker, other, 60, during)))]

    check(reach.motions, shielded)


def test_the_present_round_cuts_only_the_leg_and_the_zone_at_hand(monkeypatch):
    world = world_of(RULES["ground-zero"], StatBlock("a"))
    for x in range(0, 5000, 100):
        corners = ((x, -9), (x + 50, -9), (x + 50, 9), (x, 9))
        world.zones[str(x)] = Zone(str(x), "z", "area", "low", "m", corners)
    walker, path = world.characters["a"], ((0, 0), (5000, 0)) * 100
    walker.spot, walker.walk = Spot("m", (0, 0)), plan_walk(March("m", path, 10), (), 0)
    world.campaign.clock = 20_012
    monkeypatch.setattr(shapely, "intersection", cut := Mock(wraps=shapely.intersection))
    assert Surroundings(world, RULES["ground-zero"]).zones(walker) == [world.zones["100"]]
    assert sum(len(call.args[1]) for call in cut.call_args_list) == 1
