import json
import math
import random

import pytest
from django.urls import reverse
from playwright.sync_api import expect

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
    expect(page.locator(".hex-scale")).to_have_text("6-mile hexes")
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
