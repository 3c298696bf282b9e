from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.pictures import png


def test_upload_draw_walk_and_undo(visit, gm, ground_zero):
    ground_zero.configure(dice="gm")
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("maps"))
    page.get_by_label("Name").fill("The lab")
    page.get_by_label("Picture").set_input_files(
        {"name": "lab.png", "mimeType": "image/png", "buffer": png(1200, 400)}
    )
    page.get_by_label("Squares across").fill("120")
    page.get_by_role("button", name="Create map").click()

    visitor.click_map(0.1, 0.5)
    visitor.tap("Place")
    page.get_by_label("Draw Rectangle").click()
    visitor.click_map(0.22, 0.1)
    visitor.click_map(0.78, 0.9)
    page.get_by_label("Name").fill("Reactor hall")
    visitor.tap("Moderate", "radio")
    visitor.tap("Save")
    expect(page.locator("#panel .zones")).to_contain_text("Reactor hall")
    for switch in ("off", "on", "off", "on"):
        visitor.tap(f"Turn {switch} Reactor hall")

    visitor.tap("Walk", "link")
    visitor.click_map(0.95, 0.5)
    expect(page.locator(".preview")).to_contain_text("12 rounds → 10 minutes at Moderate")
    assert visitor.serious_findings() == []
    visitor.tap("Walk")
    expect(page.locator("#owed")).to_contain_text("Behzed Fortitude DC 15 Low")
    visitor.tap("Roll all")
    assert ground_zero["Mira"].creep == 1
    visitor.tap("Undo")
    assert (ground_zero.campaign.clock, ground_zero["Mira"].creep) == (0, 0)
    assert round(ground_zero["Mira"].place.at[0], -1) == 60


def test_a_dragged_token_moves_on_a_players_phone(visit, gm, player, ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.post("place", who=ground_zero.who("Mira"), at="100,100")
    screen, phone = visit(gm), visit(player, PHONE, has_touch=True)
    phone.page.goto(reverse("sheet-map", args=ground_zero.who("Behzed")))
    screen.page.goto(ground_zero.url("map", ground_zero.map))
    before = phone.page.get_by_title("Mira").get_attribute("style")
    screen.page.get_by_title("Mira", exact=True).drag_to(screen.page.locator("#canvas"), steps=5)
    expect(phone.page.get_by_title("Mira")).not_to_have_attribute("style", before)
    assert [round(n, -2) for n in ground_zero["Mira"].place.at] == [500, 300]
    assert (phone.fits(), phone.serious_findings()) == (True, [])
