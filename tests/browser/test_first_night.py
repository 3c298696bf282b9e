"""From a fresh install through both sources' worked examples, on a real server."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import DESKTOP, PHONE, Visitor
from tests.server import serving
from tests.table import PASSWORD


def type_die(gm, name, face):
    gm.page.get_by_label(f"{name}: d20").fill(face)
    gm.page.keyboard.press("Enter")
    gm.settle()


def behzed_searches_the_lab(gm):
    page = gm.page
    gm.start_campaign("Ground Zero", "Behzed", "14", "+2", saves="gm")
    gm.tap("Moderate", "radio")
    page.get_by_role("textbox", name="Time").fill("12 rounds")
    expect(page.locator(".preview")).to_contain_text("(as 10 minutes) at Moderate → Low → DC 15")
    gm.tap("Log")
    assert gm.serious_findings() == []
    type_die(gm, "Behzed", "13")
    expect(page.locator("#journal")).to_contain_text("Passed: 15 against DC 15 · Creep +1")
    gm.tap("Moderate", "radio")
    gm.tap("1 minute", "radio")
    gm.tap("Log")
    expect(page.locator("#journal")).to_contain_text("no worse than earlier today")
    expect(page.locator("#party")).to_contain_text("Creep 1")


def steven_helps_his_colleagues_out(gm):
    gm.start_campaign("d20 Modern for 5e", "Steven", "12", "1", saves="gm")
    gm.tap("Moderately irradiated", "radio")
    gm.tap("until they leave", "radio")
    gm.tap("Log")
    for _ in range(12):
        gm.tap("+1 round")
    gm.tap("Leave")
    type_die(gm, "Steven", "1")
    expect(gm.page.locator("#journal")).to_contain_text(
        "Critical failure: 2 against DC 10 → 2 levels"
    )


def test_a_first_night(browser, tmp_path):
    with serving(tmp_path) as server:
        gm = Visitor(browser.new_context(base_url=server.url, viewport=DESKTOP), server.url, None)
        page = gm.page
        page.goto(re.search(r"http\S+/welcome/\S+", server.said)[0])
        page.get_by_label("Username").fill("gm")
        for box in page.locator("[type=password]").all():
            box.fill(PASSWORD)
        gm.tap("Create account")
        assert gm.serious_findings() == []
        behzed_searches_the_lab(gm)
        page.emulate_media(color_scheme="dark")
        steven_helps_his_colleagues_out(gm)
        assert gm.serious_findings() == []

        page.get_by_label("More for Steven").click()
        gm.tap("View as player", "link")
        page.set_viewport_size(PHONE)
        expect(page.locator(".vitals")).to_contain_text("Exhaustion 2/6")
        assert (gm.fits(), gm.serious_findings(), gm.errors) == (True, [], [])
        page.context.close()
