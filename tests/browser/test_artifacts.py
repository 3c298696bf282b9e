"""Artifacts, as a GM handles them on the map."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP

pytestmark = pytest.mark.usefixtures("middling_dice")


def test_an_artifact_that_is_put_down_is_named_clear_of_the_tokens(visit, fifth):
    fifth.add_map()
    fifth.place((300, 300))
    fifth.give("humming-idol-exhaustion", "Steven")
    visitor = visit(fifth.gm, LAPTOP)
    page = visitor.page
    page.goto(fifth.url("dashboard"))
    visitor.open_tab("Gear")
    page.locator("#panel").get_by_role("link", name="Hand over").click()
    visitor.tap("Put it down on the map")
    expect(page.locator("#panel")).to_contain_text("lies on the map")
    name = page.locator(".zone-name span", has_text="Humming idol")
    expect(name).to_be_visible()
    tokens = [token.bounding_box() for token in page.locator(".token").all()]
    assert name.bounding_box()["y"] >= max(box["y"] + box["height"] for box in tokens)
