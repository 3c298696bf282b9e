"""The dose mechanic, beyond what its scenarios show: stops, gear, runs and special dice."""

import pytest
from msgspec import structs

from rules.actions.correction import Correct
from rules.actions.gear import UseGear
from rules.actions.health import Hit, Treat
from rules.actions.roster import EditStats, SetPresence
from rules.actions.time import Continue, Group, SetClock, Spend, Wait
from rules.dice.answers import read_answer
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.game import Stops
from rules.engine.play import play
from rules.engine.state import Options, Running
from rules.errors import RuleError
from rules.gear import Gear, Item
from rules.mechanics.registry import mechanic_of
from rules.units.clock import DAY, HOUR, MINUTE
from tests.dose_rules import dose_ruleset
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES, fated

WASTELAND, PATHFINDER = RULES["wasteland-rads"], RULES["pathfinder-1e"]
STEADY = dose_ruleset(
    {"Hot": {"every": MINUTE, "gain": 10}},
    {"Sick": {"at": 205}, "Dead": {"at": 1000, "dead": True}},
    recovery={"amount": 5, "every": "rest"},
)


def always(face):
    return lambda _who, _purpose, sides: min(face, sides)


def someone(rules, gear=(), dose=0, **stats):
    world = world_of(rules, StatBlock("a", **{"con": 14} | stats))
    world.characters["a"].gear, world.characters["a"].dose = list(gear), dose
    return world


def stay(level, rounds, **more):
    return Spend((Group(("a",), rounds, level, **more),))


def stops(world, rules, action, roller, **kinds):
    """Each reason for which time stops, with the dose then."""
    found = []
    while action:
        outcome = play(world, rules, action, Cup({}, roller), Stops(**kinds))
        world, action = outcome.world, Continue() if outcome.world.campaign.until else None
        found += [(e.reason, e.numbers["dose"]) for e in outcome.events if e.kind == "halted"]
    return found


def test_a_long_stay_stops_at_each_stage_and_once_before_a_tick_that_could_kill():
    found = stops(someone(WASTELAND), WASTELAND, stay("hot", DAY), always(2))
    assert found == [
        ("sick", 204),
        ("sick", 402),
        ("sick", 600),
        ("sick", 804),
        ("danger", 984),
        ("death", 1002),
    ]


def test_ticks_that_take_no_dice_stop_in_the_same_places():
    assert stops(someone(STEADY), STEADY, stay("hot", DAY), None) == [
        ("sick", 210),
        ("danger", 990),
        ("death", 1000),
    ]


def test_a_hidden_campaign_stops_only_for_a_stage_even_with_a_dosimeter():
    world = someone(STEADY, [Item("d", Gear("Dosimeter", dosimeter=True))])
    assert stops(world, STEADY, stay("hot", DAY), None, discreet=True) == [
        ("sick", 210),
        ("death", 1000),
    ]


@pytest.mark.parametrize(("discreet", "first"), [(False, "danger"), (True, "death")])
def test_only_an_open_campaign_stops_for_a_danger_that_is_there_from_the_start(discreet, first):
    found = stops(someone(STEADY, dose=995), STEADY, stay("hot", DAY), None, discreet=discreet)
    assert found[0][0] == first


def test_a_save_that_cannot_be_failed_is_no_danger():
    rules = structs.replace(PATHFINDER, naturals=False)
    assert stops(someone(rules, dose=13, save=30), rules, stay("low", HOUR + 1), always(1)) == []


def test_a_month_of_ticks_that_take_no_dice_is_one_event():
    rules = dose_ruleset({"Hot": {"every": 1, "gain": "2"}})
    outcome = play(someone(rules), rules, stay("hot", 30 * DAY), Cup({}, None))
    assert [(e.ticks, e.amount) for e in outcome.events] == [(30 * DAY, 60 * DAY)]


