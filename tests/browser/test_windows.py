"""Windows, as a GM draws and changes them on the map."""

from playwright.sync_api import expect

from campaigns.home.starting import load_example
from tests.browser.visitor import LAPTOP


def test_a_door_becomes_a_window_from_its_menu_and_back(visit, gm):
    visitor = visit(gm, LAPTOP)
    page = visitor.page
    page.goto(load_example(gm, "reactor").get_absolute_url())
    now = page.get_by_role("article", name="Ines").locator(".now")
    visitor.click_map(85 / 150, 0.5)
    visitor.tap("Make it a window")
    expect(now).to_contain_text("in Severely radioactive")
    expect(page.locator("#legend")).to_contain_text("Window")
    visitor.click_map(85 / 150, 0.5)
    expect(page.locator(".door-menu button")).to_have_text(["Make it a door"])
    visitor.tap("Make it a door")
    expect(now).not_to_contain_text("Severely")
