"""A storm, as a GM aims it on the map and watches it come."""

from playwright.sync_api import expect

from tests.browser.test_walls_and_fallout import click_grid, drag
from tests.browser.visitor import LAPTOP


def test_a_storm_is_aimed_sent_slid_through_and_met(visit, ground_zero, middling_dice):
    ground_zero.add_map()
    ground_zero.place((500, 450))
    gm = visit(ground_zero.gm, LAPTOP)
    page = gm.page
    verdict = page.locator(".verdict")
    page.goto(ground_zero.url("map", ground_zero.map))
    gm.open_tab("Storm")
    expect(verdict).to_contain_text("It reaches Behzed and Mira in 2 minutes")
    expect(page.locator(".shape.draft")).to_have_count(2)
    click_grid(gm, 500, 100)
    expect(verdict).to_contain_text("None of the party is in its path.")
    drag(gm, "Drag the wind", -90, 90)
    expect(page.get_by_label("Which way")).to_have_value("180")
    expect(verdict).to_contain_text("It reaches Behzed and Mira")
    assert gm.serious_findings() == []
    gm.tap("Send the storm")
    expect(page.locator("#coming-up")).to_contain_text("clear of Rad storm")

    live = page.locator(".shape.area:not(.idle)")
    expect(live).to_have_count(0)
    page.get_by_label("Show the storm later").press("ArrowRight")
    expect(page.locator(".later output")).to_contain_text("In 1 minute")
    expect(live).to_have_count(1)

    gm.tap("+1 day")
    gm.tap("Go on")
    expect(page.locator("#unfinished")).to_contain_text("have been caught in a storm")
    expect(page.locator(".later output")).to_have_text("Storm now")
    gm.tap("End it here")
    click_grid(gm, 600, 560)
    expect(verdict).to_contain_text("It is on the map now")
    gm.tap("Delete storm")
    expect(page.locator(".shape.area")).to_have_count(0)
