"""The clock's +1 day, and the night's rest in it."""

from itertools import pairwise

import pytest

from campaigns.core.storage import history
from rules.actions.correction import Correct
from rules.actions.registry import load_action
from rules.actions.time import Enter, Group, Spend, Wait
from rules.engine.events import Save
from rules.mechanics.disease.events import Healed
from rules.units.clock import DAY, HOUR, NIGHT
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import Phone, Table, question_in, text_of
from tests.tiers import first_quick


def harm(table, name, **numbers):
    table.do(Correct(table.ids[name], numbers=numbers))


def test_it_heals_under_every_mechanic(ground_zero, fifth, gm):
    wasteland = Table(gm, "wasteland-rads")
    wasteland.add("Ada")
    harm(ground_zero, "Mira", damage=3)
    harm(fifth, "Ada", from_radiation=3)
    harm(wasteland, "Ada", dose=50)
    for table in (ground_zero, fifth, wasteland):
        table.press("+1 day")
        assert "Wait 1 day, with a night’s rest" in text_of(table.press("+1 day"))
        assert table.campaign.clock == 2 * DAY
    assert (ground_zero["Mira"].damage, fifth["Ada"].exhaustion, wasteland["Ada"].dose) == (
        1,
        1,
        40,
    )


def test_a_stay_has_no_rest_and_the_title_says_who_had_one(ground_zero, middling_dice):
    ground_zero.do(Enter(ground_zero.who("Behzed"), "low"))
    asked = ground_zero.press("+1 day")
    assert "Behzed would be in radiation" in question_in(asked)
    assert "a night’s rest for Mira" in text_of(ground_zero.go_on(asked))
    assert (ground_zero["Behzed"].last_rest, ground_zero["Mira"].last_rest) == (None, NIGHT)


def test_a_rest_that_is_under_way_goes_on_as_it_was(ground_zero):
    harm(ground_zero, "Mira", damage=5)
    ground_zero.do(Spend((Group(ground_zero.who("Mira"), 2 * DAY, rest="bed"),), hold=True))
    ground_zero.press("+1 day")
    assert (ground_zero["Mira"].damage, ground_zero["Mira"].rest.kind) == (3, "bed")


def test_it_is_never_a_second_rest_in_24_hours(fifth):
    fifth.press("Rest")
    assert not question_in(fifth.press("+1 day"))
    assert fifth["Ada"].last_rest == NIGHT + DAY
    assert "second rest" in question_in(fifth.press("Rest"))


def test_a_wait_with_no_rest_can_still_be_had_and_an_older_one_stays_so(ground_zero):
    harm(ground_zero, "Mira", damage=3)
    ground_zero.post("pass", who=ground_zero.who(), span=DAY, rest="")
    ground_zero.do(load_action({"do": "wait", "rounds": DAY}))
    assert (ground_zero["Mira"].damage, ground_zero.campaign.clock) == (3, 2 * DAY)


def test_continue_finishes_the_night_and_a_latecomer_shares_it(ground_zero, middling_dice):
    ground_zero.sicken("Mira", "mild", after=2 * HOUR)
    stopped = text_of(ground_zero.press("+1 day"))
    assert "Wait 2 hours (1 day planned, with a night’s rest)" in stopped
    ground_zero.add("Tam")
    assert "Tam will rest too." in ground_zero.dashboard()
    ground_zero.post("continue")
    assert ground_zero.campaign.clock == DAY
    assert {one.last_rest for one in ground_zero.world.party} == {NIGHT}


def test_a_night_that_is_still_ahead_is_not_told_as_under_way(ground_zero, middling_dice):
    ground_zero.press("Rest")
    ground_zero.sicken("Mira", "mild", after=2 * HOUR)
    ground_zero.press("+1 day")
    phone = Phone(ground_zero, "Behzed")
    assert "A night’s rest begins in 14 h" in phone.text()
    asked = question_in(ground_zero.press("Rest"))
    assert asked == "This calls off the coming night’s rest for Behzed and Mira."
    assert "the coming night’s rest is called off" in text_of(ground_zero.post("drop"))
    ground_zero.undo()
    ground_zero.do(Wait(15 * HOUR))
    assert "Taking a night’s rest, 7 h to go" in phone.text()
    assert "rest cut short, with 7 h to go" in text_of(ground_zero.post("drop"))


@pytest.mark.parametrize(
    ("ada", "bo"), first_quick([(4, 10), (8, 24), (20, 3), (24, 33), (13, 14)])
)
def test_one_point_heals_before_each_daily_save_however_time_stops(gm, ada, bo, middling_dice):
    """That is what the odds assume."""
    table = Table(gm, "ground-zero")
    for name, hours in (("Ada", ada), ("Bo", bo)):
        table.add(name, con=60, save=-60)
        harm(table, name, damage=5)
        table.sicken(name, "mild", after=hours * HOUR)
    while table.campaign.clock < 6 * DAY:
        table.post("wait", rounds=DAY)
    for who in table.who():
        events = history.read(history.events_of([who]))[::-1]
        saves = [place for place, event in enumerate(events) if isinstance(event, Save)]
        healed = [
            sum(isinstance(event, Healed) for event in events[start:end])
            for start, end in pairwise(saves)
        ]
        assert len(healed) >= 3
        assert set(healed) == {1}


@pytest.mark.slow
def test_an_archive_keeps_who_rested(ground_zero, outsider):
    ground_zero.press("+1 day")
    scene = scene_of(imported(exported(ground_zero.campaign), outsider))
    action = load_action(scene.last_entry.action)
    assert action == Wait(DAY, tuple(one.id for one in scene.world.party))
