"""Places in the engine: where a walk stops, who arrives, and their water and food."""

import random
from collections import Counter

import pytest
from msgspec import structs

from rules.actions.correction import Correct, Replace
from rules.actions.gear import GiveGear, WearGear
from rules.actions.maps import Put, SaveMap, SaveZones
from rules.actions.places import Arrive, Measure, Partake, RevealPlace, SavePlaces
from rules.actions.time import Continue, Group, Spend
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.events import Arrived, CounterWarned, Measured, Partook, TakenInUnawares
from rules.engine.game import Stops
from rules.engine.patch import difference, patched
from rules.engine.play import play, rehearse
from rules.errors import RuleError
from rules.gear import Gear
from rules.space.maps import Map, March, Spot, Zone
from rules.space.places import Place, Provision
from tests.rules.playing import world_of
from tests.strategies import RULES

GROUND_ZERO = RULES["ground-zero"]
COUNTER = GiveGear(("a",), "k", Gear("Counter", geiger=True))
WATER = Provision("water", "mild", 600)
MECHANICS = ("ground-zero", "d20-modern-5e", "wasteland-rads")


def highest(_who, _purpose, sides):
    return sides


def played(world, *actions, rules=GROUND_ZERO, stops=None):
    for action in actions:
        outcome = play(world, rules, action, Cup({}, highest), stops)
        world = outcome.world
    return outcome


def place(name, x, y=0, reach=10, **details):
    return Place(name, name, "m", (x, y), reach, **details)


def field(*places, zones=(), rules=GROUND_ZERO):
    """Two player characters and an NPC, at the origin."""
    party = StatBlock("a", con=40), StatBlock("b", con=40), StatBlock("n", con=40, gms_own=True)
    steps = SaveMap(Map("m", "Field", 1000, 600, 50)), Put(tuple("abn"), Spot("m", (0, 0)))
    world = world_of(rules, *party)
    return played(world, *steps, SaveZones(tuple(zones)), SavePlaces(places), rules=rules).world


def group(who, *path, speed=30, **march):
    return Group(tuple(who), march=March("m", ((0, 0), *path), speed, **march))


def walk(*path, who="ab", **march):
    return Spend((group(who, *path, **march),))


def arrivals(outcome):
    return [(e.who, e.place, e.at) for e in outcome.events if isinstance(e, Arrived)]


def band(left, right, level="low"):
    corners = (left, -50), (right, -50), (right, 50), (left, 50)
    return Zone(f"band {left}", "Band", "area", level, "m", corners)


@pytest.mark.parametrize(("x", "stop"), [(5, 1), (99, 3), (101, 4), (290, 10)])
def test_a_walk_stops_at_the_end_of_the_first_round_that_touches_a_place(x, stop):
    stopped = played(field(place("Well", x)), walk((600, 0)))
    assert arrivals(stopped) == [("a", "Well", stop), ("b", "Well", stop)]
    assert (stopped.world.campaign.clock, stopped.world.campaign.until) == (stop, 20)
    rest = played(stopped.world, Continue())
    assert (arrivals(rest), rest.world.campaign.clock) == ([], 20)


def test_a_place_that_is_crossed_within_one_round_is_not_missed():
    assert (
        played(field(place("Post", 450, reach=1)), walk((900, 0), speed=300)).world.campaign.clock
        == 2
    )


def test_a_revealed_place_stops_a_walk_and_a_visited_one_does_not():
    world = field(place("Seen", 105, visited=True), place("Told", 405, revealed=True))
    assert {name for _, name, _ in arrivals(played(world, walk((600, 0))))} == {"Told"}


def test_a_walk_that_ends_at_a_visited_place_arrives_there_at_its_end():
    outcome = played(field(place("Home", 300, reach=100, visited=True)), walk((300, 0), who="a"))
    assert arrivals(outcome) == [("a", "Home", 10)]
    assert not outcome.events[-1].is_first_visit


