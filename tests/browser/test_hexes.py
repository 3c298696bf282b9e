import json
import math
import random

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.home.starting import load_example
from campaigns.maps.drawing import for_gm
from campaigns.models import random_id
from rules.actions.maps import SaveMap
from rules.space.hexes import centre_of
from rules.space.maps import FEET, Map
from tests.browser.visitor import LAPTOP, PHONE

HEX = 6 * FEET["mi"]
CENTRES = """async ([frame, points]) => {
  const script = document.querySelector("script[src*=map-tools]").src;
  const { centreOf } = await import(new URL("map-hexes.js", script));
  return points.map((point) => centreOf(frame, point));
}"""


def hex_map(table, tops="pointed", **more):
    table.map = random_id()
    game_map = Map(table.map, "Waste", 10 * HEX, 7 * HEX, HEX, "mi", True, hexes=tops, **more)
    table.do(SaveMap(game_map))
    return game_map


def pixel_of(visitor, game_map, point):
    box = visitor.page.locator("path.hexes").bounding_box()
    scale = box["width"] / game_map.width
    return box["x"] + point[0] * scale, box["y"] + point[1] * scale


@pytest.mark.parametrize("tops", ["flat", "pointed"])
def test_the_browser_finds_the_same_centres(visit, gm, ground_zero, tops):
    game_map = hex_map(ground_zero, tops, shift_x=0.3, shift_y=-0.2)
    page = visit(gm).page
    page.goto(ground_zero.url("map", ground_zero.map))
    frame = json.loads(for_gm(ground_zero.scene, game_map))["frame"]
    share = random.Random(1).uniform
    points = [[share(-1, 11) * HEX, share(-1, 8) * HEX] for _ in range(500)]
    for point, centre in zip(points, page.evaluate(CENTRES, [frame, points]), strict=True):
        assert math.dist(centre, centre_of(game_map, point)) < 1e-6


def test_taps_and_drags_snap_until_that_is_turned_off(visit, gm, ground_zero):
    game_map = hex_map(ground_zero)
    ground_zero.place((HEX, 5 * HEX), "Mira")
    visitor = visit(gm, LAPTOP)
    page = visitor.page
    page.goto(ground_zero.url("map", ground_zero.map))
    expect(page.locator(".hex-scale > span")).to_have_text("6-mile hexes")
    x, y = centre_of(game_map, (2 * HEX, 3 * HEX))
    page.get_by_title("Mira", exact=True).hover()
    page.mouse.down()
    page.mouse.move(*pixel_of(visitor, game_map, (x + HEX / 4, y)), steps=5)
    with page.expect_response("**/do/drag/"):
        page.mouse.up()
    visitor.settle()
    assert math.dist(ground_zero["Mira"].spot.at, (x, y)) < 1

    visitor.tap("Walk", "link")
    beyond = (x + 3.3 * HEX, y)
    page.mouse.click(*pixel_of(visitor, game_map, beyond))
    expect(page.locator("#panel")).to_contain_text("18 mi (3 hexes) in")
    assert visitor.serious_findings() == []
    visitor.tap("Take back the last point")
    visitor.tap("Snap")
    page.mouse.click(*pixel_of(visitor, game_map, beyond))
    expect(page.locator("#panel")).to_contain_text("(3.3 hexes) in")


def test_a_player_proposes_a_route_of_one_hex(visit, player, ground_zero):
    game_map = hex_map(ground_zero)
    ground_zero.place(centre_of(game_map, (5 * HEX, 3 * HEX)))
    phone = visit(player, PHONE, has_touch=True)
    page = phone.page
    page.goto(reverse("sheet-map", args=ground_zero.who("Behzed")))
    expect(page.locator(".hex-scale")).to_be_visible()
    expect(phone.control("Snap")).to_be_hidden()
    page.get_by_text("Propose a route").click()
    expect(phone.control("Snap")).to_be_visible()
    ring = page.get_by_title("The whole group").bounding_box()
    hex_px = float(page.locator("#hex-tile").get_attribute("width"))
    page.mouse.click(ring["x"] + ring["width"] / 2 + 1.2 * hex_px, ring["y"] + ring["height"] / 2)
    expect(page.locator(".plan")).to_contain_text("6 mi (1 hex), about")
    phone.tap("Propose")
    expect(page.locator("#tray")).to_contain_text("6 mi (1 hex)")
    assert (phone.fits(), phone.serious_findings()) == (True, [])


def tapped(visitor, game_map, point):
    """Where a tap there is marked, in feet."""
    visitor.page.mouse.click(*pixel_of(visitor, game_map, point))
    *_, last = visitor.page.locator("#panel [data-pick]").input_value().split()
    return [float(number) * FEET["mi"] for number in last.split(",")]


