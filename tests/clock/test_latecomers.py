"""Whoever is revived, brought back or added while time is stopped joins in, or the GM is asked."""

import pytest

from rules.actions.correction import Correct, Course
from rules.actions.roster import SetPresence
from rules.actions.time import Group, SetClock, Spend
from rules.space.maps import March
from rules.units.clock import DAY, HOUR
from tests.table import text_of

pytestmark = pytest.mark.usefixtures("middling_dice")


def hold(table, *groups):
    table.do(Spend(groups, hold=True))


def doom(table, name):
    """The onset of their sickness will kill them."""
    course = Course("severe", HOUR, incubating=True)
    table.do(Correct(table.ids[name], numbers={"damage": table[name].con - 1}, course=course))


def revive(table, name):
    assert table[name].dead
    table.do(Correct(table.ids[name], numbers={"damage": 8, "drain": 0}, dead=False))


def said(table):
    return table.shown(".latecomer")


def test_someone_revived_in_a_stopped_week_rests_for_the_rest_of_it(ground_zero):
    table = ground_zero
    doom(table, "Mira")
    table.post("pass", who=table.who(), time="7 days", rest="night")
    revive(table, "Mira")
    assert said(table) == ["Mira will rest too."]
    table.press("Continue")
    assert (table.campaign.clock, table["Mira"].damage) == (7 * DAY, 1)


def test_those_who_return_or_are_added_join_a_rest(ground_zero):
    table = ground_zero
    table.do(SetPresence(table.ids["Mira"], "absent"))
    hold(table, Group(table.who("Behzed"), 3 * DAY, rest="bed"))
    table.do(SetPresence(table.ids["Mira"], "present"))
    table.add_crowd("Drover", 2)
    assert said(table) == ["Mira and Drover × 2 will rest too."]
    assert all(one.rest == table["Behzed"].rest for one in table.world.party)


def test_someone_revived_where_a_walk_stopped_walks_on(ground_zero):
    table = ground_zero
    table.add_map()
    table.place((0, 0), "Behzed", "Mira")
    doom(table, "Mira")
    table.do(Spend((Group(table.who(), march=March(table.map, ((0, 0), (900, 0)), 1)),)))
    revive(table, "Mira")
    table.add("Cy")
    assert said(table) == ["Cy would only wait. Walk with Behzed", "Mira will walk too."]
    assert not table["Cy"].spot
    table.press("Walk with Behzed")
    table.press("Continue")
    assert {one.spot.at for one in table.world.party} == {(900, 0)}


def test_nobody_is_put_in_radiation_unasked(ground_zero):
    table = ground_zero
    hold(table, Group(table.who(), HOUR, "high"))
    table.add("Cy")
    table.do(SetClock(5 * DAY))
    assert said(table) == ["Cy would only wait. Stay at High with Behzed"]
    table.press("Stay at High with Behzed")
    assert "Behzed, Mira and Cy would be in radiation: 1 h High." in table.dashboard()
    table.undo()
    assert not table["Cy"].stay


def test_the_gm_chooses_between_the_groups_of_a_split_party(ground_zero):
    table = ground_zero
    hold(table, Group(table.who("Behzed"), DAY, rest="bed"), Group(table.who("Mira"), DAY, "mild"))
    table.add("Cy")
    assert said(table) == ["Cy would only wait. Rest with Behzed Stay at Mild with Mira"]
    table.press("Rest with Behzed")
    assert table["Cy"].rest.kind == "bed"
    again = table.post("join-in", who=table.who("Cy"), character=table.ids["Mira"])
    assert "Cy already has something to do." in text_of(again)


def test_those_who_were_left_to_wait_are_not_asked_about(ground_zero):
    table = ground_zero
    hold(table, Group(table.who("Behzed"), DAY, rest="bed"))
    table.do(Correct(table.ids["Mira"], numbers={"damage": 1}))
    table.add("Cy")
    assert said(table) == ["Cy would only wait. Rest with Behzed"]
    table.post("wait", rounds=1)
    assert said(table) == []