def test_an_npc_finds_nothing():
    outcome = played(field(place("Well", 105)), walk((600, 0), who="n"))
    assert (outcome.world.campaign.clock, outcome.world.places["Well"].visited) == (20, False)


def test_a_split_party_stops_once_for_a_place_and_both_groups_keep_their_walks():
    both = Spend((group("a", (600, 0)), group("b", (600, 0), speed=10)))
    stopped = played(field(place("Well", 105)), both)
    assert arrivals(stopped) == [("a", "Well", 4)]
    assert stopped.world.characters["b"].position(4).at == pytest.approx((40, 0))
    rest = played(stopped.world, Continue())
    assert (arrivals(rest), rest.world.campaign.clock) == ([], 60)


def test_two_groups_can_arrive_at_two_places_in_one_instant():
    both = Spend((group("a", (600, 0)), group("b", (0, 600))))
    stopped = played(field(place("East", 105), place("South", 0, 105)), both)
    assert arrivals(stopped) == [("a", "East", 4), ("b", "South", 4)]


def test_a_counter_can_warn_at_the_instant_of_an_arrival():
    world = played(field(place("Well", 105), zones=[band(125, 200)]), COUNTER).world
    stopped = played(world, walk((600, 0), heeds=True))
    assert [(type(e), e.at) for e in stopped.events if e.who == "a"] == [
        (Arrived, 4),
        (CounterWarned, 4),
    ]
    assert played(stopped.world, Continue()).world.campaign.clock == 20


def test_a_pause_for_dice_on_the_way_comes_before_the_arrival():
    world = field(place("Well", 305), zones=[band(10, 100, "severe")])
    paused = play(world, GROUND_ZERO, walk((600, 0)), Cup({}, highest, "all"))
    assert paused.owed
    assert (arrivals(paused), paused.world.places["Well"].visited) == ([], False)
    assert played(world, walk((600, 0))).world.campaign.clock == 10


def test_roll_the_rest_stops_at_a_place():
    hurried = Stops(None, ("danger", "death"), warnings=False, hurried_at=0)
    assert (
        played(field(place("Well", 105)), walk((600, 0)), stops=hurried).world.campaign.clock == 4
    )


def test_a_walker_who_has_died_does_not_arrive():
    held = Spend((group("ab", (600, 0)),), hold=True)
    outcome = played(field(place("Well", 105)), held, Correct("a", dead=True), Continue())
    assert arrivals(outcome) == [("b", "Well", 4)]


def test_a_walker_who_dies_on_the_way_finds_nothing():
    rules = RULES["wasteland-rads"]
    hot = Zone("z", "Hot", "area", rules.dial[-1], "m", centre=(0, 0), radius=9000)
    world = field(place("Well", 8000), zones=[hot], rules=rules)
    outcome = played(world, walk((8500, 0), speed=1), rules=rules, stops=Stops(alarms=()))
    assert outcome.world.characters["a"].dead
    assert (arrivals(outcome), outcome.world.places["Well"].visited) == ([], False)


def test_undoing_an_arrival_hides_the_place_and_its_shelter_again():
    world = field(place("Well", 105, shelter=True))
    after = played(world, walk((600, 0))).world
    assert after.zones["Well"].revealed == "level"
    assert patched(after, difference(after, world)) == world


def test_a_hidden_place_has_to_be_found_again():
    world = played(field(place("Well", 105, visited=True)), RevealPlace("Well", "", False)).world
    assert played(world, walk((600, 0))).world.campaign.clock == 4


def test_an_edit_neither_finds_a_place_nor_loses_it():
    world = field(place("Found", 105, visited=True), place("Not", 205))
    edits = place("Found", 105), place("Not", 205, visited=True)
    assert played(world, SavePlaces(edits)).world == world


