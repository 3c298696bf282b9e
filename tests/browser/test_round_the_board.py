"""What a board with a map loads, and how its tools and pages lead to each other."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.table import Table

GEOMAN = "**/leaflet-geoman.min.js"
SIDEWAYS = {"width": 740, "height": 360}


@pytest.fixture
def valley(gm, player, middling_dice):
    """A pit lies east of Al and Bo, and the players know only its outline."""
    table = Table(gm, "ground-zero")
    table.add("Al", con=14, save=2, player=player)
    table.add("Bo", con=14, save=2)
    table.add_map()
    table.share_map()
    table.add_zone("Pit", "moderate", centre=(500, 300), radius=100, revealed="outline")
    table.place((100, 300))
    return table


def test_the_drawing_tools_are_fetched_for_edit_map_and_again_if_that_fails(visit, valley):
    gm = visit(valley.gm, LAPTOP)
    gm.expected.append("ERR_FAILED")
    refused = []
    gm.page.route(GEOMAN, lambda route: refused.append(route.abort()))
    gm.page.goto(valley.url("dashboard"))
    gm.open_tab("Zones")
    gm.page.locator(".zones a").click()
    expect(gm.page.locator(".shape.draft")).to_be_visible()
    assert refused == []

    gm.tap("Edit map")
    gm.page.unroute(GEOMAN)
    gm.tap("The tools did not load. Try again")
    expect(gm.control("Rectangle")).to_be_visible()
    expect(gm.control("The tools did not load. Try again")).to_be_hidden()
    expect(gm.page.locator(".marker-icon")).to_have_count(2)


@pytest.mark.parametrize("viewport", [LAPTOP, SIDEWAYS])
def test_a_walk_leads_to_its_routes_which_a_short_panel_shows_first(visit, valley, viewport):
    gm = visit(valley.gm, viewport)
    page = gm.page
    page.goto(valley.url("dashboard"))
    if viewport == LAPTOP:
        gm.tap("Enlarge map")
    gm.tap("Al", "button")
    gm.open_tab("Walk")
    page.get_by_label("Tap out the path").fill("900,300")
    expect(page.locator(".preview")).to_contain_text("arriving")
    gm.tap("Through or around? Compare routes", "link")
    expect(page.get_by_label("Tap the goal")).to_have_value("900,300")
    expect(page.locator("p.picked")).to_have_text("For Al")
    routes = page.get_by_role("group", name="Routes compared")
    expect(routes).to_be_visible()
    assert routes.bounding_box()["y"] < page.locator(".is-checkbox").first.bounding_box()["y"]


def test_a_zone_that_has_the_keyboard_is_outlined(visit, valley):
    page = visit(valley.gm, LAPTOP).page
    page.goto(valley.url("dashboard"))
    page.locator("#canvas").press("Tab")
    expect(page.locator(".shape:focus")).to_have_css("stroke-width", "5px")


def test_a_players_map_explains_an_outline_and_leads_to_the_guide(visit, valley, player):
    phone = visit(player, PHONE)
    phone.page.goto(f"{valley.sheet_url('Al')}map/")
    expect(phone.page.locator("#legend")).to_have_text("Not yet known")
    phone.tap("Guide", "link")
    expect(phone.page.locator("h1")).to_have_text("For players")


def test_a_zones_name_keeps_off_an_unknown_one_inside_it(visit, valley, player):
    valley.add_zone("Outskirts", "low", centre=(500, 300), radius=250, revealed="level")
    page = visit(player, LAPTOP).page
    page.goto(f"{valley.sheet_url('Al')}map/")
    name = page.locator(".zone-name span", has_text="Outskirts").bounding_box()
    pit = page.locator(".shape.unknown").bounding_box()
    assert name["y"] + name["height"] < pit["y"]


@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e"])
def test_a_gms_header_is_one_row_on_a_phone(visit, gm, ruleset):
    gm.is_staff = gm.is_superuser = True
    gm.save()
    phone = visit(gm, PHONE)
    for url in (Table(gm, ruleset).url("settings"), "/", "/admin/"):
        phone.page.goto(url)
        phone.page.evaluate("document.fonts.ready")
        assert phone.page.locator(".site").bounding_box()["height"] == 44, url
        assert phone.obscured(".site a:visible") == []


def test_a_party_is_drawn_on_its_own_side_of_a_wall(visit, valley):
    valley.post("walls", mode="wall", path="0,280 400,280")
    page = visit(valley.gm, LAPTOP).page
    page.goto(valley.url("dashboard"))
    wall = page.locator(".masonry.casing").bounding_box()
    assert page.locator("[title=Al].token-holder").bounding_box()["y"] > wall["y"]


def test_the_legend_has_the_levels_in_order_and_then_the_rest(visit, valley):
    valley.add_zone("Hut", None, "shelter", centre=(800, 100), radius=20)
    valley.add_zone("Drum", "low", "source", centre=(800, 500), radius=20)
    page = visit(valley.gm, LAPTOP).page
    page.goto(valley.url("dashboard"))
    expect(page.locator("#legend li")).to_have_text(["Low", "Moderate", "Shelter"])


def test_an_owed_rolls_controls_keep_to_one_row_on_a_gms_phone(visit, valley):
    valley.configure(dice="gm")
    valley.expose("Bo", "moderate", 12)
    page = visit(valley.gm, PHONE).page
    page.goto(valley.url("dashboard"))
    failed = page.locator("#owed [name=failed]").bounding_box()
    assert page.locator("#owed summary").bounding_box()["x"] > failed["x"]
