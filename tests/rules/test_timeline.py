import pytest

from rules.actions.roster import SetPresence
from rules.actions.time import Continue, Enter, Group, SetClock, Spend, Wait
from rules.dice.cup import Cup
from rules.engine.character import StatBlock
from rules.engine.events import event_data
from rules.engine.play import play
from rules.engine.timeline import MOST_EVENTS
from rules.errors import RuleError
from rules.mechanics.disease.character import Sickness
from rules.units.clock import DAY, HOUR, YEAR
from tests.rules.playing import play_out, world_of
from tests.strategies import RULES
from tests.table import loaded

ZERO, FIFTH = RULES["ground-zero"], RULES["d20-modern-5e"]


def sick(con=14, **sickness):
    world = world_of(ZERO, StatBlock("a", con=con), StatBlock("b"))
    world.characters["a"].sickness = Sickness("low", **sickness)
    return world


def test_a_long_wait_stops_at_an_onset_and_can_be_continued():
    first = play(sick(due=5 * HOUR), ZERO, Wait(DAY), Cup({}, loaded(damage=[3])))
    assert (first.world.campaign.clock, first.world.campaign.until) == (5 * HOUR, DAY)
    second = play(first.world, ZERO, Continue(), Cup({}, None))
    assert (second.world.campaign.clock, second.world.campaign.until) == (DAY, None)


def test_a_long_wait_stops_once_the_next_failure_could_kill():
    roller = loaded(save=[2, 2], damage=[4, 6])
    outcome = play(sick(10, due=DAY, incubating=False), ZERO, Wait(9 * DAY), Cup({}, roller))
    assert (outcome.world.campaign.clock, outcome.world.characters["a"].con) == (2 * DAY, 4)
    assert event_data(outcome.events[-1]) == {"reason": "danger"}


def test_an_absent_characters_timers_go_on_from_where_they_stood():
    world = sick(due=HOUR)
    for action in (SetPresence("a", "absent"), Wait(9 * DAY), SetPresence("a", "present")):
        world = play_out(world, ZERO, action, None)
    assert world.characters["a"].sickness == Sickness("low", 9 * DAY + HOUR)


def test_setting_the_clock_keeps_what_timers_have_left():
    world = play_out(sick(due=HOUR), ZERO, SetClock(3 * DAY), None)
    assert world.characters["a"].sickness.due == 3 * DAY + HOUR


def test_a_split_partys_groups_end_at_their_own_times():
    split = Spend(
        (Group(("a",), 12, "lightly-irradiated"), Group(("b",), 600, "lightly-irradiated"))
    )
    outcome = play(
        world_of(FIFTH, StatBlock("a"), StatBlock("b")), FIFTH, split, Cup({}, loaded(save=[9, 9]))
    )
    assert [(e.who, e.at) for e in outcome.events if e.kind == "save"] == [("a", 12), ("b", 600)]
    assert outcome.world.campaign.clock == 600


@pytest.mark.parametrize(("rest", "healed"), [("night", 3), ("bed", 6), ("care", 9), (None, 0)])
def test_days_of_rest_heal_each_day(rest, healed):
    world = world_of(ZERO, StatBlock("a", con=18))
    world.characters["a"].damage = 10
    world = play_out(world, ZERO, Spend((Group(("a",), 3 * DAY, rest=rest),)), None)
    assert world.characters["a"].damage == 10 - healed


def test_one_action_stops_before_too_many_events():
    world = world_of(FIFTH, StatBlock("a", save=20), StatBlock("b", save=20))
    world = play_out(world, FIFTH, Enter(("a", "b"), "lightly-irradiated"), None)
    outcome = play(world, FIFTH, Wait(10 * YEAR), Cup({}, lambda *_: 10))
    assert MOST_EVENTS - 100 < len(outcome.events) <= MOST_EVENTS
    assert outcome.world.campaign.until == 10 * YEAR


def test_one_action_covers_at_most_ten_years():
    with pytest.raises(RuleError, match="10 years"):
        play(world_of(ZERO), ZERO, Wait(10 * YEAR + 1), Cup({}, None))
