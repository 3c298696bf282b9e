"""The map's two sizes, its two modes, and a party that stands together on it."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

SIDEWAYS = {"width": 844, "height": 390}
HEROES = ("Steven", "Dr Okafor", "Brick", "Sister Wilhelmina", "Jax", "Nadia")
# The map is fitted to its box in the frame after that changes.
NEXT_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
IN_CANVAS = """async feet => {
  const { view, toLatLng } = await import("/static/js/map.js");
  const { x, y } = view.map.latLngToContainerPoint(toLatLng(feet));
  return [x, y];
}"""


@pytest.fixture
def camp(gm, player, middling_dice):
    """Six stand at the middle of a small shelter, and a pit lies to the east."""
    table = Table(gm, "ground-zero")
    for name in HEROES:
        table.add(name, con=30, save=1, player=player if name == "Jax" else None)
    table.add_map()
    table.share_map()
    table.add_zone("Camp", None, "shelter", centre=(300, 300), radius=20, revealed="level")
    table.add_zone("Pit", "moderate", centre=(700, 300), radius=100)
    table.place((300, 300))
    return table


def open_board(visit, table, viewport=LAPTOP, **options):
    gm = visit(table.gm, viewport, **options)
    gm.page.goto(table.url("dashboard"))
    return gm


def box_of(visitor, selector):
    visitor.page.evaluate(f"document.fonts.ready.then(() => {NEXT_FRAMES})")
    return visitor.page.locator(selector).bounding_box()


def on_grid(visitor, x, y):
    """Where a spot, in feet, is on the screen."""
    box = box_of(visitor, "#canvas")
    left, top = visitor.page.evaluate(IN_CANVAS, [x, y])
    return box["x"] + left, box["y"] + top


def middle(box):
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(visitor, start, end):
    mouse = visitor.page.mouse
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=5)
    mouse.up()


def overlap(one, other):
    return all(
        one[edge] < other[edge] + other[size] and other[edge] < one[edge] + one[size]
        for edge, size in (("x", "width"), ("y", "height"))
    )


def test_one_tap_enlarges_the_map_for_good_and_a_walk_is_still_made_there(visit, camp):
    gm = open_board(visit, camp)
    usual = box_of(gm, "#canvas")
    gm.tap("Enlarge map")
    gm.page.reload()
    large = box_of(gm, "#canvas")
    assert large["width"] > 0.65 * LAPTOP["width"]
    assert large["height"] > 0.75 * LAPTOP["height"]

    gm.tap("Nadia", "checkbox")
    gm.open_tab("Walk")
    gm.page.mouse.click(*on_grid(gm, 900, 300))
    expect(gm.page.locator(".verdict .worst")).to_be_visible()
    assert gm.obscured("#party .tick input, .gist, .verdict .worst, .verdict .primary") == []
    assert gm.serious_findings() == []
    gm.tap("Walk")
    assert [round(camp[name].spot.at[0], -2) for name in ("Jax", "Nadia")] == [900, 300]
    gm.tap("Shrink map")
    assert box_of(gm, "#canvas") == usual


@pytest.mark.parametrize("is_large", [False, True])
def test_no_news_moves_the_map(visit, camp, is_large):
    camp.configure(dice="gm")
    gm = open_board(visit, camp)
    page = gm.page
    if is_large:
        gm.tap("Enlarge map")

    def boxes():
        return box_of(gm, "#canvas"), on_grid(gm, 0, 0), on_grid(gm, 1000, 600)

    before = boxes()
    gm.tap("Moderate", "radio")
    gm.tap("1 hour", "radio")
    expect(page.locator(".verdict .worst")).to_be_visible()
    gm.tap("Log")
    expect(page.locator("#owed .roll")).to_have_count(6)
    assert (boxes(), gm.obscured("#owed .face:visible, #owed .actions button")) == (before, [])
    assert gm.serious_findings() == []
    page.locator("#aside").click()
    expect(page.locator("#aside")).to_contain_text("Waiting on dice")
    assert (boxes(), gm.obscured("#canvas")) == (before, [])
    page.locator("#aside").click()
    gm.tap("Roll all")

    camp.configure(dice="app")
    gm.open_tab("Time")
    gm.tap("1 week", "radio")
    gm.tap("Pass time")
    expect(page.locator("#unfinished")).to_be_visible()
    assert (boxes(), gm.obscured("#unfinished button")) == (before, [])
    gm.tap("Roll the rest")
    expect(page.locator("#summary li")).to_have_count(6)
    assert (boxes(), gm.obscured("#summary li")) == (before, [])
    page.locator(".outcome > summary").click()
    expect(page.locator("#summary")).to_be_hidden()
    assert boxes() == before


def test_news_that_was_put_aside_comes_back_only_for_something_new(visit, camp):
    camp.configure(dice="gm")
    camp.post("walk", who=camp.who(), path="900,300")
    gm = open_board(visit, camp)
    page = gm.page
    page.locator("#aside").click()
    camp.answer("Brick", 10)
    expect(page.locator("#owed .roll")).to_have_count(5)
    expect(page.locator("#owed")).to_be_hidden()
    gm.tap("Undo")
    camp.post("walk", who=camp.who(), path="900,300")
    expect(page.locator("#owed")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_zone_is_reshaped_only_under_edit_map(visit, camp, scheme):
    gm = open_board(visit, camp, color_scheme=scheme)
    page = gm.page
    expect(gm.control("Rectangle")).to_be_hidden()
    page.mouse.click(*on_grid(gm, 700, 350))
    shape = page.locator("[data-pick=shape]")
    expect(shape).to_have_value("700,300")
    expect(page.locator(".marker-icon")).to_have_count(0)
    drag(gm, on_grid(gm, 700, 300), on_grid(gm, 740, 300))
    expect(shape).to_have_value("700,300")

    gm.tap("Edit map")
    tools = page.locator(".leaflet-buttons-control-button")
    expect(tools).to_have_text(["Rectangle", "Polygon", "Circle", "Crater", "Walls", "Place"])
    assert (gm.obscured(".leaflet-top :is(a, button):visible"), gm.serious_findings()) == ([], [])
    drag(gm, on_grid(gm, 700, 300), on_grid(gm, 600, 300))
    expect(shape).not_to_have_value("700,300")
    gm.tap("Polygon")
    gm.tap("Done")
    expect(page.locator(".marker-icon")).to_have_count(0)
    gm.tap("Save")
    centres = {zone.name: round(zone.centre[0], -2) for zone in camp.world.zones.values()}
    assert centres == {"Camp": 300, "Pit": 600}


def test_a_path_is_counted_and_its_numbers_show_only_to_a_keyboard(visit, camp):
    gm = open_board(visit, camp)
    gm.open_tab("Walk")
    marked = gm.page.locator("[data-marked]")
    expect(marked).to_have_attribute("data-marked", "Nothing marked")
    for x in (500, 900):
        gm.page.mouse.click(*on_grid(gm, x, 500))
    expect(gm.page.locator(".preview")).to_contain_text("arriving")
    expect(marked).to_have_attribute("data-marked", "2 points marked")
    assert box_of(gm, "[data-pick]")["width"] <= 1
    gm.tap("Take back the last point")
    expect(marked).to_have_attribute("data-marked", "1 point marked")
    gm.page.locator("[data-pick]").fill("the gate")
    gm.page.keyboard.press("Tab")
    assert box_of(gm, "[data-pick]")["width"] > 100


def test_a_party_leaves_its_place_in_view_on_every_map(visit, camp, player):
    for user, viewport, url in (
        (camp.gm, LAPTOP, camp.url("dashboard")),
        (player, PHONE, f"{camp.sheet_url('Jax')}map/"),
        (None, LAPTOP, camp.screen_url()),
    ):
        visitor = visit(user, viewport)
        visitor.page.goto(url)
        x, y = on_grid(visitor, 300, 300)
        lettering = {"x": x - 45, "y": y - 24, "width": 90, "height": 48}
        name = box_of(visitor, ".zone-name span:text('Camp')")
        tokens = [token.bounding_box() for token in visitor.page.locator(".token").all()]
        assert (len(tokens), visitor.obscured(".token")) == (6, [])
        assert not any(overlap(token, kept) for token in tokens for kept in (lettering, name))
        assert middle(box_of(visitor, ".token-ring")) == pytest.approx((x, y), abs=3)
        visitor.page.close()


def test_one_of_a_party_is_dragged_by_their_token_and_all_by_their_ring(visit, camp):
    gm = open_board(visit, camp)
    tokens = gm.page.locator(".beside")
    drag(gm, middle(box_of(gm, "[title=Brick]")), on_grid(gm, 500, 500))
    expect(tokens).to_have_count(5)
    drag(gm, middle(box_of(gm, ".token-ring")), on_grid(gm, 500, 100))
    expect(gm.page.locator("#journal h3", has_text="Place tokens")).to_have_count(3)
    assert camp["Brick"].spot.at == pytest.approx((500, 500), abs=10)
    assert camp["Nadia"].spot.at == pytest.approx((500, 100), abs=10)
    assert gm.obscured(".token") == []


def test_a_gm_plans_a_walk_sideways(visit, camp):
    gm = open_board(visit, camp, SIDEWAYS, has_touch=True)
    gm.open_tab("Walk")
    gm.page.touchscreen.tap(*on_grid(gm, 900, 300))
    expect(gm.page.locator(".verdict .worst")).to_be_visible()
    assert gm.obscured("#canvas, [data-unpick], .gist, .verdict .primary") == []
    assert box_of(gm, "#canvas")["height"] > 0.75 * SIDEWAYS["height"]
    gm.tap("Walk")
    assert gm.obscured("#notice, #canvas") == []
    assert round(camp["Jax"].spot.at[0], -2) == 900


def test_a_player_proposes_a_route_sideways(visit, camp, player):
    camp.give_counter("Jax")
    phone = visit(player, SIDEWAYS, has_touch=True)
    phone.page.goto(f"{camp.sheet_url('Jax')}map/")
    phone.page.get_by_text("Propose a route").tap()
    phone.page.touchscreen.tap(*on_grid(phone, 600, 400))
    expect(phone.page.locator("#estimate")).to_contain_text("join you")
    assert phone.obscured("#canvas, .meter, #estimate, #route button, .plan summary") == []
    assert box_of(phone, "#canvas")["height"] == SIDEWAYS["height"]
    assert (phone.fits(), phone.serious_findings()) == (True, [])
    phone.tap("Propose")
    expect(phone.page.locator(".shape.proposed")).to_have_count(1)
