"""Doors, monsters and detonations, as a GM works them on the map."""

import pytest
from playwright.sync_api import expect

from campaigns.home.starting import load_example
from rules.units.clock import HOUR
from tests.browser.visitor import LAPTOP
from tests.played import scene_of

pytestmark = pytest.mark.usefixtures("middling_dice")


def click_grid(gm, x, y):
    """In feet, on a blank map of 1,000 by 600."""
    box = gm.page.locator(".squares").bounding_box()
    gm.page.mouse.click(box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 600)


def drag(gm, title, east, south):
    box = gm.page.get_by_title(title, exact=True).bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    gm.page.mouse.move(x, y)
    gm.page.mouse.down()
    gm.page.mouse.move(x + east, y + south, steps=5)
    gm.page.mouse.up()


def test_opening_the_reactor_door_begins_the_exposure_and_the_ghoul_attacks_in_two_taps(visit, gm):
    campaign = load_example(gm, "reactor")
    visitor = visit(gm, LAPTOP)
    page = visitor.page
    page.goto(campaign.get_absolute_url())
    ines = page.get_by_role("article", name="Ines")
    expect(ines.locator(".now")).not_to_contain_text("Severely")
    visitor.click_map(85 / 150, 0.5)
    assert visitor.serious_findings() == []
    visitor.tap("Open")
    expect(ines.locator(".now")).to_contain_text("in Severely radioactive")
    visitor.tap("+1 round")
    visitor.click_map(85 / 150, 0.5)
    visitor.tap("Close")
    expect(visitor.notice).to_contain_text("Close Reactor door · Ines")
    assert scene_of(campaign).world.party[0].day.totals == {"severely-radioactive": 1}

    page.locator(".token.waiting").click()
    visitor.tap("Bring on")
    page.get_by_title("Cinder ghoul", exact=True).click()
    page.get_by_role("button", name="Juno AC 15").click()
    expect(visitor.notice).to_contain_text("hits Juno")


def test_a_tap_on_a_door_can_begin_a_walk(visit, gm):
    visitor = visit(gm, LAPTOP)
    visitor.page.goto(load_example(gm, "reactor").get_absolute_url())
    visitor.open_tab("Walk")
    visitor.click_map(85 / 150, 0.5)
    visitor.tap("Go here")
    expect(visitor.page.locator("#panel [data-pick]")).not_to_have_value("")


def test_a_room_is_drawn_with_a_door_and_no_cracks(visit, ground_zero):
    ground_zero.add_map()
    gm = visit(ground_zero.gm, LAPTOP)
    gm.page.goto(ground_zero.url("map", ground_zero.map))
    gm.tap("Edit map")
    gm.tap("Walls")
    expect(gm.page.get_by_label("Points")).to_be_visible()
    for corner in ((203, 198), (598, 204), (602, 397), (197, 403), (205, 203)):
        click_grid(gm, *corner)
    gm.tap("Save")
    gm.tap("Draw a door", "radio")
    click_grid(gm, 603, 252)
    click_grid(gm, 597, 348)
    expect(gm.page.locator(".preview")).to_contain_text("Draw Door 1.")
    assert gm.serious_findings() == []
    gm.tap("Save")
    world = ground_zero.world
    assert world.doors[ground_zero.map][0].ends == ((600, 250), (600, 350))
    assert {end for wall in world.walls[ground_zero.map] for end in wall} == {
        (200, 200), (600, 200), (600, 250), (600, 350), (600, 400), (200, 400),
    }  # fmt: skip


def test_detonate_wait_and_walk_out(visit, ground_zero):
    ground_zero.add_map()
    ground_zero.place((500, 520))
    gm = visit(ground_zero.gm, LAPTOP)
    page = gm.page
    page.goto(ground_zero.url("map", ground_zero.map))
    gm.tap("Detonate…")
    gm.tap("Reactor fire", "radio")
    page.get_by_label("Level at the centre").select_option(label="Moderate")
    click_grid(gm, 500, 100)
    drag(gm, "Drag the wind", -90, 90)
    expect(page.get_by_label("Wind’s heading")).to_have_value("180")
    expect(page.locator(".verdict")).to_contain_text("It reaches Behzed and Mira in")
    assert gm.serious_findings() == []
    gm.tap("Detonate")
    expect(page.locator("#coming-up")).to_contain_text("reached by Reactor fire plume")

    slider, live = (
        page.get_by_label("Show the fallout later"),
        page.locator(".shape.area:not(.idle)"),
    )
    expect(live).to_have_count(5)
    slider.press("End")
    expect(page.locator(".later output")).to_contain_text("In 2 days 1 h")
    expect(live).to_have_count(3)

    gm.tap("+1 day")
    gm.tap("Go on")
    expect(page.locator("#unfinished")).to_contain_text("have been reached by fallout")
    expect(page.locator(".later output")).to_have_text("Fallout now")
    gm.tap("End it here")
    gm.open_tab("Routes")
    click_grid(gm, 950, 520)
    gm.tap("Walk route A")
    assert ground_zero.campaign.clock < HOUR
    assert ground_zero["Mira"].day.totals["low"] > 0
    assert ground_zero.scene.around.levels(ground_zero["Mira"]) == set()

    gm.open_tab("Zones")
    page.get_by_role("link", name="Reactor fire plume").click()
    expect(page.locator("#panel")).to_contain_text("To move or reshape it, tap Edit map.")
    expect(page.get_by_title("Drag to move")).to_have_count(0)
    gm.tap("Edit map")
    drag(gm, "Drag to move", -100, 0)
    gm.tap("Save")
    ((origin, tip),) = (zone.corners for zone in ground_zero.world.zones.values() if zone.corners)
    assert origin[0] == pytest.approx(tip[0], abs=1)
    assert origin[0] < 350
