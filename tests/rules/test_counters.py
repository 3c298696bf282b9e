"""Geiger counters in the engine: the stop at an edge, the peak and the survey."""

import random

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from rules.actions.correction import Replace
from rules.actions.gear import GiveGear, WearGear
from rules.actions.maps import DeleteMap, Put, SaveMap, SaveZones
from rules.actions.time import Continue, Group, PressOn, SetClock, Spend, TurnBack, Wait
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.events import CounterPeaked, CounterWarned, Save
from rules.engine.patch import difference, patched
from rules.engine.play import play
from rules.errors import RuleError
from rules.gear import Gear
from rules.space.maps import Map, March, Spot, Zone
from rules.space.surroundings import Surroundings
from rules.space.survey import MOST_STROKES, Stroke, extended
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES

GROUND_ZERO = RULES["ground-zero"]
FIELD = Map("m", "Field", 1000, 600, 50)


def highest(_who, _purpose, sides):
    return sides


def band(level, left, right):
    corners = (left, -50), (right, -50), (right, 50), (left, 50)
    return Zone(f"{level} {left}", level, "area", level, "m", corners)


def played(world, *actions):
    """The last one's outcome."""
    for action in actions:
        outcome = play(world, GROUND_ZERO, action, Cup({}, highest))
        world = outcome.world
    return outcome


def field(*zones):
    """Three at the origin, of whom `a` has a counter."""
    world = world_of(GROUND_ZERO, *(StatBlock(name, con=40) for name in "abc"))
    counter = GiveGear(("a",), "k", Gear("Counter", geiger=True))
    place = Put(tuple("abc"), Spot("m", (0, 0)))
    return played(world, SaveMap(FIELD), SaveZones(zones), counter, place).world


def group(who, *path, heeds=True):
    return Group(tuple(who), march=March("m", ((0, 0), *path), 30, heeds=heeds))


def walk(*path, heeds=True):
    return Spend((group("abc", *path, heeds=heeds),))


def reading(world):
    return Surroundings(world, GROUND_ZERO).reading(world.characters["a"])


def where(world, who="a"):
    return world.characters[who].position(world.campaign.clock).at


def warnings_in(outcome):
    return [event.level for event in outcome.events if isinstance(event, CounterWarned)]


def test_a_walk_stops_before_each_rise_and_never_twice_for_one():
    first = played(field(band("low", 100, 700), band("high", 400, 500)), walk((900, 0)))
    assert (warnings_in(first), where(first.world), reading(first.world)) == (
        ["low"],
        (90, 0),
        "low",
    )
    assert not any(character.totals for character in first.world.party)
    second = played(first.world, Continue())
    assert (warnings_in(second), where(second.world)) == (["high"], (390, 0))
    assert second.world.characters["b"].totals == {"low": 10}
    last = played(second.world, Continue())
    assert (warnings_in(last), where(last.world)) == ([], (900, 0))


def test_a_rise_in_the_first_round_stops_them_where_they_stand():
    stopped = played(field(band("high", 10, 50)), walk((90, 0))).world
    assert (stopped.campaign.clock, stopped.campaign.left) == (0, 3)
    assert where(played(stopped, Continue()).world) == (90, 0)
    back = played(stopped, TurnBack()).world
    assert (back.campaign.clock, back.campaign.until, back.characters["a"].walk) == (0, None, None)


def test_setting_out_from_inside_a_zone_is_no_rise():
    assert where(played(field(band("high", -10, 50)), walk((90, 0))).world) == (90, 0)


@pytest.mark.parametrize(
    "actions",
    [
        [walk((900, 0), heeds=False)],
        [WearGear("a", "k", "Counter", False), walk((900, 0))],
        [Spend((group("bc", (900, 0)),))],
        [walk((900, 0)), PressOn()],
    ],
    ids=["switched off", "stowed", "left behind", "stop asking"],
)
def test_nothing_more_stops_a_walk_with_no_counter_to_heed(actions):
    world = played(field(band("low", 100, 700), band("high", 400, 500)), *actions).world
    assert where(world, "b") == (900, 0)


def test_turning_back_retraces_the_way_and_lets_another_group_go_on():
    hook = group("ab", (0, 300), (300, 300), (300, 0))
    stopped = played(field(band("high", 250, 350)), Spend((hook, group("c", (-3000, 0))))).world
    assert where(stopped) == (300, 60)
    back = played(stopped, TurnBack()).world
    assert [where(back, who) for who in "abc"] == [(0, 0), (0, 0), (-3000, 0)]
    assert not back.characters["a"].totals
    with pytest.raises(RuleError, match="No walk is waiting"):
        played(back, TurnBack())