def open_walk(visitor, table):
    visitor.page.goto(table.url("map", table.map))
    visitor.tap("Walk", "link")
    return visitor


def test_a_tap_is_not_carried_into_a_lake_past_a_wall_or_out_of_a_shelter(visit, gm, ground_zero):
    game_map = hex_map(ground_zero)
    ground_zero.place((HEX, 6 * HEX))
    centres = [centre_of(game_map, (column * HEX, 3.2 * HEX)) for column in (1, 3, 5, 7, 9)]
    taps = [(x + 0.35 * HEX, y) for x, y in centres]
    x, y = centres[0]
    shore = ((x - HEX, y - HEX), (x + HEX / 5, y - HEX), (x + HEX / 5, y + HEX), (x - HEX, y + HEX))
    ground_zero.add_zone("Lake", None, "wall", corners=shore)
    ground_zero.add_zone("Cellar", None, "shelter", centre=taps[1], radius=HEX / 5)
    ground_zero.add_place("Farm", (taps[2][0], y - HEX / 3), reach=0.42 * HEX)
    across = (centres[3][0] + HEX / 6) / FEET["mi"]
    ground_zero.post("walls", mode="wall", path=f"{across:.2f},1 {across:.2f},40")
    visitor = open_walk(visit(gm, LAPTOP), ground_zero)
    for tap in taps[:4]:
        assert math.dist(tapped(visitor, game_map, tap), tap) < HEX / 20
    assert math.dist(tapped(visitor, game_map, taps[4]), centres[4]) < 1


def test_a_tap_is_not_carried_to_the_walkers_or_to_the_edge(visit, gm, ground_zero):
    game_map = hex_map(ground_zero)
    x, y = centre_of(game_map, (2 * HEX, 5 * HEX))
    ground_zero.place((x, y))
    visitor = open_walk(visit(gm, LAPTOP), ground_zero)
    for tap in ((x + 0.45 * HEX, y), (9.8 * HEX, 1.45 * HEX)):
        assert math.dist(tapped(visitor, game_map, tap), tap) < HEX / 20


def test_a_tap_within_a_hex_that_outgrows_the_view_is_exact(visit, gm, ground_zero):
    game_map = hex_map(ground_zero)
    ground_zero.place((HEX, 6 * HEX))
    visitor = open_walk(visit(gm, LAPTOP), ground_zero)
    for _ in range(5):
        visitor.tap("Zoom in")
    middle = (game_map.width / 2, game_map.height / 2 - HEX / 2)
    visitor.page.locator("#canvas").click()
    marked = visitor.page.locator("#panel [data-pick]").input_value().split(",")
    point = tuple(float(number) * FEET["mi"] for number in marked)
    assert math.dist(point, middle) < HEX
    assert math.dist(point, centre_of(game_map, point)) > HEX / 20


@pytest.mark.parametrize(
    "meddling",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('None'); } })",
        # Another tab turns it off once this one has opened.
        "addEventListener('click', () => localStorage.setItem('snap', false), true)",
    ],
    ids=["no storage", "second tab"],
)
def test_snap_does_what_its_button_shows(visit, gm, ground_zero, meddling):
    game_map = hex_map(ground_zero)
    ground_zero.place((HEX, 6 * HEX))
    visitor = visit(gm, LAPTOP)
    visitor.page.add_init_script(meddling)
    open_walk(visitor, ground_zero)
    x, y = centre_of(game_map, (5 * HEX, 3 * HEX))
    tap = (x + HEX / 3, y)
    assert math.dist(tapped(visitor, game_map, tap), (x, y)) < 1
    visitor.control("Snap").press("Enter")
    expect(visitor.control("Snap")).to_have_attribute("aria-pressed", "false")
    assert math.dist(tapped(visitor, game_map, tap), tap) < HEX / 20


@pytest.mark.parametrize("size", [LAPTOP, PHONE, {"width": 480, "height": 900}])
def test_no_button_on_the_map_covers_another(visit, gm, size):
    campaign = load_example(gm, "ground-zero")
    visitor = visit(gm, size)
    visitor.page.goto(campaign.get_absolute_url())
    visitor.open_tab("Map")
    visitor.page.get_by_label("Size of a square").fill("2-mile hex")
    visitor.tap("Save")
    buttons = "#canvas :is(.map-button, .leaflet-buttons-control-button):visible"
    visitor.page.locator("#canvas").evaluate("map => map.scrollIntoView({ block: 'center' })")
    expect(visitor.control("Snap")).to_be_visible()
    assert visitor.obscured(buttons) == []
    visitor.tap("Edit map")
    expect(visitor.page.locator(".crater-icon")).to_be_visible()
    assert visitor.obscured(buttons) == []
