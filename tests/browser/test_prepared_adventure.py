"""A GM prepares an adventure, plays it, and hands it to a table with another kind of rules."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.pictures import png
from tests.table import Table

PREPARED = (
    "Millbrook",
    "Doctor Vale",
    "Vault door",
    "Upper vault",
    "Lower vault",
    "Ghoul",
    "storm",
)
SPARE_HANDS = ("Mira", "Tam", "Ines", "Juno", "Wren")


@pytest.fixture
def seated(gm, player, middling_dice):
    def seat(ruleset):
        table = Table(gm, ruleset, name=ruleset)
        table.add("Behzed", player=player)
        for name in SPARE_HANDS:
            table.add(name)
        return table

    return seat


def add_map(desk, table, name, square):
    page = desk.page
    page.goto(table.url("maps"))
    form = page.locator("#new-map")
    form.get_by_label("Name").fill(name)
    picture = {"name": "map.png", "mimeType": "image/png", "buffer": png(600, 400)}
    form.get_by_label("Picture").set_input_files(picture)
    form.get_by_label("Size of a square").fill(square)
    form.get_by_label("Squares or hexes across").fill("30")
    desk.tap("Create map")
    expect(page.locator("#view-map + span")).to_have_text(name)
    desk.open_tab("Map")
    page.get_by_label("Share with players").check()
    desk.tap("Save")


def add_place(desk, name, across, down, text="", leads_to=None):
    page = desk.page
    desk.open_tab("Places")
    desk.tap("Add a place", "link")
    desk.click_map(across, down)
    expect(page.locator(".pin.draft")).to_be_visible()
    page.locator("#panel [name=name]").fill(name)
    page.get_by_label("Text to read aloud").fill(text)
    if leads_to:
        link = page.get_by_label("Leads to")
        link.select_option(link.locator("option", has_text=leads_to).get_attribute("value"))
    desk.tap("Save")
    expect(page.locator(f'.pin[data-name="{name}"]')).to_be_visible()


def open_place(desk, name):
    desk.open_tab("Places")
    desk.page.locator("#panel .zones a", has=desk.page.locator("b", has_text=name)).click()
    expect(desk.page.locator("#panel h2")).to_have_text(name)
    desk.settle()


def walk_to(desk, name):
    open_place(desk, name)
    desk.tap("Walk here", "link")
    expect(desk.page.locator(".verdict")).to_contain_text(name)
    desk.settle()
    desk.tap("Walk")


def given_away(desk, phone, table):
    """Returns what is prepared and shows in the party's column, or is sent to the phone."""
    sheet = table.sheet_url("Behzed")
    sent = [phone.page.request.get(url).text() for url in (sheet, f"{sheet}map/")]
    shown = " ".join([desk.page.locator("#party").text_content(), *sent])
    return {name for name in PREPARED if name in shown}


def prepare(desk, table):
    page = desk.page
    add_map(desk, table, "Lower vault", "5 ft")
    add_place(desk, "Stair foot", 0.1, 0.5)
    add_place(desk, "Nest", 0.8, 0.5, "Something has been sleeping here.")
    open_place(desk, "Nest")
    desk.tap("Add a monster", "link")
    page.locator("#panel [name=name]").fill("Ghoul")
    page.get_by_label("How many").fill("3")
    page.get_by_label("Aura", exact=True).select_option(index=1)
    desk.tap("Add")
    expect(page.locator(".token.waiting")).to_have_count(3)

    add_map(desk, table, "Upper vault", "5 ft")
    add_place(desk, "Lobby", 0.1, 0.5, "The lights still work.")
    add_place(desk, "Stair head", 0.8, 0.5, leads_to="Stair foot")

    add_map(desk, table, "Valley", "1 mile")
    add_place(desk, "Millbrook", 0.3, 0.5, "Smoke rises from nine chimneys.")
    add_place(desk, "Vault door", 0.4, 0.5, leads_to="Lobby")
    open_place(desk, "Millbrook")
    desk.tap("Add an NPC", "link")
    page.locator("#panel [name=name]").fill("Doctor Vale")
    desk.tap("Add")
    desk.open_tab("Storm")
    page.get_by_label("When it comes").fill("in 6 hours")
    expect(page.locator(".verdict")).to_contain_text("enters the map in 6 h")
    desk.tap("Send the storm")


