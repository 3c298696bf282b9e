"""Storms in the engine, against a count that is made round by round."""

import math
import random

import pytest
import shapely
from msgspec import structs

from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.time import Group, SetClock, Spend, Wait
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.events import Halted
from rules.engine.play import play, rehearse
from rules.errors import RuleError
from rules.space.geometry import Motion
from rules.space.hazards import MILE, parts_at
from rules.space.maps import Map, March, Spot, Zone
from rules.space.obstacles import camps_in
from rules.space.storms import path_across, step_times, times_over, times_under, wait_to_follow
from rules.space.surroundings import Surroundings, exposed_until
from rules.space.walking import plan_walk
from rules.units.clock import HOUR
from tests.rules.playing import world_of
from tests.strategies import RULES

GROUND_ZERO = RULES["ground-zero"]
FIELD = Map("m", "Field", 1000, 600, 50)
VALLEY = Map("m", "Valley", 30 * MILE, 20 * MILE, MILE, "mi")


def storm_over(through, heading=90, width=240, speed=4, starts=10, game_map=FIELD):
    corners = path_across(game_map, through, heading, width)
    ends = starts + max(1, round(math.dist(*corners) / speed))
    storm = Zone("s", "Storm", "area", "mild", "m", corners, radius=width / 2, spread="storm")
    return structs.replace(storm, starts=starts, ends=ends)


def anywhere(dice):
    return dice.uniform(0, 1000), dice.uniform(0, 600)


def any_storm(dice, through):
    width = dice.choice([8, 60, 300, 2000])
    speed = dice.choice([3, 11, 70, 900])
    return storm_over(through, dice.uniform(0, 360), width, speed, dice.randrange(-5, 30))


def played(world, *actions):
    """The last one's outcome."""
    for action in actions:
        outcome = play(world, GROUND_ZERO, action, Cup({}, lambda _who, _purpose, sides: sides))
        world = outcome.world
    return outcome


def field(at, *zones, game_map=FIELD):
    world = world_of(GROUND_ZERO, StatBlock("a", con=40))
    return played(world, SaveMap(game_map), Put(("a",), Spot("m", at)), SaveZones(zones)).world


def rounds_exposed(world, action):
    stretches = rehearse(world, GROUND_ZERO, action).stretches.get("a", ())
    return [one.start + n for one in stretches for n in range(one.rounds)]


@pytest.mark.parametrize("seed", range(40))
def test_a_walk_is_exposed_in_just_the_rounds_whose_stretch_meets_the_storm(seed):
    dice = random.Random(seed)
    path = tuple(anywhere(dice) for _ in range(dice.choice([2, 3, 9])))
    storm = any_storm(dice, dice.choice(path))
    corners = shapely.Point(dice.choice(path)).buffer(70, quad_segs=1).exterior.coords[:-1]
    shelter = Zone("h", "Hut", "shelter", None, "m", tuple(corners))
    march = March("m", path, dice.choice([7, 30, 200]))
    world = played(field(path[0], storm, shelter), Spend((Group(("a",), march=march),), True)).world
    motion = Motion(world.characters["a"].walk.track)
    counted = []
    for now in range(max(1, storm.ends)):
        turns = [time for time in motion.times if now < time < now + 1]
        stretch = shapely.MultiPoint([motion.at(now)])
        if motion.at(now) != motion.at(now + 1):
            stretch = shapely.LineString([motion.at(time) for time in (now, *turns, now + 1)])
        parts = parts_at(storm, GROUND_ZERO, now)
        if any(part.outline.intersects(stretch - shelter.outline) for part in parts):
            counted.append(now)
    assert rounds_exposed(world, Wait(max(1, storm.ends))) == counted
    foreseen = times_under(storm, world.characters["a"])
    assert all(any(first <= now < after for first, after in foreseen) for now in counted)


@pytest.mark.parametrize("seed", range(20))
def test_a_storm_crosses_the_whole_map_and_misses_no_ground_on_its_path(seed):
    dice = random.Random(seed)
    storm = any_storm(dice, anywhere(dice))
    parts = (parts_at(storm, GROUND_ZERO, time)[0] for time in step_times(storm)[:-1])
    covered = shapely.union_all([part.outline for part in parts])
    (x, y), (to_x, to_y) = storm.corners
    endless = shapely.LineString([(2 * x - to_x, 2 * y - to_y), (2 * to_x - x, 2 * to_y - y)])
    path = endless.buffer(storm.radius * 0.999) & shapely.box(0, 0, 1000, 600)
    assert (path - covered).area < 1e-6
    assert parts_at(storm, GROUND_ZERO, storm.starts - 1) == []
    assert parts_at(storm, GROUND_ZERO, storm.ends) == []


