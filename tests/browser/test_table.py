"""A GM and two phones."""

import re

from playwright.sync_api import expect

from tests.browser.visitor import PHONE
from tests.table import Table


def join(visit, gm_page, table, name):
    gm_page.goto(table.url("people"))
    row = gm_page.locator(f"#character-{table.ids[name]}")
    row.get_by_role("button", name=re.compile("link", re.IGNORECASE)).first.click()
    phone = visit(viewport=PHONE, has_touch=True)
    phone.page.goto(row.locator("input[readonly]").input_value())
    phone.tap("Join")
    expect(phone.page.get_by_role("heading", name=name)).to_be_visible()
    return phone


def test_two_players_join_and_roll_and_three_screens_agree(visit, gm):
    table = Table(gm, "d20-modern-5e")
    table.add("Steven", con=12, save=1)
    table.add("Brick", con=17, save=6, advantage=True)
    table.configure(dice="players")
    screen = visit(gm)
    steven, brick = (join(visit, screen.page, table, name) for name in table.ids)
    screen.page.goto(table.url("dashboard"))
    screen.tap("Heavily irradiated", "radio")
    screen.tap("10 minutes", "radio")
    screen.tap("Log")

    brick.page.get_by_label("Brick: d20").fill("3")
    expect(steven.page.locator("#owed")).to_contain_text("DC 15")
    assert (steven.fits(), steven.serious_findings()) == (True, [])
    steven.tap("Roll for Steven")
    expect(screen.page.locator("#owed")).not_to_contain_text("Steven")
    expect(brick.page.get_by_label("Brick: d20")).to_be_focused()
    brick.page.get_by_label("Brick: second d20").fill("5")
    brick.tap("Enter dice")

    expect(screen.page.locator("#owed")).to_have_count(0)
    assert table["Brick"].exhaustion == 2
    for name, phone in (("Steven", steven), ("Brick", brick)):
        reading = f"Exhaustion {table[name].exhaustion}/6"
        expect(phone.page.locator(".gauge")).to_contain_text(reading)
        expect(screen.page.get_by_role("article", name=name)).to_contain_text(reading)
    expect(steven.page.locator("#companions")).to_contain_text("Brick looks unwell")


def test_a_refresh_keeps_focus_text_and_an_open_menu(visit, gm, ground_zero):
    page = visit(gm).page
    page.goto(ground_zero.url("dashboard"))
    page.get_by_label("More for Mira").click()
    time = page.get_by_role("textbox", name="Time")
    time.fill("1h")
    ground_zero.post("wait", rounds=600)
    expect(page.locator("#clock")).to_have_text("Day 1, 01:00")
    page.keyboard.type("30")
    expect(time).to_have_value("1h30")
    expect(page.get_by_role("link", name="Correct")).to_be_visible()


def test_a_lost_connection_shows_and_recovers(visit, player, ground_zero):
    phone = visit(player, PHONE)
    phone.page.goto(ground_zero.sheet_url("Behzed"))
    phone.page.route("**/poll/*", lambda route: route.abort())
    expect(phone.page.locator("#offline")).to_be_visible()
    ground_zero.post("wait", rounds=600)
    phone.page.unroute_all()
    expect(phone.page.locator("#offline")).to_be_hidden()
    expect(phone.page.locator(".clock")).to_have_text("Day 1, 01:00")
    phone.errors.clear()


def test_an_expired_login_goes_to_the_login_page(visit, gm, ground_zero):
    page = visit(gm).page
    page.goto(ground_zero.url("dashboard"))
    page.context.clear_cookies()
    expect(page).to_have_url(re.compile(f"/login/\\?next={ground_zero.url('dashboard')}$"))
