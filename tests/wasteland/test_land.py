import math
from itertools import combinations

import pytest
import shapely

from campaigns.wasteland.land import FRAME, GRID, IMPASSABLE, SIZES, lands
from campaigns.wasteland.shapes import oval, step
from rules.space.hexes import centre_of
from tests.tiers import first_quick


@pytest.fixture(scope="module", params=first_quick(range(24)))
def land(request):
    size = list(SIZES.values())[request.param % len(SIZES)]
    return next(lands(str(request.param), size))


def test_the_straight_way_joins_two_hex_centres_and_crosses_only_the_ruin(land):
    way = shapely.LineString([land.start, land.goal])
    for end in (land.start, land.goal):
        assert math.dist(end, centre_of(GRID, end)) < 1e-9
    assert FRAME.contains(way)
    assert way.distance(shapely.Point(land.pass_centre)) < 1e-9
    assert land.ruin.outline.contains(shapely.Point(land.pass_centre))
    assert not any(way.intersects(ground.outline) for ground in (land.blast, *land.grounds))


def test_every_way_that_avoids_the_pass_is_far_longer(land):
    way = shapely.LineString([land.start, land.goal])
    half_pass = land.size.half_pass
    gate = oval(land.pass_centre, land.heading, 0.01, 1.4 * half_pass)
    barriers = shapely.get_parts(land.ground_of(*IMPASSABLE))
    for turn in (math.pi / 2, -math.pi / 2):
        foot = shapely.Point(step(land.pass_centre, land.heading + turn, 1.2 * half_pass))
        (barrier,) = (one for one in barriers if one.contains(foot))
        assert barrier.intersects(gate)
        assert barrier.distance(way) > 0.7 * half_pass
        way_round = (barrier | way).convex_hull.length - way.length
        assert barrier.intersects(FRAME.exterior) or way_round >= 1.65 * way.length


def test_the_roads_are_open(land):
    trail = land.trail.line
    assert math.dist(trail.coords[0], land.start) < 1e-9
    assert math.dist(trail.coords[-1], land.goal) < 1e-9
    assert FRAME.contains(trail)
    assert trail.distance(land.ruin.outline) >= 0.05
    assert not trail.intersects(land.title_box)
    for end in shapely.points([land.start, land.goal]):
        assert land.highway.line.distance(end) < 0.008
    for ground in (land.blast, *land.grounds):
        assert ground.outline.distance(trail | land.highway.line) > 0.005


def test_each_ground_can_be_a_zone_of_its_own(land):
    grounds = (land.blast, *land.grounds)
    for _, _, outline in (land.ruin, *grounds):
        assert outline.is_valid
        assert outline.area > 0
        assert not outline.interiors
        assert len(outline.exterior.coords) <= 120
        assert FRAME.covers(outline)
    assert len({ground.name for ground in grounds}) == len(grounds)
    assert not any(one.outline.intersects(other.outline) for one, other in combinations(grounds, 2))


def test_streams_keep_off_the_ridges_and_end_in_water_or_off_the_map(land):
    outlets = [land.ground_of("lake"), FRAME.buffer(1) - FRAME]
    for stream in land.streams:
        assert not stream.intersects(land.ground_of("ridge", "crater", "dunes"))
        assert any(shapely.dwithin(shapely.Point(stream.coords[-1]), outlets, 0.001))
        outlets.append(stream)


def test_a_seed_gives_the_same_lands_and_each_is_new():
    offered = lands("5", SIZES["region"])
    first = next(offered)
    assert first == next(lands("5", SIZES["region"]))
    assert first.grounds != next(offered).grounds
    assert first.grounds != next(lands("6", SIZES["region"])).grounds