def test_a_new_way_leaves_no_warned_walker_to_go_on_alone():
    both = Spend((group("ab", (900, 0)), group("c", (-3000, 0))))
    stopped = played(field(band("high", 100, 200)), both).world
    aside = Group(("a",), march=March("m", ((90, 0), (90, 300)), 30))
    world = played(stopped, Spend((aside,), alongside=True)).world
    assert [where(world, who) for who in "abc"] == [(90, 300), (90, 0), (-3000, 0)]


def test_one_peak_is_told_and_it_comes_before_the_save():
    zones = band("low", 100, 700), band("high", 400, 500)
    outcome = played(field(*zones), walk((900, 0), heeds=False))
    own = [e for e in outcome.events if e.who == "a" and isinstance(e, CounterPeaked | Save)]
    assert [type(event) for event in own] == [CounterPeaked, Save]
    assert own[0].level == outcome.world.characters["a"].peak_reading == "high"
    assert played(outcome.world, Wait(1)).world.characters["a"].peak_reading is None


def test_the_survey_holds_each_stretch_and_the_edge_that_was_warned_of():
    world = played(field(band("high", 100, 200)), walk((300, 0), (300, 90)), Continue()).world
    assert world.surveys["m"] == (
        Stroke((0, 0), (0, 0), None, 0),
        Stroke((0, 0), (90, 0), None, 3),
        Stroke((90, 0), (120, 0), "high", 3, ahead=True),
        Stroke((90, 0), (210, 0), "high", 7),
        Stroke((210, 0), (300, 0), None, 10),
        Stroke((300, 0), (300, 90), None, 13),
    )


def test_standing_adds_to_the_survey_only_when_the_map_reads_differently():
    fallout = Zone("z", "Fallout", "area", "low", "m", centre=(0, 0), radius=9, starts=20)
    stay = Spend((Group(("a",), 5, "high"),))
    world = played(field(fallout), Wait(5), stay, Wait(30), Wait(30)).world
    assert [(stroke.level, stroke.at) for stroke in world.surveys["m"]] == [(None, 0), ("low", 20)]


def test_the_survey_follows_its_map_the_clock_and_the_ruleset():
    world = played(field(band("high", 100, 200)), walk((150, 0), heeds=False)).world
    changes = SaveMap(FIELD, stretch=2), SetClock(105), Replace({"high": "low"}, {})
    assert played(world, *changes).world.surveys["m"][-1] == Stroke((180, 0), (300, 0), "low", 105)
    assert played(world, DeleteMap("m", "Field")).world.surveys == {}


spots = st.tuples(st.integers(0, 900), st.integers(-90, 90))
bands = st.builds(
    lambda level, left, width: band(level, left, left + width),
    st.sampled_from([level.key for level in GROUND_ZERO.levels]),
    st.integers(-50, 800),
    st.integers(1, 300),
)
journeys = st.tuples(
    st.lists(bands, max_size=4, unique_by=lambda zone: zone.id),
    st.lists(spots.filter(any), min_size=1, max_size=4),
)


@given(journeys)
def test_going_on_at_every_warning_ends_as_if_there_had_been_none(journey):
    zones, path = journey
    start = field(*zones)
    heeding, heedless = (
        play_out(start, GROUND_ZERO, walk(*path, heeds=heeds), highest) for heeds in (True, False)
    )
    assert heeding.campaign == heedless.campaign
    assert heeding.characters["b"] == heedless.characters["b"]
    assert patched(heeding, difference(heeding, start)) == start
    assert patched(start, difference(start, heeding)) == heeding


@given(journeys)
def test_nobody_is_exposed_to_a_level_that_was_neither_read_nor_warned_of(journey):
    zones, path = journey
    start = field(*zones)
    outcome, known = played(start, walk(*path)), GROUND_ZERO.heat(reading(start))
    while True:
        hottest = max(map(GROUND_ZERO.heat, outcome.world.characters["b"].totals), default=0)
        assert hottest <= known
        if not outcome.world.campaign.until:
            break
        known = max([known, *map(GROUND_ZERO.heat, warnings_in(outcome))])
        outcome = played(outcome.world, Continue())


def test_a_long_survey_is_thinned_and_forgets_no_place():
    dice, survey, walked = random.Random(1), (), []
    lone = Stroke((990, 590), (1000, 600), "lethal", 0)
    for time in range(3000):
        ends = [(dice.uniform(0, 500), dice.uniform(0, 600)) for _ in range(2)]
        walked.append(Stroke(*ends, dice.choice([None, "low"]), time) if time else lone)
        survey = extended(survey, walked[-1:])
        assert len(survey) <= MOST_STROKES
    assert survey[0] == lone
    assert survey[-100:] == tuple(walked[-100:])
    kept = shapely.multilinestrings([(s.start, s.end) for s in survey if s.level == "low"])
    ends = shapely.points([stroke.end for stroke in walked if stroke.level == "low"])
    assert shapely.distance(kept, ends).max() < FIELD.grid
