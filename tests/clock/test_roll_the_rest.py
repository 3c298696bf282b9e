"""Roll the rest never runs past a mortal danger that the GM has not been shown."""

import pytest

from rules.actions.correction import Correct, Course
from rules.actions.time import Group, Spend, Wait
from rules.units.clock import DAY, HOUR
from tests.table import Table

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("middling_dice")]


def hurry(table):
    blanks = {f"die-{ask.id}": "" for ask in table.scene.owed}
    table.post("answer", entry=table.scene.last_entry.pk, roll="rest", **blanks)


def test_it_stops_once_for_a_danger_that_comes_up(gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=24, save=0)
    table.sicken("Behzed", "severe", after=2 * HOUR)
    table.do(Spend((Group(table.who(), 7 * DAY, rest="night"),)))
    table.press("Roll the rest")
    assert not table["Behzed"].dead
    assert "could die of the next failure" in table.shown("#unfinished")[0]
    table.press("Roll the rest")
    assert table["Behzed"].dead


def test_a_danger_that_stopped_nothing_is_shown_beside_the_button(gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=7, save=0)
    table.add("Mira", con=40, save=0)
    table.sicken("Mira", "mild", after=HOUR // 2)
    table.expose("Behzed", "lethal", 12, creep=[1], save=[2], incubation=[4])
    table.do(Spend((Group(table.who(), 7 * DAY, rest="night"),)))
    assert "Behzed could die of the next failure." in table.shown("#unfinished .warning")[0]


def test_it_is_shown_beside_the_button_among_owed_dice_too(gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=7, save=0)
    table.do(Correct(table.ids["Behzed"], course=Course("severe", 2 * HOUR)))
    table.configure(dice="gm")
    table.do(Spend((Group(table.who(), 7 * DAY, rest="night"),)))
    assert table.shown("#owed .warning") == ["Behzed could die of the next failure."]


def test_a_short_action_stops_too_and_keeps_the_dice_that_were_typed(gm):
    table = Table(gm, "pathfinder-1e")
    table.add("Behzed", con=14, save=-5)
    table.configure(dice="gm")
    table.expose("Behzed", "medium", 40)
    hurry(table)
    assert (table["Behzed"].dead, len(table.shown("#unfinished"))) == (False, 1)
    table.post("drop")
    table.expose("Behzed", "medium", 40)
    table.post(
        "answer", entry=table.scene.last_entry.pk, **{f"die-{a.id}": 20 for a in table.scene.owed}
    )
    paused = table.campaign.clock
    hurry(table)
    assert table.campaign.clock >= paused


@pytest.mark.parametrize("is_typed_first", [False, True])
def test_it_stops_for_a_danger_that_comes_of_the_save_that_was_owed(gm, is_typed_first):
    table = Table(gm, "ground-zero")
    for name, con, course in (
        ("Behzed", 18, Course("severe", 2 * HOUR)),
        ("Mira", 40, Course("low", 5 * HOUR)),
    ):
        table.add(name, con=con, save=0)
        table.do(Correct(table.ids[name], course=course))
    table.configure(dice="gm")
    table.do(Spend((Group(table.who(), 7 * DAY),)))
    assert table.shown("#owed .warning") == []
    if is_typed_first:
        table.answer("Behzed", 2)
        assert "could die of the next failure" in table.shown("#owed .news")[0]
    hurry(table)
    assert not table["Behzed"].dead
    assert "could die of the next failure" in table.shown("#unfinished")[0]


def test_it_stops_for_a_danger_that_comes_of_getting_clear_at_the_start(gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=7, save=0)
    table.configure(dice="gm")
    table.do(Spend((Group(table.who(), HOUR, "lethal"),), hold=True))
    table.do(Wait(12))
    table.do(Spend((Group(table.who(), 7 * DAY, rest="night"),)))
    hurry(table)
    assert not table["Behzed"].dead
    assert "could die" in table.shown("#unfinished")[0]
