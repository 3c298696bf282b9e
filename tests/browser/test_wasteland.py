"""A GM with a party and nothing else makes a wasteland, and walks into it."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table


@pytest.fixture
def table(gm, player, middling_dice, monkeypatch):
    seeds = iter(("5", "6"))
    monkeypatch.setattr("campaigns.wasteland.views.fresh_seed", lambda: next(seeds))
    table = Table(gm, "ground-zero")
    for number, name in enumerate(("Behzed", "Mira", "Tam", "Ines", "Juno", "Wren")):
        table.add(name, player=None if number else player, con=12 + number, save=2 + number)
    return table


def open_first_page(visit, table, size):
    desk = visit(table.gm, size)
    desk.page.set_default_timeout(60_000)
    desk.page.goto(table.url("dashboard"))
    return desk


def test_the_party_is_walking_into_a_new_map_in_three_taps(visit, table, player):
    desk = open_first_page(visit, table, LAPTOP)
    desk.tap("Make one")
    desk.page.locator("#dilemma").wait_for()
    assert not desk.obscured("main button")
    assert not desk.serious_findings()
    desk.tap("Start the party here")
    desk.page.locator("table.routes").wait_for()
    start = table["Mira"].spot
    desk.tap("Walk route A")
    expect(desk.page.locator("table.routes")).to_have_count(0, timeout=60_000)
    assert table["Mira"].position(table.world.campaign.clock) != start

    phone = visit(player, PHONE)
    phone.page.goto(f"{table.sheet_url('Behzed')}map/")
    expect(phone.page.locator(".pin").first).to_be_visible()


def test_again_shows_another_and_says_that_it_is_working(visit, table):
    desk = open_first_page(visit, table, PHONE)
    page = desk.page
    desk.tap("Make one")
    first = page.locator(".drawn img").get_attribute("src")
    assert desk.fits()
    page.get_by_label("Show the picture alone").check()
    expect(page.locator(".overlay")).to_be_hidden()

    # An answer with no content leaves the page as it is while it waits.
    page.route("**/wasteland/?*", lambda route: route.fulfill(status=204), times=1)
    desk.tap("Again")
    expect(page.get_by_text("Drawing the land and checking the odds…")).to_be_visible()
    desk.tap("Again")
    page.wait_for_url("**seed=6")
    assert page.locator(".drawn img").get_attribute("src") != first

    page.get_by_label("Seed").fill("5")
    desk.tap("Use this seed")
    page.wait_for_url("**seed=5")
    assert page.locator(".drawn img").get_attribute("src") == first
    desk.tap("Keep for later")
    page.get_by_text("Undo, on the dashboard, takes it back.").wait_for()
