"""The saves that the table owes for more than 8 hours on foot."""

import pytest

from campaigns.core.storage import history
from campaigns.maps.travel.forms import walk_link
from rules.actions.maps import SaveMap
from rules.actions.time import Group, SetClock, Spend, Wait
from rules.engine.events import Marched
from rules.space.maps import Map, March
from rules.units.clock import DAY, HOUR
from tests.table import Phone, question_in, text_of

MILE = 5280
TWO = "2 Constitution saves (DC 11 and 12), with a level of exhaustion for each failure"


def on_the_road(table):
    table.add_map()
    table.do(SaveMap(Map(table.map, "Plain", 900 * MILE, 10 * MILE, MILE, shared=True)))
    table.place((0, 0))
    return table


@pytest.fixture
def table(fifth):
    return on_the_road(fifth)


def order(table, miles, **more):
    """At a normal pace, which is 3 miles an hour, to that far from the map's edge."""
    return {"who": table.who(), "path": f"{miles * MILE},0", "pace": 3} | more


def owed(table, name="Ada"):
    events = history.read(history.events_of([table.ids[name]], kind=Marched.kind))
    return [event.days for event in reversed(events)]


def test_the_verdict_and_the_journal_name_the_saves(table):
    walk = order(table, 30, hours=12)
    assert f"For a forced march, Steven and Ada would each owe {TWO}." in table.preview(
        "walk", **walk
    )
    result = text_of(table.post("walk", **walk))
    assert "Steven and Ada: a forced march calls for 2 Constitution saves (DC 11 and 12)" in result
    assert f"Steven and Ada a forced march calls for {TWO}" in table.dashboard()
    assert TWO in Phone(table, "Steven").text("history/")
    assert table["Ada"].exhaustion == 0


@pytest.mark.parametrize(
    ("miles", "hours", "days"),
    [
        (24, 12, None),
        (26.9, 12, None),
        (27, 12, [[11]]),
        (100, 8, None),
        (87, 10, [[11, 12], [11, 12], [11]]),
        (102, 24, [list(range(11, 27)), [11, 12]]),
    ],
)
def test_only_whole_hours_past_8_count(table, miles, hours, days):
    table.post("walk", **order(table, miles, hours=hours))
    assert owed(table) == ([days] if days else [])


def test_days_that_are_alike_are_told_once(table):
    told = table.preview("walk", **order(table, 99 + 27, hours=11))
    assert "10 Constitution saves (DC 11 to 13 on each of 3 days, then DC 11)" in told


def test_riders_and_the_carried_owe_none(table):
    table.post("walk", **order(table, 30, hours=12, speed="3 mph"))
    table.post("walk", **order(table, 60, hours=12, carried=table.who("Steven")))
    assert (owed(table, "Steven"), owed(table)) == ([], [[[11, 12]]])


def test_walks_add_up_until_a_break_as_long_as_a_night(table):
    table.post("walk", **order(table, 18))
    table.do(Wait(HOUR))
    table.do(SetClock(5 * DAY))
    assert TWO in table.preview("walk", **order(table, 30))
    table.post("walk", **order(table, 30))
    table.press("Rest")
    table.post("walk", **order(table, 54))
    assert owed(table) == [[[11, 12]]]


def test_each_entry_names_only_the_hours_that_it_walked(table):
    table.post("walk", **order(table, 36, hours=12, hold="on"))
    table.do(Wait(9 * HOUR + 5))
    table.do(Wait(HOUR))
    table.post("drop")
    assert owed(table) == [[[11]], [[12]]]


def test_time_in_a_shelter_is_not_travel(table):
    path = ((0, 0), (6 * MILE, 0), (27 * MILE, 0))
    march = March(
        table.map, path, 0, 8, pace="normal", on_foot=True, wait=5 * HOUR, legs_to_shelter=1
    )
    table.do(Spend((Group(table.who(), march=march),)))
    assert owed(table) == [[[11]]]


def test_a_route_names_them_and_is_not_walked_until_they_are_shown(table):
    walk = order(table, 30, hours=12)
    assert f"Route A: For a forced march, Steven and Ada would each owe {TWO}." in table.odds(
        "routes", **walk
    )
    assert TWO in question_in(table.tap("routes", **walk, route=f"0,0 {30 * MILE},0"))


def test_routes_that_owe_the_same_share_a_warning(table):
    table.add_zone("Pit", "heavily-irradiated", centre=(15 * MILE, 0), radius=MILE)
    assert table.odds("routes", **order(table, 30, hours=12)).count("forced march") == 1


def test_a_players_route_names_them_to_both(table):
    table.post("walk", **order(table, 24))
    phone, path = Phone(table, "Steven"), f"{31 * MILE},0"
    assert f"Steven would owe {TWO}" in phone.estimate(path)
    phone.propose(path)
    assert f"Steven and Ada would each owe {TWO}" in table.dashboard()


def test_planning_again_keeps_them_on_foot(table):
    table.post("walk", **order(table, 30, hours=12, hold="on", carried=table.who("Ada")))
    fields = walk_link(table.scene, table.world.party, table["Steven"].walk).fields
    assert (fields["pace"], fields["carried"]) == ("3", [table.ids["Ada"]])
    assert "speed" not in fields


def test_another_mechanic_has_no_forced_march(ground_zero):
    table = on_the_road(ground_zero)
    walk = order(table, 30, hours=12)
    assert "orced march" not in table.preview("walk", **walk) + text_of(table.post("walk", **walk))
    assert table.campaign.clock == 10 * HOUR


def test_the_tireless_owe_none(table):
    table.add("Golem", tireless=True)
    table.place((0, 0))
    table.post("walk", **order(table, 30, hours=12))
    assert (owed(table, "Golem"), owed(table)) == ([], [[[11, 12]]])
