"""Shadows, held against lines of sight that shapely draws one by one."""

import math

import pytest
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.time import Group, Spend, Wait
from rules.actions.walls import EditWalls, SetDoor
from rules.engine.character import StatBlock
from rules.engine.play import rehearse
from rules.errors import RuleError
from rules.space.detection import detect
from rules.space.geometry import Motion
from rules.space.maps import Map, March, Spot, Zone
from rules.space.shadows import lit_by
from rules.space.surroundings import Surroundings
from rules.space.walking import plan_walk
from rules.space.walls import MOST_SEGMENTS, Door, doorway, welded
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES

FIFTH = RULES["d20-modern-5e"]
HOT = "heavily-radioactive"
SAMPLES = 60

rough = st.integers(0, 1000).map(lambda n: n / 10 + n % 7 / 1009)
on_the_grid = st.integers(0, 5).map(lambda n: 20.0 * n)
points = st.tuples(rough, rough)
grid_points = st.tuples(on_the_grid, on_the_grid)


def walls_of(spots):
    segments = st.tuples(spots, spots).filter(lambda ends: ends[0] != ends[1])
    return st.lists(segments, min_size=1, max_size=8)


def source(centre, radius=70, **fields):
    return Zone("s", "Core", "source", HOT, "m", centre=centre, radius=radius, **fields)


def built(walls, *actions, doors=()):
    world = world_of(FIFTH, StatBlock("a", save=50), StatBlock("b", save=50))
    opening = SaveMap(Map("m", "Map", 100, 100, 5)), EditWalls("m", tuple(walls), doors)
    for action in (*opening, *actions):
        world = play_out(world, FIFTH, action, lambda *_: 2)
    return world


def put(who, at):
    return Put((who,), Spot("m", at))


def gap(walls, centre, other):
    """How far the line from a source stays from every wall that the source does not lie on."""
    line = shapely.LineString([centre, other]) if centre != other else shapely.Point(centre)
    apart = (w for w in map(shapely.LineString, walls) if w.distance(shapely.Point(centre)) > 1e-9)
    return min((wall.distance(line) for wall in apart), default=math.inf)


def nudged(point):
    return point[0] + 0.001, point[1] + 0.00137


def is_lit(walls, zone, point):
    return math.dist(zone.centre, point) <= zone.radius and gap(walls, zone.centre, point) > 1e-9


def rounds_exposed(world, action, who="a"):
    stretches = rehearse(world, FIFTH, action).stretches.get(who, ())
    return {s.start + number for s in stretches for number in range(s.rounds)}


@settings(max_examples=200)
@given(st.sampled_from([points, grid_points]).flatmap(lambda p: st.tuples(walls_of(p), p, p)))
def test_a_token_is_reached_if_the_line_to_it_touches_no_wall(drawn):
    walls, centre, spot = drawn
    world = built(walls, SaveZones((source(centre),)), put("a", spot))
    assert bool(rounds_exposed(world, Wait(1))) == is_lit(walls, source(centre), spot)


@settings(max_examples=120)
@given(walls_of(points), points, st.lists(points, min_size=2, max_size=4, unique=True))
def test_a_round_counts_if_any_point_of_its_stretch_is_lit(walls, centre, path):
    zone, march = source(centre), March("m", tuple(path), 17)
    world, walk = built(walls, SaveZones((zone,))), plan_walk(march, (), 0)
    found, motion = rounds_exposed(world, Spend((Group(("a",), march=march),))), Motion(walk.track)

    def is_lit_in(number, samples):
        return any(is_lit(walls, zone, motion.at(number + n / samples)) for n in range(samples + 1))

    for number in range(walk.ends):
        # A thin beam can fall between coarse samples.
        expected = is_lit_in(number, SAMPLES) or (number in found and is_lit_in(number, 20_000))
        assert (number in found) == expected


def paths_of(spots):
    return st.lists(spots, min_size=2, max_size=3, unique=True).map(tuple)


any_points = st.sampled_from([points, grid_points])
GLOW = Zone("s", "Glow", "source", HOT, carrier="b", radius=500)


@settings(max_examples=120)
@given(any_points.flatmap(lambda p: st.tuples(walls_of(p), paths_of(p), paths_of(p))))
def test_a_carried_source_is_judged_at_each_rounds_start_until_it_stands_still(drawn):
    walls, path, carriers_path = drawn
    marches = March("m", path, 3), March("m", carriers_path, 5)
    walks = [plan_walk(march, (), 0) for march in marches]
    both = Spend(tuple(Group((who,), march=m) for who, m in zip("ab", marches, strict=True)))
    walker, carrier = (Motion(walk.track) for walk in walks)
    gaps = [gap(walls, carrier.at(n), walker.at(n)) for n in range(walks[1].ends)]
    assume(not any(1e-12 < feet < 1e-6 for feet in gaps))
    moving = {number for number, feet in enumerate(gaps) if feet > 1e-9}
    fixed = rounds_exposed(built(walls, SaveZones((source(carriers_path[-1], 500),))), both)
    expected = moving | {number for number in fixed if number >= walks[1].ends}
    assert rounds_exposed(built(walls, SaveZones((GLOW,))), both) == expected