def test_each_night_of_a_long_rest_recovers_from_ticks_that_take_no_dice():
    rules = structs.replace(STEADY, stages=())
    world = play_out(someone(rules), rules, stay("hot", 3 * DAY, rest="night"), None)
    assert world.party[0].dose == 3 * (1440 * 10 - 5)


@pytest.mark.parametrize(("gain", "roller"), [("10", None), ("1d2x10", always(1))])
def test_a_medicine_protects_through_its_last_round_and_no_longer(gain, roller):
    rules = dose_ruleset({"Hot": {"every": 1, "gain": gain}})
    pills = Item("p", Gear("Pills", doses=1, resistance=50, lasts="3 rounds"), until=3)
    assert play_out(someone(rules, [pills]), rules, stay("hot", 5), roller).party[0].dose == 35


def test_the_sheet_and_working_gear_add_up():
    suit, stowed = Item("s", Gear("Suit", reduction=4, resistance=30)), Gear("Cloak", reduction=50)
    world = someone(WASTELAND, [suit, Item("c", stowed, worn=False)], reduction=6, resistance=20)
    assert play_out(world, WASTELAND, Hit(("a",), "111"), None).party[0].dose == 50
    world.characters["a"].gear.append(Item("p", Gear("Plate", resistance=90)))
    assert play_out(world, WASTELAND, Hit(("a",), "111"), None).party[0].dose == 0


def test_gear_gives_a_save_bonus_and_immunity():
    world = someone(PATHFINDER, [Item("s", Gear("Suit", save_bonus=4, immunity=1))], save=2)
    assert not play(world, PATHFINDER, stay("low", 9), Cup({}, None)).events
    assert play_out(world, PATHFINDER, stay("medium", 9), always(11)).party[0].dose == 0
    assert play_out(world, PATHFINDER, stay("medium", 1), always(10)).party[0].dose == 4


def test_the_shielded_take_neither_ticks_nor_doses():
    world = someone(WASTELAND)
    world.campaign.spells = [Running("s", "Ward", "shield", "a", 30, radius=5, covered=("a",))]
    world = play_out(world, WASTELAND, Hit(("a",), "500"), None)
    assert play_out(world, WASTELAND, stay("searing", 32), always(7)).party[0].dose == 14


@pytest.mark.parametrize(
    ("removes", "left"), [("30", 71), ("2d6", 93), ("Half", 50), ("all", 0), ("500", 0)]
)
def test_medicine_removes_a_number_dice_half_or_all(removes, left):
    world = someone(WASTELAND, [Item("m", Gear("Drip", doses=1, removes=removes), 1)], dose=101)
    for action in (UseGear("a", "m", "Drip", "a"), Treat(("a",), removes=removes)):
        assert play_out(world, WASTELAND, action, always(4)).party[0].dose == left


def test_clear_time_stands_still_for_the_absent_and_moves_with_the_clock():
    rules = RULES["starfinder-1e"]
    world = someone(rules)
    away = SetPresence("a", "absent"), Wait(9 * DAY), SetPresence("a", "present")
    for action in (Hit(("a",), "2"), Wait(DAY), *away, SetClock(0), Wait(DAY - 1)):
        world = play_out(world, rules, action, None)
    assert world.party[0].dose == 2
    assert play_out(world, rules, Wait(1), None).party[0].dose == 1


def test_a_dose_that_was_set_by_hand_recovers():
    rules = RULES["starfinder-1e"]
    world = play_out(someone(rules), rules, Correct("a", numbers={"dose": 3}), None)
    assert play_out(world, rules, Wait(4 * DAY), None).party[0].dose == 1


def test_a_lower_limit_brings_a_stage_or_death():
    rules = RULES["passes"]
    world = someone(rules, dose=5, limit=40)

    def kinds(limit):
        edit = EditStats("a", StatBlock("a", con=14, limit=limit))
        return [event.kind for event in play(world, rules, edit, Cup({}, None)).events]

    assert (kinds(20), kinds(7)) == (["edited", "worsened"], ["edited", "death"])