def test_those_who_stand_where_a_place_is_set_up_can_be_told_that_they_have_arrived():
    world = field(place("Camp", 0), place("Far", 500))
    assert arrivals(played(world, Arrive("Camp", ""))) == [("a", "Camp", 0), ("b", "Camp", 0)]
    with pytest.raises(RuleError, match="No player character is at Far"):
        played(world, Arrive("Far", ""))


def test_tainted_water_is_an_intake_and_clean_food_is_not():
    world = field(place("Well", 0, visited=True, provisions=(WATER, Provision("food"))))
    drunk = played(world, Partake(("a",), "Well", "", "water"))
    assert [(type(e), e.felt) for e in drunk.events] == [(Partook, True), (TakenInUnawares, False)]
    assert [(i.level, i.ends) for i in drunk.world.characters["a"].intakes] == [("mild", 600)]
    assert played(world, Partake(("a",), "Well", "", "food")).world == world


def test_a_test_needs_a_counter_that_works():
    world = played(field(place("Well", 0, visited=True, provisions=(WATER,))), COUNTER).world
    test = Measure(("a", "b"), "Well", "", "water")
    outcome = played(world, test)
    assert [(e.who, e.level) for e in outcome.events if isinstance(e, Measured)] == [
        ("a", "mild"),
        ("b", "mild"),
    ]
    assert outcome.world.places["Well"].provision("water").tested
    with pytest.raises(RuleError, match="Geiger counter that works"):
        played(world, WearGear("a", "k", "Counter", False), test)


def test_other_tables_map_a_taint_as_they_do_a_zone():
    world = field(place("Well", 0, provisions=(WATER, Provision("food"))))
    world = played(world, Replace({"mild": "low"}, {})).world
    assert [one.level for one in world.places["Well"].provisions] == ["low", None]


def to_the_end(world, rules, action):
    outcomes = [played(world, action, rules=rules)]
    while outcomes[-1].world.campaign.until is not None:
        outcomes.append(played(outcomes[-1].world, Continue(), rules=rules))
    return outcomes


@pytest.mark.parametrize("key", MECHANICS)
def test_a_preview_is_what_is_logged_however_often_places_stop_the_walk(key):
    rules = RULES[key]
    stops = 0
    for seed in range(25):
        chance = random.Random(seed)

        def point(chance=chance):
            return chance.uniform(0, 1000), chance.uniform(0, 600)

        levels = [chance.choice(rules.dial[:2]) for _ in range(4)]
        zones = [
            Zone(f"z{n}", "Hot", "area", level, "m", centre=point(), radius=chance.uniform(50, 300))
            for n, level in enumerate(levels)
        ]
        places = [
            place(f"P{n}", *point(), chance.uniform(5, 150), shelter=chance.random() < 0.4)
            for n in range(6)
        ]
        world = field(*places, zones=zones, rules=rules)
        action = Spend(
            tuple(
                group(who, point(), point(), point(), speed=chance.choice([3, 7, 30]))
                for who in ("an", "b")
            )
        )
        preview = rehearse(world, rules, action)
        outcomes = to_the_end(world, rules, action)
        stops += len(outcomes) - 1
        logged = {who: Counter() for who in "abn"}
        for stint in (stint for outcome in outcomes for stint in outcome.ledger.stints):
            for who in stint.who:
                logged[who][stint.origin.level] += stint.rounds
        end = outcomes[-1].world
        assert not any(one.dead for one in end.party), seed
        assert logged == {who: preview.exposure(who) for who in "abn"}, seed
        assert end.places == preview.world.places, seed

        def finds(events):
            return {(e.place, e.at) for e in events if isinstance(e, Arrived) and e.is_first_visit}

        assert finds(e for one in outcomes for e in one.events) == finds(preview.events), seed
        # The stops change nothing that comes of the walk.
        known = field(*(structs.replace(p, visited=True) for p in places), zones=zones, rules=rules)
        assert end.characters == to_the_end(known, rules, action)[-1].world.characters, seed
    assert stops > 50