def set_out(desk):
    desk.open_tab("Place tokens")
    desk.click_map(0.2, 0.5)
    expect(desk.page.locator("#panel [name=at]")).not_to_have_value("")
    desk.tap("Place")


def test_an_adventure_is_prepared_played_and_imported_under_another_mechanic(
    visit, seated, gm, player, tmp_path
):
    table = seated("ground-zero")
    desk = visit(gm, LAPTOP)
    phone = visit(player, PHONE)
    page = desk.page
    prepare(desk, table)
    phone.page.goto(table.sheet_url("Behzed"))
    assert given_away(desk, phone, table) == set()

    set_out(desk)
    phone.page.goto(f"{table.sheet_url('Behzed')}map/")
    expect(phone.page.locator("h1")).to_contain_text("Valley")
    assert given_away(desk, phone, table) == set()

    # They make for the vault, and the settlement is on the way.
    walk_to(desk, "Vault door")
    expect(page.locator(".arrival")).to_contain_text("Smoke rises from nine chimneys.")
    expect(phone.page.locator('.pin[data-name="Millbrook"]')).to_be_visible()
    assert given_away(desk, phone, table) == {"Millbrook", "Doctor Vale"}
    desk.tap("Continue")
    expect(page.locator(".arrival h2")).to_have_text("Vault door")
    expect(page.locator("#unfinished")).to_have_count(0)

    desk.tap("+1 day")
    desk.tap("Go on")
    expect(page.locator("#unfinished")).to_contain_text("caught in a storm")
    desk.tap("End it here")

    open_place(desk, "Vault door")
    desk.tap("Go to Lobby (Upper vault)")
    expect(page.locator(".arrival")).to_contain_text("The lights still work.")
    expect(phone.page.locator("h1")).to_contain_text("Upper vault")
    assert [one.name for one in table.world.party if one.map != table["Behzed"].map] == [
        "Doctor Vale"
    ]
    walk_to(desk, "Stair head")
    assert not given_away(desk, phone, table) & {"Lower vault", "Ghoul"}
    desk.tap("Go to Stair foot (Lower vault)")
    expect(phone.page.locator("h1")).to_contain_text("Lower vault")
    assert "Ghoul" not in given_away(desk, phone, table)
    walk_to(desk, "Nest")
    expect(page.locator(".arrival")).to_contain_text("Something has been sleeping here.")
    expect(page.locator("#party")).to_contain_text("Ghoul 3")

    page.goto(table.url("maps"))
    desk.tap("Export an adventure", "link")
    with page.expect_download() as download:
        desk.control("Download").click()
    download.value.save_as(tmp_path / "vault.zip")

    other = seated("wasteland-rads")
    page.goto(other.url("maps"))
    desk.tap("Import an adventure", "link")
    page.locator("[type=file]").set_input_files(tmp_path / "vault.zip")
    desk.tap("Read the file")
    expect(page.locator(".lead")).to_contain_text("matched by its rank")
    desk.tap("Import adventure")
    expect(page.locator(".card h2")).to_have_text(["Lower vault", "Upper vault", "Valley"])
    page.goto(other.url("dashboard"))
    assert given_away(desk, phone, other) == set()
    world = other.world
    assert sorted(one.name for one in world.offstage) == [
        "Doctor Vale", "Ghoul 1", "Ghoul 2", "Ghoul 3",
    ]  # fmt: skip
    assert (len(world.maps), len(world.places)) == (3, 6)
    (storm,) = (zone for zone in world.zones.values() if zone.spread == "storm")
    assert storm.starts == world.campaign.clock + 6 * 600

    valley = next(one for one in world.maps.values() if one.name == "Valley")
    page.goto(other.url("map", valley.id))
    set_out(desk)
    walk_to(desk, "Vault door")
    expect(page.locator(".arrival")).to_contain_text("Smoke rises from nine chimneys.")
    assert given_away(desk, phone, other) == {"Millbrook", "Doctor Vale"}
