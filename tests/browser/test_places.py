"""Pins on the map, under the GM's pointer and on a player's phone."""

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE


def pin(visitor, name):
    return visitor.page.locator(f'.pin[data-name="{name}"]')


def test_a_place_is_pinned_walked_to_and_read_on_a_phone(visit, hidden_field, gm, player):
    table = hidden_field
    phone = visit(player, PHONE)
    phone.page.goto(f"{table.sheet_url('Behzed')}map/")
    desk = visit(gm, LAPTOP)
    page = desk.page
    page.goto(table.url("dashboard"))
    desk.tap("Edit map")
    page.locator(".pin-icon").click()
    expect(page.locator("#panel h2")).to_have_text("Add a place")
    desk.settle()
    box = page.locator(".squares").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.2, box["y"] + box["height"] * 0.2)
    expect(page.locator(".pin.draft")).to_be_visible()
    page.keyboard.type("Well")
    page.get_by_label("Text to read aloud").fill("A stone well.")
    page.locator("[name=water]").select_option(label="Tainted: Mild")
    desk.tap("Save")
    desk.tap("Done")
    pin(desk, "Well").click()
    expect(page.locator("#panel")).to_contain_text("Not found yet")
    desk.tap("Walk here", "link")
    expect(page.locator(".verdict")).to_contain_text("at Well")
    expect(pin(phone, "Well")).to_have_count(0)
    desk.tap("Walk")
    expect(page.locator(".arrival")).to_contain_text("A stone well.")
    desk.tap("Test the water")
    expect(page.locator(".arrival")).to_contain_text("tested, so players know")
    assert not desk.obscured(".arrival button")
    assert not desk.serious_findings()
    # The party stands on the pin, and Walk is open.
    pin(desk, "Well").click()
    expect(page.locator("#panel")).to_contain_text("Here now: Behzed and Mira.")
    phone.page.reload()
    pin(phone, "Well").click()
    expect(phone.page.locator(".about-place")).to_have_text("WellWater, tested: MildA stone well.")


def test_a_pin_is_dragged_only_under_edit_map(visit, hidden_field, gm):
    table = hidden_field
    key = table.add_place("Well", (700, 400))
    desk = visit(gm, LAPTOP)
    page = desk.page
    page.goto(table.url("dashboard"))
    expect(pin(desk, "Well")).to_be_visible()
    expect(page.locator(".pin-holder.leaflet-marker-draggable")).to_have_count(0)
    desk.tap("Edit map")
    box = pin(desk, "Well").bounding_box()
    page.mouse.move(box["x"] + 12, box["y"] + 12)
    page.mouse.down()
    page.mouse.move(box["x"] + 62, box["y"] + 12, steps=5)
    page.mouse.up()
    expect(desk.notice).to_contain_text("Set up the place Well")
    assert table.world.places[key].at[0] > 750
    pin(desk, "Well").click()
    expect(page.locator("#panel h2")).to_have_text("Edit Well")
    desk.tap("Delete place")
    expect(pin(desk, "Well")).to_have_count(0)
