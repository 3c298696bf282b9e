"""A knock reaches a GM who is busy, and disturbs nothing."""

import pytest
from playwright.sync_api import expect

from campaigns.accounts import knocks
from rules.actions.time import Group, Spend
from tests.browser.visitor import LAPTOP, PHONE
from tests.knocking import Scanner, knock, seated

LATE = ("Cy", "Wren", "Ilse", "Old Tom")
BOXES = """() => [...document.querySelectorAll("#bar, #party, #stage, #panel")]
  .map(part => JSON.stringify(part.getBoundingClientRect()))"""


def test_a_knock_moves_nothing_and_its_answer_opens_the_sheet(visit, ground_zero, live_server):
    gm = visit(ground_zero.gm, LAPTOP)
    gm.page.goto(ground_zero.url("dashboard"))
    typed = gm.page.locator("#panel .either [type=text]")
    typed.fill("1h3")
    before = gm.page.evaluate(BOXES)
    phone = visit(viewport=PHONE)
    phone.page.goto(Scanner(ground_zero).url)
    assert not phone.serious_findings()
    phone.tap("Mira")
    expect(gm.page.locator(".knock .word")).to_have_text(phone.page.locator("#word").text_content())
    assert gm.page.evaluate(BOXES) == before
    expect(typed).to_be_focused()
    assert not gm.serious_findings()
    assert not phone.serious_findings()
    gm.tap("Let in")
    expect(phone.page).to_have_url(live_server.url + ground_zero.sheet_url("Mira"))
    expect(typed).to_have_value("1h3")


@pytest.mark.parametrize("has_map", [False, True])
def test_a_full_door_leaves_the_log_and_the_dice_in_reach(visit, ground_zero, has_map):
    for name in LATE:
        ground_zero.add(name)
    if has_map:
        ground_zero.add_map()
        ground_zero.place((100, 100))
    ground_zero.configure(dice="gm")
    ground_zero.do(Spend((Group(ground_zero.who(), 600, level="severe"),)))
    for host in range(knocks.MOST_WAITING):
        knock(ground_zero, "Mira", address=f"203.0.113.{host}")
    gm = visit(ground_zero.gm, LAPTOP)
    gm.page.goto(ground_zero.url("dashboard"))
    expect(gm.page.locator(".knock")).to_have_count(knocks.MOST_WAITING)
    assert not gm.obscured("#undo, #panel .verdict .primary")
    dice = gm.page.locator("#owed").bounding_box()
    door = gm.page.locator("#knocks").bounding_box()
    assert door["y"] > dice["y"] + dice["height"] or dice["y"] > door["y"] + door["height"]
    assert gm.obscured("#knocks .all"), "Answering all takes scrolling past each."
    gm.tap("Turn all away")
    expect(gm.page.locator("#knocks")).to_have_count(0)


def test_six_who_come_back_are_all_in_view_and_leave_the_map_in_reach(visit, ground_zero):
    for name in LATE:
        ground_zero.add(name)
        seated(ground_zero, name)
    ground_zero.add_map()
    ground_zero.place((100, 100))
    for name in ground_zero.ids:
        knock(ground_zero, name)
    gm = visit(ground_zero.gm, LAPTOP)
    gm.page.goto(ground_zero.url("dashboard"))
    assert not gm.obscured("#knocks li p, #knocks .all")
    canvas = gm.page.locator(".canvas").bounding_box()
    assert gm.page.locator("#knocks").bounding_box()["y"] > canvas["y"] + canvas["height"] * 0.8


def test_the_screen_keeps_six_in_view_beside_the_code(visit, hidden_field, settings):
    settings.PUBLIC_URL = "http://192.168.1.20:8000"
    for name in LATE:
        hidden_field.add(name)
    hidden_field.configure(dice="players", code_on_screen=True)
    hidden_field.expose("Mira", "lethal", 1)
    screen = visit(viewport=LAPTOP)
    screen.page.goto(hidden_field.screen_url())
    expect(screen.page.locator("#owing")).to_contain_text("Mira")
    assert not screen.obscured("#companions li, #code img")


def test_a_player_and_a_gm_need_no_javascript(visit, ground_zero, live_server):
    phone = visit(viewport=PHONE, java_script_enabled=False)
    phone.page.goto(Scanner(ground_zero).url)
    phone.tap("Mira")
    gm = visit(ground_zero.gm, LAPTOP, java_script_enabled=False)
    gm.page.goto(ground_zero.url("dashboard"))
    gm.control("Let in").press("Enter")
    expect(gm.page.locator("main > .banner")).to_have_text("Let in: Mira.")
    phone.tap("See whether you are in", "link")
    expect(phone.page).to_have_url(live_server.url + ground_zero.sheet_url("Mira"))
