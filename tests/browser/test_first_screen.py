"""What a player and the GM must see of sickness and Creep needs no scrolling."""

from playwright.sync_api import expect

from rules.actions.correction import Correct, Course
from tests.browser.visitor import LAPTOP
from tests.table import Table

TALL_PHONE = {"width": 390, "height": 844}
NAMES = ("Jo", "Mira", "Old Tam", "Behzed", "Kestrel", "Wren")


def party_of_six(gm, player):
    table = Table(gm, "ground-zero")
    for name in NAMES:
        table.add(name, con=14, save=5, level=5, player=player if name == "Jo" else None)
    return table


def set_creep(table, creep):
    for name in NAMES:
        table.do(Correct(table.ids[name], numbers={"creep": creep}))


def test_the_four_answers_fit_a_phone(visit, gm, player, middling_dice):
    table = party_of_six(gm, player)
    numbers = {"damage": 3, "drain": 1, "creep": 30}
    table.do(Correct(table.ids["Jo"], numbers=numbers, course=Course("high", 600, False)))
    table.press("Roll")
    table.press("Roll")
    table.give("sealed-suit", "Jo")
    page = visit(player, TALL_PHONE).page
    page.goto(table.sheet_url("Jo"))
    expect(page.locator("#changes .mark")).to_have_count(3)
    expect(page.locator("#outlook")).to_be_in_viewport(ratio=1)


def test_six_rows_with_mutations_due_fit_a_laptop(visit, gm, player):
    table = party_of_six(gm, player)
    set_creep(table, 15)
    page = visit(gm, LAPTOP).page
    page.goto(table.url("dashboard"))
    expect(page.locator(".due")).to_have_count(6)
    expect(page.locator(".due").last).to_be_in_viewport(ratio=1)


def test_on_a_phone_creep_costs_the_log_no_room_and_a_short_name_is_a_target(visit, gm, player):
    table = party_of_six(gm, player)
    page = visit(gm, TALL_PHONE).page
    page.goto(table.url("dashboard"))
    page.evaluate("document.fonts.ready")
    height = page.locator("#party").bounding_box()["height"]
    set_creep(table, 9)
    page.reload()
    page.evaluate("document.fonts.ready")
    assert page.locator("#party").bounding_box()["height"] == height
    name = page.get_by_role("button", name="Jo", exact=True).bounding_box()
    assert min(name["width"], name["height"]) >= 44


def test_a_long_timer_cuts_nothing_off_a_row(visit, gm, player, middling_dice):
    table = party_of_six(gm, player)
    table.do(Correct(table.ids["Jo"], numbers={"creep": 30}, course=Course("moderate", 12_345)))
    table.press("Roll")
    page = visit(gm, LAPTOP).page
    page.goto(table.url("dashboard"))
    condition = page.locator(".now > :first-child").first
    expect(condition).to_contain_text("Mutated")
    assert condition.evaluate("line => line.scrollWidth <= line.clientWidth")
