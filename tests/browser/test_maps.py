import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.pictures import png


@pytest.fixture
def on_the_map(visit, ground_zero):
    """With the party in the middle of a blank grid, 1,000 ft across."""
    ground_zero.add_map()
    ground_zero.place((500, 300))
    gm = visit(ground_zero.gm)
    gm.page.goto(ground_zero.url("map", ground_zero.map))
    return gm


def click_beside(gm, title, pixels):
    box = gm.page.get_by_title(title, exact=True).bounding_box()
    gm.page.mouse.move(box["x"] + box["width"] / 2 + pixels, box["y"] + box["height"] / 2)
    gm.page.mouse.down()
    gm.page.mouse.up()


def test_upload_draw_walk_and_undo(visit, gm, ground_zero):
    ground_zero.configure(dice="gm")
    visitor = visit(gm)
    page = visitor.page
    page.goto(ground_zero.url("maps"))
    page.get_by_label("Name").fill("The lab")
    page.get_by_label("Picture").set_input_files(
        {"name": "lab.png", "mimeType": "image/png", "buffer": png(1200, 400)}
    )
    page.get_by_label("Squares or hexes across").fill("120")
    page.get_by_role("button", name="Create map").click()

    expect(page.locator(".squares")).to_have_count(0)
    visitor.tap("Grid")
    expect(page.locator(".squares")).to_have_count(1)
    visitor.click_map(0.1, 0.5)
    visitor.tap("Place")
    visitor.tap("Edit map")
    visitor.tap("Rectangle")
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
    expect(page.locator(".preview")).to_contain_text("12 rounds (as 10 minutes) at Moderate")
    assert visitor.serious_findings() == []
    visitor.tap("Walk")
    expect(page.locator("#owed")).to_contain_text("Behzed Fortitude DC 15 Low")
    visitor.tap("Roll all")
    assert ground_zero["Mira"].creep == 1
    visitor.tap("Undo")
    assert (ground_zero.campaign.clock, ground_zero["Mira"].creep) == (0, 0)
    assert round(ground_zero["Mira"].spot.at[0], -1) == 60


# A phone's map follows the party, so a token's place is judged against the ground.
TOKEN_IS_MID_MAP = """[".token", ".squares"]
  .map(part => document.querySelector(part).getBoundingClientRect())
  .map(({ left, right }) => (left + right) / 2)
  .reduce((token, ground) => Math.abs(token - ground) < 50)"""


def test_a_dragged_token_moves_on_a_players_phone(visit, gm, player, ground_zero):
    ground_zero.add_map()
    ground_zero.share_map()
    ground_zero.post("place", who=ground_zero.who("Mira"), at="100,100")
    screen, phone = visit(gm), visit(player, PHONE, has_touch=True)
    phone.page.goto(reverse("sheet-map", args=ground_zero.who("Behzed")))
    screen.page.goto(ground_zero.url("map", ground_zero.map))
    assert not phone.page.evaluate(TOKEN_IS_MID_MAP)
    grid = screen.page.locator(".squares")
    screen.page.get_by_title("Mira", exact=True).drag_to(grid, steps=5, force=True)
    phone.page.wait_for_function(f"() => {TOKEN_IS_MID_MAP}")
    assert [round(n, -2) for n in ground_zero["Mira"].spot.at] == [500, 300]
    assert (phone.fits(), phone.serious_findings()) == (True, [])


def test_a_crater_takes_two_clicks_even_over_a_token(on_the_map, ground_zero):
    gm = on_the_map
    gm.tap("Edit map")
    gm.tap("Crater")
    click_beside(gm, "The whole group", 0)
    click_beside(gm, "The whole group", 60)
    expect(gm.page.get_by_label("Name")).to_be_focused()
    assert gm.serious_findings() == []
    gm.tap("Save")
    (crater,) = ground_zero.world.zones.values()
    assert [round(n, -1) for n in crater.centre] == [500, 300]
    expect(gm.page.locator("#legend li")).to_have_count(4)
    expect(gm.page.locator(".zone-name").first).to_contain_text("Crater")


def test_a_typed_radius_outlasts_the_drawing(on_the_map, ground_zero):
    gm = on_the_map
    gm.open_tab("Zones")
    gm.tap("Add a zone", "link")
    gm.page.get_by_label("Name").fill("Spill")
    gm.tap("High", "radio")
    gm.page.get_by_label("Radius").fill("45 ft")
    gm.tap("Circle")
    click_beside(gm, "The whole group", 70)
    click_beside(gm, "The whole group", 150)
    gm.tap("Save")
    assert [(zone.name, zone.radius) for zone in ground_zero.world.zones.values()] == [
        ("Spill", 45)
    ]