@pytest.mark.parametrize("width", [0.04 * MILE, MILE, 8 * MILE, 90 * MILE])
@pytest.mark.parametrize("speed", [9, 88, 2000])
def test_the_time_under_a_storm_is_its_width_over_its_speed(width, speed):
    storm = storm_over((0, 10 * MILE), 90, width, speed, game_map=VALLEY)
    for miles in (0, 1, 7.3, 16, 30):
        ((first, after),) = times_over(storm, (miles * MILE, 10 * MILE))
        assert abs(after - first - width / speed) <= 2
        ((first, after),) = times_over(storm, (miles * MILE, 10 * MILE + 0.3 * width))
        assert abs(after - first - 0.8 * width / speed) <= width / speed / 12 + 2


def test_a_stay_under_a_storm_is_told_to_end_when_it_has_passed():
    world = field((500, 300), storm_over((0, 300)))
    exposed = rounds_exposed(world, Wait(HOUR))
    assert len(exposed) == 60
    world = played(world, Wait(exposed[7])).world
    ends = exposed_until(Surroundings(world, GROUND_ZERO), world.characters["a"])
    assert ends == {"mild": exposed[-1] + 1}


def test_a_shelter_that_is_larger_than_the_storm_keeps_it_out():
    vault = Zone("v", "Vault", "shelter", None, "m", centre=(500, 300), radius=250)
    assert (
        rounds_exposed(field((500, 300), storm_over((0, 300), width=20), vault), Wait(HOUR)) == []
    )


@pytest.mark.parametrize("heading", [270, 90, 0])
def test_a_long_walk_stops_once_as_it_meets_a_storm_whoever_comes_to_whom(heading):
    through = (12 * MILE, 10 * MILE)
    speed, starts = {270: (40, 0), 90: (60, HOUR), 0: (30, 0)}[heading]
    storm = storm_over(through, heading, 4 * MILE, speed, starts, VALLEY)
    world = field((5 * MILE, 10 * MILE), storm, game_map=VALLEY)
    march = March("m", ((5 * MILE, 10 * MILE), (29 * MILE, 10 * MILE)), 20)
    walk = Spend((Group(("a",), march=march),))
    stopped = played(world, walk)
    assert [event.reason for event in stopped.events if isinstance(event, Halted)] == ["storm"]
    assert stopped.world.campaign.clock == rounds_exposed(world, walk)[0]
    onward = played(stopped.world, Wait(9 * HOUR))
    assert "storm" not in [event.reason for event in onward.events if isinstance(event, Halted)]


@pytest.mark.parametrize("seed", range(20))
def test_whoever_waits_to_follow_a_storm_never_meets_it(seed):
    dice = random.Random(seed)
    path = tuple(anywhere(dice) for _ in range(3))
    storm = any_storm(dice, path[1])
    march = March("m", path, 30)
    wait = math.ceil(wait_to_follow(storm, Motion(plan_walk(march, [], 0).track)))
    world = field(path[0], storm)
    world.campaign.clock = wait
    assert wait <= max(0, storm.ends + 1)
    assert rounds_exposed(world, Spend((Group(("a",), march=march),))) == []


def test_a_storm_that_crosses_a_camp_at_night_is_warned_of():
    storm = storm_over((0, 10 * MILE), 90, MILE, 88, 10 * HOUR, VALLEY)
    walk = plan_walk(March("m", ((0, 10 * MILE), (20 * MILE, 10 * MILE)), 11, hours=8), [], 0)
    by_day = structs.replace(storm, starts=0, ends=storm.ends - storm.starts)
    worlds = (field((0, 0), one, game_map=VALLEY) for one in (storm, by_day))
    assert [camps_in(walk, world, GROUND_ZERO) for world in worlds] == [{"Storm"}, set()]


def test_setting_the_clock_or_the_scale_keeps_a_storm_on_its_way():
    world = played(field((900, 300), storm_over((0, 300))), Wait(100)).world
    exposed = rounds_exposed(world, Wait(HOUR))
    earlier = played(world, SetClock(0)).world
    assert rounds_exposed(earlier, Wait(HOUR)) == [time - 100 for time in exposed]
    larger = played(world, SaveMap(structs.replace(FIELD, width=3000, height=1800), 3)).world
    assert rounds_exposed(larger, Wait(HOUR)) == exposed
    gone = played(world, Wait(HOUR), SetClock(0)).world
    assert rounds_exposed(played(gone, SaveZones((gone.zones["s"],))).world, Wait(HOUR)) == []


@pytest.mark.parametrize(
    "fault",
    [
        {"starts": None},
        {"ends": None},
        {"radius": 0},
        {"radius": 0.1},
        {"fades": (5,)},
        {"centre": (1, 1)},
        {"corners": ((1, 1), (1, 1))},
        {"corners": ((1, 1), (9, 1), (9, 9))},
    ],
)
def test_a_broken_storm_is_refused(fault):
    with pytest.raises(RuleError, match="storm"):
        field((0, 0), structs.replace(storm_over((0, 300)), **fault))
