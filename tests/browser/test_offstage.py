"""Those who wait are ghosts on the GM's map, and an NPC who has come on is not in All."""

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP
from tests.offstage.town import add_npc, add_town
from tests.table import Table


def test_a_ghost_is_dragged_and_brought_on_and_all_leaves_her_behind(visit, gm):
    table = Table(gm, "ground-zero")
    table.add("Behzed")
    add_town(table)
    add_npc(table)
    visitor = visit(gm, LAPTOP)
    page = visitor.page
    page.goto(table.url("dashboard"))
    ghost = page.locator(".token.waiting")
    box = ghost.bounding_box()
    ghost.hover()
    page.mouse.down()
    page.mouse.move(box["x"] + 60, box["y"] + 120, steps=4)
    with page.expect_response("**/drag/**"):
        page.mouse.up()
    visitor.settle()
    assert table["Dr. Vale"].spot.at[1] > 150
    ghost.click()
    visitor.tap("Bring on")
    expect(ghost).to_have_count(0)
    visitor.tap("All")
    expect(page.get_by_role("checkbox", name="Behzed")).to_be_checked()
    expect(page.get_by_role("checkbox", name="Dr. Vale")).not_to_be_checked()
    page.get_by_label("More for Dr. Vale").click()
    visitor.tap("Take into the party")
    visitor.tap("All")
    expect(page.get_by_role("checkbox", name="Dr. Vale")).to_be_checked()