CELL = [((40, 0), (40, 100)), ((60, -100), (60, 200))]


@pytest.mark.parametrize(("sheltering", "rounds"), [(None, {1}), (5, {1}), (1, set())])
def test_a_walk_through_a_carriers_cell_within_one_round_counts_unless_they_are_moving(
    sheltering, rounds
):
    groups = [Group(("a",), march=March("m", ((5, 50), (95, 50)), 30))]
    if sheltering:
        groups.append(Group(("b",), march=March("m", ((50, 50), (50, 80)), 1, wait=sheltering)))
    world = built(CELL, SaveZones((GLOW,)), put("b", (50, 50)))
    assert rounds_exposed(world, Spend(tuple(groups))) == rounds


def test_a_carrier_who_walks_along_a_wall_is_not_shaded_by_it_while_on_it():
    world = built([((20, 50), (40, 50))], SaveZones((GLOW,)), put("a", (90, 50)))
    march = March("m", ((0, 50), (60, 50)), 2)
    assert rounds_exposed(world, Spend((Group(("b",), march=march),))) == set(range(10, 30))


@pytest.mark.parametrize("centre", [(40, 50), (40, 0)])
@pytest.mark.parametrize(("spot", "is_reached"), [((30, 20), 1), ((50, 20), 1), ((61, 20), 0)])
def test_a_source_on_a_wall_shines_to_both_sides_as_drawn_and_detected(centre, spot, is_reached):
    world = built(CELL, SaveZones((source(centre),)), put("a", spot))
    found = detect(Surroundings(world, FIFTH), world.characters["a"], 60)
    is_drawn = lit_by(source(centre), world.opaque_walls("m")).contains(shapely.Point(spot))
    assert len(rounds_exposed(world, Wait(1))) == is_drawn == is_reached
    assert found.present == len(found.sources) == is_reached


@given(
    any_points.flatmap(lambda p: st.tuples(walls_of(p), p)),
    st.lists(points, min_size=10, max_size=10),
)
def test_a_source_is_drawn_as_the_ground_that_it_lights(drawn, spots):
    walls, centre = drawn
    zone = source(centre)
    shape = lit_by(zone, built(walls).opaque_walls("m"))
    assume(shape is not None)
    for spot in spots:
        # A wall that is seen end on casts a shadow with no width.
        is_grazing = gap(walls, centre, spot) <= 1e-9 < gap(walls, centre, nudged(spot))
        if shape.boundary.distance(shapely.Point(spot)) > 0.2 and not is_grazing:
            assert shape.contains(shapely.Point(spot)) == is_lit(walls, zone, spot)


ROOM = [((50, 0), (50, 45)), ((50, 55), (50, 100))]
HATCH = (Door("Hatch", ((50, 45), (50, 55))),)


@pytest.mark.parametrize(("state", "is_reached"), [("open", 1), ("closed", 0), ("locked", 0)])
def test_a_door_stops_a_source_and_a_detecting_spell_unless_it_is_open(state, is_reached):
    actions = SaveZones((source((40, 50)),)), put("a", (60, 50)), SetDoor("m", "Hatch", state)
    world = built(ROOM, *actions, doors=HATCH)
    found = detect(Surroundings(world, FIFTH), world.characters["a"], 30)
    assert len(rounds_exposed(world, Wait(1))) == found.present == len(found.sources) == is_reached


def test_a_spell_senses_the_spill_from_a_source_that_is_out_of_sight():
    actions = SaveZones((source((40, 50)),)), put("a", (55, 20)), SetDoor("m", "Hatch", "open")
    world = built(ROOM, *actions, doors=HATCH)
    found = detect(Surroundings(world, FIFTH), world.characters["a"], 40)
    assert (rounds_exposed(world, Wait(1)), found.present, found.sources) == (set(), True, [])


def test_a_change_of_scale_moves_the_walls_and_doors_with_the_rest():
    world = built(ROOM, SaveMap(Map("m", "Map", 200, 200, 10), 2), doors=HATCH)
    assert (world.walls["m"][0], world.doors["m"][0].ends[0]) == (((100, 0), (100, 90)), (100, 90))


def test_a_map_holds_only_so_many_segments():
    walls = [((n, 0), (n, 1)) for n in range(MOST_SEGMENTS + 1)]
    assert len(built(walls[1:]).walls["m"]) == MOST_SEGMENTS
    with pytest.raises(RuleError, match="at most 5,000"):
        built(walls)


@pytest.mark.parametrize("end", [(49.9, 33.3), (50.1, 44.95), (49.99999, 45)])
def test_a_wall_that_all_but_meets_another_leaves_no_crack(end):
    (wall,) = welded([((0, 20), end)], ROOM, grid=5)
    assert shapely.LineString(wall).intersects(shapely.LineString(ROOM[0]))


def test_a_door_takes_the_place_of_the_wall_that_it_lies_along():
    walls = [((0, 0), (20, 0)), ((20, 0), (40, 0)), ((0, 5), (40, 5))]
    assert doorway(((25, 0.1), (15, 0)), walls, grid=5).cut == {
        walls[0]: [((0, 0), (15, 0))],
        walls[1]: [((25, 0), (40, 0))],
    }
