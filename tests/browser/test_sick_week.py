"""A week in bed for four, in Ground Zero."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from rules.actions.time import Group, Spend
from rules.units.clock import DAY, HOUR
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

NAMES = ("Behzed", "Mira", "Tam", "Ilse")


def ward(gm, cons):
    """Each fails every save, and loses 3 Con a day on balance."""
    table = Table(gm, "ground-zero")
    for hours, (name, con) in enumerate(zip(NAMES, cons, strict=True), start=2):
        table.add(name, con=con, save=0)
        table.sicken(name, "high", after=hours * HOUR)
    return table


def pass_a_week(visit, table, viewport=LAPTOP):
    """Three taps."""
    gm = visit(table.gm, viewport)
    gm.page.goto(table.url("dashboard"))
    gm.tap("Time", "link")
    gm.tap("1 week", "radio")
    gm.tap("Pass time")
    return gm


def test_it_stops_at_most_twice_for_each_and_once_for_a_death(visit, gm, middling_dice):
    table = ward(gm, cons=(12, 15, 25, 40))
    screen = pass_a_week(visit, table)
    stops, deaths = Counter(), []
    while screen.page.locator("#unfinished").count():
        news = screen.page.locator("#unfinished .news p").first.inner_text()
        if news.endswith("has died."):
            deaths.append(news.split()[0])
        else:
            stops[news.split()[0]] += 1
        screen.tap("Continue")
    assert (stops, deaths) == ({"Behzed": 2, "Mira": 2, "Tam": 2, "Ilse": 1}, ["Behzed", "Mira"])
    assert table.campaign.clock == 7 * DAY
    expect(screen.page.locator("#summary li")).to_contain_text(NAMES)
    assert screen.serious_findings() == []


@pytest.mark.parametrize("dice", ["app", "gm"])
def test_with_roll_the_rest_it_takes_four_taps(visit, gm, middling_dice, dice):
    table = ward(gm, cons=(40,) * 4)
    table.configure(dice=dice)
    screen = pass_a_week(visit, table)
    screen.tap("Roll the rest")
    assert (table.campaign.clock, table.scene.owed) == (7 * DAY, [])
    assert screen.obscured("#summary li") == []


def test_the_stop_is_in_view_wherever_a_phone_is_scrolled(visit, gm, middling_dice):
    screen = pass_a_week(visit, ward(gm, cons=(40,) * 4), PHONE)
    for top in (0, 10_000):
        screen.page.evaluate("top => scrollTo(0, top)", top)
        assert screen.obscured("#unfinished .news, #unfinished button") == []
    assert (screen.fits(), screen.serious_findings()) == (True, [])
    screen.tap("Roll the rest")
    assert screen.obscured("#summary li") == []


def test_the_warning_that_continue_accepts_is_never_cut_off(visit, gm, middling_dice):
    table = ward(gm, cons=(12,) * 4)
    table.do(Spend((Group(table.who(), 3 * DAY, "low"),)))
    screen = visit(gm, PHONE)
    screen.page.goto(table.url("dashboard"))
    assert screen.obscured("#unfinished p:has(.warning), #continue") == []


def test_each_new_summary_arrives_open(visit, gm, middling_dice):
    screen = pass_a_week(visit, ward(gm, cons=(40,) * 4))
    for name in ("Roll the rest", "+1 day"):
        screen.tap(name)
        expect(screen.page.locator("#summary")).to_be_visible()
