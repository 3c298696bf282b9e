"""Another game's rules, from a paste to the players' phones."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE
from tests.homebrew.admin.editor_page import admin_url
from tests.table import Table

RATES = Path(__file__).with_name("dose_rates.csv")


def test_paste_a_table_of_rates_and_log_a_stay_on_it(visit, admin):
    visitor = visit(admin, LAPTOP)
    page = visitor.page
    page.goto(admin_url("import"))
    page.get_by_label("Paste").fill(RATES.read_text(encoding="utf-8"))
    visitor.tap("Read the tables")
    expect(page.locator("#levels-2-sentence")).to_have_text(
        "After every full minute: gain 25 rads."
    )
    page.get_by_label("level Ditch, DC").fill("15")
    expect(page.locator("#levels-0-sentence")).to_contain_text("Con save DC 15, or gain 1d6 rads")
    page.get_by_label("level Ditch, DC").fill("")
    expect(page.locator(".heat")).to_be_visible()
    assert visitor.serious_findings() == []
    visitor.tap("Save")

    visitor.start_campaign("Rad zones", "Wren")
    visitor.tap("Vault", "radio")
    visitor.tap("10 minutes", "radio")
    expect(page.locator(".gist")).to_have_text("250 rads → Sick")
    visitor.tap("Log")
    expect(page.locator("#journal")).to_contain_text("10 doses: 250 rads → Sick")
    expect(page.locator("#party .gauge")).to_contain_text("250/1200")


def test_an_opened_run_follows_the_game_and_a_phone_sees_only_symptoms(
    visit, gm, player, middling_dice
):
    table = Table(gm, "wasteland-rads")
    table.add("Wren", player=player)
    table.configure(hidden=True)
    board, phone = visit(gm, LAPTOP), visit(player, PHONE)
    board.page.goto(table.url("dashboard"))
    phone.page.goto(table.sheet_url("Wren"))
    table.expose("Wren", "core", 3)
    expect(phone.page.locator("#condition")).to_contain_text("A taste of old coins")
    expect(phone.page.locator(".gauge")).to_have_count(0)

    board.page.locator(".run summary").click()
    ticks = board.page.locator(".ticks li")
    expect(ticks).to_have_count(3)
    assert board.serious_findings() == []
    ticks.first.get_by_role("link").click()
    board.page.locator("#panel .face").fill("1 1")
    board.tap("Change")
    expect(ticks.first).to_contain_text("20 rads")
    expect(phone.page.locator("#condition")).to_contain_text("You feel fine")

    table.give("dosimeter", "Wren")
    expect(phone.page.locator(".gauge")).to_have_text("Rads 180")
    expect(board.page.locator("#journal")).to_contain_text("Give Dosimeter")
    expect(ticks).to_have_count(3)
    expect(ticks.get_by_role("link")).to_have_count(0)
