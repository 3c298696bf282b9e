"""A small map with much on it, and a list of many maps, leave in view what matters."""

import math

import pytest
from playwright.sync_api import expect

from campaigns.home.starting import load_example
from tests.browser.test_map_room import HEROES, box_of, middle, open_board, overlap
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table


def test_a_party_is_not_drawn_in_fallout_that_it_has_yet_to_enter(visit, gm):
    table = Table(gm, "ground-zero")
    for name in HEROES:
        table.add(name, con=12, save=1)
    table.add_map()
    table.add_zone("Ruin", "low", corners=((100, 0), (900, 0), (900, 270), (100, 270)))
    table.add_zone("Heart", "high", centre=(200, 60), radius=40)
    table.place((650, 310))
    desk = open_board(visit, table)
    ring = middle(box_of(desk, ".token-ring"))
    ruin = box_of(desk, "#canvas .shape.area >> nth=0")
    tokens = [middle(token.bounding_box()) for token in desk.page.locator(".beside").all()]
    assert min(y for _, y in tokens) > ruin["y"] + ruin["height"]
    assert min(math.dist(ring, token) for token in tokens) < 80


def test_new_map_is_in_view_however_many_maps_there_are(visit, gm):
    table = Table(gm, "ground-zero")
    desk = visit(gm, LAPTOP)
    for count in (0, 1, 4):
        for _ in range(count):
            table.add_map()
        desk.page.goto(table.url("maps"))
        assert not desk.obscured("#new-map button")


def open_example(visit, gm, key, size=LAPTOP):
    visitor = visit(gm, size)
    visitor.page.goto(load_example(gm, key).get_absolute_url())
    return visitor


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("ground-zero", "Calder outskirts"),
        ("d20-modern-5e", "Station grounds"),
        ("wasteland-rads", "Station approaches"),
    ],
)
def test_a_zone_with_no_room_inside_is_named_on_its_outline(visit, gm, key, name):
    desk = open_example(visit, gm, key)
    expect(desk.page.locator(".zone-name span", has_text=name)).to_be_visible()


def test_tokens_and_names_make_way_for_the_slider_as_it_appears(visit, gm):
    desk = open_example(visit, gm, "wasteland-rads")
    desk.open_tab("Storm")
    expect(desk.page.locator(".verdict")).to_contain_text("It reaches")
    desk.tap("Send the storm")
    expect(desk.page.locator(".later")).to_be_visible()
    slider = box_of(desk, ".later")
    for part in desk.page.locator(".token, .zone-name span").all():
        assert not overlap(slider, part.bounding_box()), part.inner_text()


def test_a_hex_maps_buttons_keep_to_one_row_on_a_phone(visit, gm):
    phone = open_example(visit, gm, "wasteland-rads", PHONE)
    phone.open_tab("Map")
    phone.page.get_by_label("Size of a square").fill("1-mile hex")
    phone.tap("Save")
    phone.open_tab("Walk")
    expect(phone.control("Snap")).to_be_visible()
    expect(phone.control("Survey")).to_be_visible()
    tops = phone.page.locator("#canvas .map-button:visible").evaluate_all(
        "buttons => buttons.map(button => button.getBoundingClientRect().top)"
    )
    assert len(set(tops)) == 1


NAMED_READINGS = """async () => {
  const { view } = await import("/static/js/map.js");
  const { placeNames } = await import("/static/js/map-labels.js");
  const at = (x) => L.latLngBounds([view.map.containerPointToLatLng([x, 200])]);
  const named = [100, 120, 450].map((x) => [at(x), "Hot, just now"]);
  return placeNames(view.map, { zones: [], pins: [], trail: { lines: [], named } }, [], []).length;
}"""


def test_like_readings_are_named_once_unless_they_are_far_apart(visit, gm):
    desk = open_example(visit, gm, "wasteland-rads")
    expect(desk.control("Edit map")).to_be_visible()
    assert desk.page.evaluate(NAMED_READINGS) == 2


def test_a_short_summary_does_not_push_an_arrival_over_the_map(visit, gm, middling_dice):
    table = Table(gm, "ground-zero")
    table.add("Jax", con=30, save=30)
    table.add_map()
    table.add_zone("Ruin", "low", centre=(300, 300), radius=100)
    table.add_place("Mill", (700, 300), text="The wheel still turns.")
    table.place((300, 300))
    desk = open_board(visit, table)
    desk.open_tab("Walk")
    desk.page.get_by_label("Vehicle’s speed").fill("0.002 mph")
    desk.page.get_by_label("Go to a place").select_option(label="Mill")
    expect(desk.page.locator(".verdict")).to_contain_text("ends at Mill")
    desk.page.locator("#panel button.primary").click()
    expect(desk.page.locator("#summary")).to_be_visible()
    assert not overlap(box_of(desk, ".arrival"), box_of(desk, "#canvas"))
