"""The guide, a new campaign's first steps, and tabs that stay where they are."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

SIZES = pytest.mark.parametrize("viewport", [LAPTOP, PHONE], ids=["laptop", "phone"])
# A phone may put the map above the panel, so places are measured from the box that holds each.
PLACES = """parts => parts.map(part => {
  const { left, top, width } = part.getBoundingClientRect();
  const box = part.closest("section").getBoundingClientRect();
  return [part.textContent.trim(), part.ariaKeyShortcuts, left, top - box.top, width];
})"""


def tab_places(page):
    page.locator("#more-tabs summary").click()
    places = page.locator(".tabs a, .tabs summary").evaluate_all(PLACES)
    page.keyboard.press("Escape")
    return places


def view_places(page):
    names = (page.locator("#views").get_by_text(name, exact=True) for name in ("Journal", "Story"))
    start = """part => {
      const range = document.createRange();
      range.selectNodeContents(part);
      return range.getBoundingClientRect().left;
    }"""
    return [name.evaluate(start) for name in names]


@SIZES
@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e"])
def test_no_tab_moves_when_a_map_is_added(visit, gm, ruleset, viewport):
    table = Table(gm, ruleset)
    table.add("Ada")
    visitor = visit(gm, viewport)
    page = visitor.page
    page.goto(table.url("dashboard"))
    page.evaluate("document.fonts.ready")
    tabs = tab_places(page)
    views = view_places(page)

    page.keyboard.press("2")
    page.locator("#panel").get_by_role("link", name="Add a map").click()
    page.locator("#new-map [name=name]").fill("Crater")
    visitor.tap("Create map")
    expect(page.locator("#canvas")).to_be_visible()
    page.evaluate("document.fonts.ready")
    assert tab_places(page)[: len(tabs)] == tabs
    assert view_places(page) == views

    page.goto(table.url("dashboard"))
    visitor.open_tab("Walk")
    page.locator("#panel").get_by_role("link", name="Crater").click()
    expect(page.locator("#canvas")).to_be_visible()


@SIZES
def test_each_first_step_is_one_tap_and_none_moves_the_log(visit, gm, viewport):
    table = Table(gm, "ground-zero")
    visitor = visit(gm, viewport)
    page = visitor.page
    page.goto(table.url("dashboard"))
    assert visitor.obscured("#first-steps a") == []
    assert visitor.serious_findings() == []
    visitor.open_tab("Expose")
    page.get_by_role("link", name="Add the party").click()
    expect(page.locator("#panel [name=name]")).to_be_focused()

    table.add("Ada")
    for step, button in (("Bring in players", "Make link"), ("Add a map", "Create map")):
        page.goto(table.url("dashboard"))
        page.locator("#first-steps").get_by_role("link", name=step).click()
        expect(visitor.control(button)).to_be_visible()

    page.goto(table.url("dashboard"))
    page.evaluate("document.fonts.ready")
    panel = page.locator("#panel").bounding_box()
    page.locator("#first-steps").evaluate("steps => steps.remove()")
    assert page.locator("#panel").bounding_box() == panel


def test_the_gms_question_mark_opens_the_guide_from_this_host_alone(visit, fifth, live_server):
    visitor = visit(fifth.gm, LAPTOP)
    page = visitor.page
    page.goto(fifth.url("dashboard"))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visitor.tap("Guide", "link")
    expect(page.locator("h1")).to_have_text("GM's guide")
    page.wait_for_function("() => document.querySelector('article img').naturalWidth")
    assert visitor.serious_findings() == []
    page.locator("article a[href^='../rulings/#']").first.click()
    expect(page.locator(":target")).to_be_in_viewport()
    assert visitor.obscured(".guide-bar a:visible, :target") == []
    visitor.tap("← Back to the game", "link")
    expect(visitor.clock).to_be_visible()
    assert [url for url in asked if not url.startswith((live_server.url, "data:"))] == []


def test_every_page_of_the_guide_fits_a_players_phone(visit, fifth, player):
    visitor = visit(player, PHONE, color_scheme="dark")
    page = visitor.page
    page.goto(fifth.sheet_url("Steven"))
    visitor.tap("Guide", "link")
    expect(page.locator("h1")).to_have_text("For players")
    assert visitor.serious_findings() == []
    for title in page.locator("#guide-contents a").all_text_contents():
        page.locator("#guide-contents").get_by_role("link", name=title, exact=True).click()
        expect(page.locator("h1")).to_have_text(title)
        page.wait_for_load_state()
        assert visitor.fits(), title
    visitor.tap("All pages", "link")
    expect(page.locator("#guide-contents a").first).to_be_in_viewport()
    visitor.tap("← Back to the game", "link")
    expect(page.locator("h1")).to_have_text("Steven")
