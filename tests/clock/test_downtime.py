"""A long wait: what stops it, “Roll the rest”, and the summary at its end."""

import pytest

from rules.actions.correction import Correct
from rules.actions.time import Group, Spend
from rules.units.clock import DAY, HOUR
from tests.site.screen import Screen
from tests.table import Table, soup_of

pytestmark = [pytest.mark.database, pytest.mark.usefixtures("middling_dice")]
WEEK = 7 * DAY


@pytest.fixture
def ward(gm, player):
    """Each loses 4 Con a day and heals 1, so Frail dies on Day 4 and Tough lasts the week."""
    table = Table(gm, "ground-zero")
    table.add("Frail", con=12, save=0, player=player)
    table.add("Tough", con=40, save=0)
    table.sicken("Frail", "high", after=2 * HOUR)
    table.sicken("Tough", "high", after=3 * HOUR)
    return table


def rest_a_week(table):
    table.post("pass", who=table.who(), span=WEEK, rest="night")


def stops_in(table, going_on="continue"):
    """The first line of the banner at each stop."""
    stops = []
    while banner := table.shown("#unfinished .news p"):
        stops.append(banner[0])
        assert table.post(going_on).status_code == 200
    return stops


def test_time_stops_once_for_a_sickness_once_for_its_danger_and_for_a_death(ward):
    rest_a_week(ward)
    frail, tough, danger, death = stops_in(ward)
    assert frail.startswith("Frail has the shedding. Hair comes away on the blanket.")
    assert tough.startswith("Tough has the shedding.")
    assert danger.startswith("Frail has the shedding and could die of the next failure.")
    assert death == "Frail has died."
    assert ward.campaign.clock == WEEK


def test_danger_is_news_again_in_a_later_sickness(ward):
    ward.do(Correct(ward.ids["Frail"], numbers={"damage": 4}))
    for _ in range(2):
        ward.sicken("Frail", "high", after=2 * HOUR)
        ward.post("pass", who=ward.who(), time="150 minutes", rest="")
        assert "could die of the next failure" in ward.shown("#unfinished .news p")[0]
        ward.post("drop")
        ward.post("treat", who=ward.who(), cure="on", points=4)


def test_a_death_stops_even_a_short_wait(ward):
    ward.do(Correct(ward.ids["Frail"], numbers={"damage": 11}))
    ward.sicken("Frail", "high", after=5)
    ward.post("wait", rounds=10)
    assert (ward.campaign.clock, stops_in(ward)) == (5, ["Frail has died."])


@pytest.mark.parametrize("tool", ["wait", "pass"])
@pytest.mark.parametrize(("rounds", "is_long"), [(HOUR, False), (HOUR + 1, True)])
def test_only_over_an_hour_is_long_enough_to_stop_and_sum_up(ward, tool, rounds, is_long):
    ward.sicken("Tough", "high", after=5)
    ward.post(tool, rounds=rounds, who=ward.who(), time=f"{rounds} rounds", rest="")
    assert ward.campaign.clock == (5 if is_long else rounds)
    stops_in(ward)
    assert (ward.campaign.clock, bool(ward.shown("#summary"))) == (rounds, is_long)


def test_roll_the_rest_stops_only_for_a_new_danger_and_a_death(ward):
    rest_a_week(ward)
    _, danger, death = stops_in(ward, "roll-the-rest")
    assert ("could die of the next failure" in danger, death) == (True, "Frail has died.")
    assert ward.campaign.clock == WEEK


def test_the_gms_own_never_stop_the_clock_or_ask_for_dice(ward):
    for name in ward.ids:
        con = ward[name].stats.con
        ward.post("edit", character=ward.ids[name], name=name, con=con, save=0, gms_own="on")
    ward.configure(dice="gm", type_all=True)
    rest_a_week(ward)
    assert (ward.campaign.clock, ward["Frail"].dead, ward.scene.owed) == (WEEK, True, [])
    assert "Frail has died." in ward.shown("#news p")


@pytest.mark.parametrize("dice", ["gm", "players"])
def test_roll_the_rest_takes_over_typed_dice_and_keeps_those_given(ward, dice):
    ward.configure(dice=dice)
    rest_a_week(ward)
    while not ward.scene.owed:
        ward.post("continue")
    ask = ward.scene.owed[0]
    entry = ward.scene.last_entry.pk
    ward.post("answer", entry=entry, roll="rest", **{f"die-{ask.id}": 7})
    assert ward.scene.last_entry.rolls[ask.id]["faces"] == [7]
    assert stops_in(ward, "roll-the-rest")[-1] == "Frail has died."
    assert (ward.campaign.clock, ward.scene.owed) == (WEEK, [])
    ward.post("wait", rounds=DAY)
    assert ward.scene.owed


def test_a_player_cannot_roll_the_rest(ward, player, sign_in):
    ward.configure(dice="players")
    rest_a_week(ward)
    while not ward.scene.owed:
        ward.post("continue")
    phone = Screen(sign_in(player), ward.sheet_url("Frail"))
    phone.submit(phone.page.select_one("#owed"), roll="rest")
    assert DAY < ward.campaign.clock < 2 * DAY


def test_undo_and_redo_bring_back_a_stop_and_its_end(ward):
    rest_a_week(ward)
    stopped = ward.world, ward.shown("#unfinished")
    ward.post("roll-the-rest")
    rolled = ward.world, ward.shown("#unfinished")
    ward.undo()
    assert (ward.world, ward.shown("#unfinished")) == stopped
    ward.post("redo", entry=ward.scene.undone_entry.pk)
    assert (ward.world, ward.shown("#unfinished")) == rolled


def test_a_hidden_campaign_does_not_stop_for_what_nobody_feels(ground_zero):
    ground_zero.configure(hidden=True)
    ground_zero.do(Correct(ground_zero.ids["Behzed"], numbers={"damage": 12}))
    groups = Group(ground_zero.who("Behzed"), 12, "high"), Group(ground_zero.who("Mira"), 3 * HOUR)
    ground_zero.do(Spend(groups))
    assert ground_zero["Behzed"].sickness.incubating
    assert ground_zero.campaign.clock == 3 * HOUR


def test_the_stretch_ends_with_a_summary_of_each(ward):
    ward.add_crowd("Drover", 3, con=40, save=0)
    ward.sicken("Drover 2", "high", after=HOUR)
    rest_a_week(ward)
    assert not ward.shown("#summary")
    stops_in(ward)
    assert ward.shown(".outcome h2") == ["After 7 days"]
    frail, tough, drovers = ward.shown("#summary li")
    assert frail.startswith("Frail Con 12 → 0 · Dead · Fell sick on Day 1, died on Day 4")
    assert tough.startswith(f"Tough Con 40 → {ward['Tough'].con} · The shedding")
    assert drovers == "Drover × 3 1 sick · 1 fell sick, 6 of 6 saves failed."


def test_the_row_gives_the_folk_name_what_is_next_and_the_symptoms(ward):
    rest_a_week(ward)
    row = soup_of(ward.client.get(ward.url("dashboard"))).select_one(f"#row-{ward.ids['Frail']}")
    assert row.select_one(".now").text == "The shedding save in 1 day"
    assert "Hair comes away on the blanket." in row.select_one(".symptoms").text
