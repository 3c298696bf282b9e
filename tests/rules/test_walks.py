import math
from collections import Counter
from itertools import pairwise

import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec import structs

from rules.actions.maps import DeleteMap, EnterZone, Put, SaveMap, SaveZones
from rules.actions.time import Group, Leave, Spend, Wait
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.play import play
from rules.errors import RuleError
from rules.space.hazards import parts_of
from rules.space.maps import Map, March, Spot, Zone
from rules.space.surroundings import Surroundings
from rules.units.clock import DAY, HOUR
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES

GROUND_ZERO = RULES["ground-zero"]
LEVELS = [level.key for level in GROUND_ZERO.levels]


def box(key, left, right, kind="area", level="moderate", **fields):
    corners = ((left, -50), (right, -50), (right, 50), (left, 50))
    return Zone(key, key, kind, level if kind == "area" else None, "m", corners, **fields)


def played(zones, *actions):
    world = world_of(GROUND_ZERO, StatBlock("a", con=99, save=50), StatBlock("b", con=99, save=50))
    for action in (SaveMap(Map("m", "Map", 1000, 1000, 5)), SaveZones(tuple(zones)), *actions):
        world = play_out(world, GROUND_ZERO, action, lambda *_: 2)
    return world


def walk(*xs, who="a", speed=30, hours=None, hold=False):
    march = March("m", tuple((x, 0) for x in xs), speed, hours)
    return Spend((Group((who,), march=march),), hold)


def put(who, x):
    return Put((who,), Spot("m", (x, 0)))


def totals(world, who="a"):
    day = world.characters[who].day
    return day.totals if day else {}


coordinates = st.integers(0, 3000).map(lambda n: n / 10 + n % 7 / 1009)
points = st.tuples(coordinates, coordinates)
circles = st.builds(dict, centre=points, radius=st.integers(5, 120))
polygons = st.lists(points, min_size=3, max_size=6).filter(
    lambda corners: shapely.Polygon(corners).is_valid and shapely.Polygon(corners).area > 1
)
shapes = circles | polygons.map(lambda corners: {"corners": tuple(corners)})


def stretches(path, speed):
    """Each round's part of the path, found by stepping along it."""
    pieces, left = [], speed
    for a, b in pairwise(path):
        here = a
        while math.dist(here, b) > left:
            share = left / math.dist(here, b)
            there = tuple(p + (q - p) * share for p, q in zip(here, b, strict=True))
            yield [*pieces, (here, there)]
            pieces, here, left = [], there, speed
        pieces.append((here, b))
        left -= math.dist(here, b)
    yield pieces


def gap(zone, piece):
    line = shapely.LineString(piece) if piece[0] != piece[1] else shapely.Point(piece[0])
    if zone.centre:
        return line.distance(shapely.Point(zone.centre)) - zone.radius
    return line.distance(shapely.Polygon(zone.corners))


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(LEVELS), shapes), min_size=1, max_size=4),
    st.lists(points, min_size=2, max_size=5, unique=True),
    st.sampled_from([7, 30, 45.5]),
)
def test_path_exposure_equals_a_round_by_round_walk(drawn, path, speed):
    zones = [
        Zone(str(n), "z", "area", level, "m", **shape) for n, (level, shape) in enumerate(drawn)
    ]
    rounds = list(stretches(path, speed))
    gaps = [[(z.level, min(gap(z, piece) for piece in pieces)) for z in zones] for pieces in rounds]
    assume(all(not 0 < far < 1e-4 for round_ in gaps for _, far in round_))
    assume(sum(math.dist(*piece) for piece in rounds[-1]) > 1e-4)
    expected = Counter(level for round_ in gaps for level in {k for k, far in round_ if far <= 0})
    world = played(zones, Spend((Group(("a",), march=March("m", tuple(path), speed)),)))
    assert (world.campaign.clock, totals(world)) == (len(rounds), expected)


def test_an_edge_reached_as_a_round_ends_counts_for_both_rounds():
    assert totals(played([box("z", 90, 120)], walk(0, 300))) == {"moderate": 3}


def test_a_shelter_cuts_a_hole_but_not_in_what_it_holds():
    source = Zone("s", "s", "source", "high", "m", centre=(150, 0), radius=5)
    zones = [box("z", 0, 300), box("bunker", 100, 200, "shelter"), source]
    assert totals(played(zones, walk(0, 300, speed=10))) == {"moderate": 20, "high": 2}
    assert totals(played(zones, put("a", 110), Wait(DAY // 2))) == {}


def test_a_zone_starts_and_ends_in_the_middle_of_a_wait():
    world = played([box("z", 0, 9, starts=100, ends=130)], put("a", 5), Wait(HOUR))
    assert totals(world) == {"moderate": 30}
    assert not world.characters["a"].day.unsettled


def test_a_carried_source_moves_with_its_carrier():
    rod = Zone("rod", "Rod", "source", "high", radius=20, carrier="a")
    world = played([rod], put("b", 155), walk(0, 300, speed=10))
    assert (totals(world, "a"), totals(world, "b")) == ({"high": 30}, {"high": 5})


def test_a_journey_camps_and_heals_where_each_day_ends():
    world = played([box("z", 4790, 4810, level="mild")])
    world.characters["a"].damage = 5
    world = play_out(world, GROUND_ZERO, walk(0, 12_000, speed=1, hours=8), lambda *_: 2)
    assert (world.campaign.clock, world.characters["a"].damage) == (2 * DAY + 2400, 3)
    assert world.characters["a"].spot.at == (12_000, 0)


def test_slow_ground_takes_twice_as_long():
    assert played([box("bog", 60, 120, "slow")], walk(0, 300)).campaign.clock == 12


def test_groups_that_wait_for_each_other_move_the_clock_once():
    held = play(played([]), GROUND_ZERO, walk(0, 600, hold=True), Cup({}, None)).world
    world = play_out(held, GROUND_ZERO, walk(0, 90, who="b"), None)
    assert world.campaign.clock == 20
    assert [c.spot.at[0] for c in world.party] == [600, 90]


def test_a_zone_with_no_map_is_entered_and_left_by_name():
    lab = Zone("lab", "Lab", level="moderate")
    world = played([lab], EnterZone(("a",), "lab", "Lab"), Wait(12), Leave(("a",)), Wait(5))
    assert (totals(world), world.characters["a"].creep) == ({"moderate": 12}, 1)


def test_entering_a_crater_by_name_lands_in_its_core():
    crater = Zone("c", "C", "area", "high", "m", centre=(0, 0), radius=400, spread="crater")
    rings = parts_of(crater, GROUND_ZERO, 0)
    assert [(z.level, z.radius) for z in rings][::3] == [("high", 100), ("mild", 400)]
    world = played([crater], EnterZone(("a",), "c", ""))
    assert "high" in Surroundings(world, GROUND_ZERO).levels(world.characters["a"])


@pytest.mark.parametrize(
    "edit",
    [
        DeleteMap("m", "Map"),
        SaveZones((box("z", 20, 30),)),
        SaveZones((box("z", 0, 9, on=False),)),
    ],
)
def test_whoever_an_edit_leaves_clear_is_settled(edit):
    world = played([box("z", 0, 9)], put("a", 5), Wait(12), edit)
    assert world.characters["a"].creep == 1


def test_a_self_crossing_outline_is_refused():
    bow = structs.replace(box("z", 0, 9), corners=((0, 0), (9, 9), (9, 0), (0, 9)))
    with pytest.raises(RuleError, match="crosses itself"):
        played([bow])