def test_a_share_is_rounded_up_exactly():
    rules = dose_ruleset({"Hot": {"every": 1, "gain": "1"}}, {"Sick": {"share": 0.1}})
    assert [rules.thresholds(StatBlock("", limit=n)) for n in (30, 31)] == [[3], [4]]


def test_a_stage_slows_a_walk():
    speed = mechanic_of(WASTELAND).speed
    walkers = (someone(WASTELAND, dose=dose, speed=25).party[0] for dose in (599, 600))
    assert [speed(WASTELAND, Options(), walker) for walker in walkers] == [25, 12]


def test_a_special_die_is_typed_by_its_side_and_never_as_a_sum():
    rules, record = RULES["fixed"], {}
    (ask,) = play(someone(rules), rules, stay("high", 2), Cup(record, None, "all")).owed
    with pytest.raises(RuleError, match="takes 2 dice"):
        read_answer(ask, "4")
    record[ask.id] = read_answer(ask, "2 3")
    assert play(someone(rules), rules, stay("high", 2), Cup(record, None)).world.party[0].dose == 32


def test_a_run_sums_up_what_it_folds_and_leaves_a_death_in_sight():
    events = play(
        someone(PATHFINDER, save=2), PATHFINDER, stay("low", 200), Cup({}, fated(3))
    ).events
    run, death = (event for event in events if not event.folded and event.kind != "halted")
    results = [event.result for event in events if event.kind == "save"]
    assert (run.saves, run.failed, run.amount) == (len(results), results.count("failure"), 14)
    assert death.kind == "death"


def test_one_tick_is_not_folded():
    events = play(someone(PATHFINDER), PATHFINDER, stay("low", 1), Cup({}, always(2))).events
    assert [(e.kind, e.folded) for e in events] == [
        ("save", False),
        ("gained", False),
        ("worsened", False),
    ]


@pytest.mark.parametrize(
    ("level", "stage", "cause"),
    [
        ({"every": 0}, {}, "An interval runs from 1 round"),
        ({"bad_miss": 5}, {}, "no save to miss"),
        ({"half_on_pass": True}, {}, "no save to pass"),
        ({"dc": 10, "bad_gain": "2"}, {}, "by how much"),
        ({"gain": "3cd"}, {}, "not a number or dice"),
        ({"gain": "-1"}, {}, "below 0"),
        ({}, {"speed": 2}, "Speed"),
        ({}, {"at": 0, "dead": True}, "dead from the start"),
    ],
)
def test_nonsense_is_refused(level, stage, cause):
    with pytest.raises(RuleError, match=cause):
        dose_ruleset({"Hot": {"every": 1, "gain": "1"} | level}, {"Sick": {"at": 1} | stage})


def test_a_long_stay_whose_first_tick_could_kill_stops_before_it():
    world = someone(WASTELAND, dose=998)
    assert stops(world, WASTELAND, stay("faint", DAY), always(4)) == [
        ("danger", 998),
        ("death", 1002),
    ]


def test_danger_in_a_short_stay_does_not_use_up_the_stop_of_a_later_one():
    world = play_out(someone(WASTELAND, dose=860), WASTELAND, stay("core", 2), always(1))
    assert ("danger", 996) in stops(world, WASTELAND, stay("faint", DAY), always(4))


def test_a_save_that_is_changed_leaves_the_other_ticks_their_dice():
    world, record, faces = someone(PATHFINDER), {}, iter([2, 4, 2, 1, 2, 2])
    play(world, PATHFINDER, stay("medium", 3), Cup(record, lambda *_: next(faces)))
    record["a.save.1"].faces = [20]
    assert play(world, PATHFINDER, stay("medium", 3), Cup(record, None)).world.party[0].dose == 3


def test_someone_whom_edited_tables_leave_at_a_fatal_stage_dies_when_time_passes():
    assert play_out(someone(WASTELAND, dose=1000), WASTELAND, Wait(1), None).party[0].dead
