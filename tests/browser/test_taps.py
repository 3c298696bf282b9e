"""Taps over a slow link, and over one that loses answers."""

import pytest
from playwright.sync_api import expect

from campaigns.accounts import links, seats
from campaigns.models import Campaign, Link, User
from rules.actions.time import Group, Spend, Wait
from rules.units.clock import DAY, HOUR
from tests.browser.visitor import LAPTOP, PHONE
from tests.table import PASSWORD


@pytest.fixture
def board(visit, ground_zero):
    visitor = visit(ground_zero.gm)
    visitor.page.goto(ground_zero.url("dashboard"))
    return visitor


def waits(table):
    entries = table.campaign.entries.filter(action__do="wait", undone=False).order_by("number")
    return [entry.action["rounds"] for entry in entries]


def test_every_clock_tap_counts_in_order(board, ground_zero):
    board.slow_down(250)
    board.control("+1 round").click(click_count=12)
    for name in ("+1 h", "+1 round", "+1 min"):
        board.control(name).click()
    expect(board.clock).to_contain_text("01:02 +3 rounds", timeout=20_000)
    assert waits(ground_zero) == [1] * 12 + [HOUR, 1, 10]


def test_taps_behind_a_lost_answer_all_count_once(board, ground_zero):
    board.slow_down(250)
    board.control("+1 min").click()
    board.lose_next()
    board.control("+1 round").click(click_count=3)
    expect(board.clock).to_contain_text("00:01 +3 rounds")
    board.settle()
    assert waits(ground_zero) == [10, 1, 1, 1]


def test_the_tap_after_a_lost_answer_retries_and_the_error_clears(board, ground_zero):
    board.lose_next()
    board.tap("+1 day")
    expect(board.clock).to_contain_text("Day 2")
    expect(board.notice).not_to_contain_text("Try again")
    board.tap("+1 day")
    expect(board.notice).to_contain_text("Already done")
    assert waits(ground_zero) == [DAY]
    board.tap("+1 day")
    assert waits(ground_zero) == [DAY, DAY]


def test_a_tap_that_never_arrived_says_so_until_closed_and_counts_on_retry(board, ground_zero):
    board.lose_next(reaches_server=False)
    board.tap("+1 h")
    expect(board.notice).to_contain_text("did not answer")
    board.tap("Close")
    expect(board.notice).to_be_empty()
    board.tap("+1 h")
    assert waits(ground_zero) == [HOUR]


def test_undo_after_a_lost_answer_takes_back_one_action(board, ground_zero):
    for name in ("+1 min", "+1 h"):
        board.tap(name)
    expect(board.control("Undo")).to_contain_text("Wait 1 hour")
    board.lose_next()
    board.tap("Undo")
    expect(board.clock).to_have_text("Day 1, 00:01")
    board.tap("Undo")
    assert waits(ground_zero) == [10]


def test_a_question_can_be_cancelled_and_its_lost_answer_retried(board, ground_zero):
    ground_zero.post("expose", who=ground_zero.who("Mira"), level="mild", span="open")
    board.tap("+1 day")
    expect(board.notice).to_contain_text("Mira would be in radiation: 1 day Mild.")
    assert board.serious_findings() == []
    board.tap("Cancel", "link")
    assert waits(ground_zero) == []
    board.tap("+1 day")
    board.lose_next()
    board.tap("Go on")
    expect(board.clock).to_contain_text("Day 2")
    board.tap("+1 day")
    expect(board.notice).to_contain_text("Already done")
    assert waits(ground_zero) == [DAY]


def test_a_refusal_clears_when_the_game_moves_on(visit, ground_zero, player):
    ground_zero.configure(dice="players")
    ground_zero.expose("Behzed", "moderate", 12)
    phone = visit(player, PHONE)
    phone.page.route("**/poll/*", lambda route: route.fulfill(status=204))
    phone.page.goto(ground_zero.sheet_url("Behzed"))
    ground_zero.answer("Behzed", 20)
    phone.tap("Roll for Behzed")
    expect(phone.notice).to_contain_text("no longer owed")
    phone.page.unroute_all()
    ground_zero.do(Wait(HOUR))
    expect(phone.notice).to_be_empty()


def double_tap(visitor, name):
    """Both taps land before the form's answer, which is held back until then."""
    posts = []

    def hold(route):
        if route.request.method != "POST":
            return route.fallback()
        return posts.append(route)

    page = visitor.page
    page.route("**/*", hold)
    with page.expect_navigation():
        visitor.double_tap(name)
        for _ in range(500):
            if posts:
                break
            page.wait_for_timeout(20)
        posts[0].continue_()
    page.unroute("**/*")
    assert len(posts) == 1


def test_a_double_tap_joins_once_and_the_players_page_follows(visit, ground_zero):
    character = ground_zero.scene.row(ground_zero.ids["Mira"])
    link = seats.issue_link(ground_zero.gm, ground_zero.campaign, character)
    screen, phone = visit(ground_zero.gm), visit(viewport=PHONE)
    screen.page.goto(ground_zero.url("people"))
    phone.page.goto(link.get_absolute_url())
    phone.page.get_by_label("Your name").fill("Nell")
    double_tap(phone, "Join")
    expect(phone.page.get_by_role("heading", name="Mira")).to_be_visible()
    expect(screen.page.get_by_text("Played by Nell")).to_be_visible()
    assert User.objects.filter(first_name="Nell").count() == 1


def test_a_double_tap_takes_an_invite_and_loads_an_example_once(visit, admin):
    visitor = visit()
    visitor.page.goto(links.issue(Link.Kind.INVITE, admin).get_absolute_url())
    for label, text in (("Username", "nell"), ("Password", PASSWORD), ("Password again", PASSWORD)):
        visitor.page.get_by_label(label, exact=True).fill(text)
    double_tap(visitor, "Create account")
    expect(visitor.page.get_by_role("heading", name="Welcome, nell")).to_be_visible()
    double_tap(visitor, "Load Ashfall Valley")
    expect(visitor.clock).to_be_visible()
    assert Campaign.objects.count() == 1


def test_only_revealed_zones_swaps_in_the_players_map(visit, ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Dim", "lethal", centre=(300, 300), radius=90, revealed="outline")
    ground_zero.add_zone("Secret", "high", centre=(600, 300), radius=90)
    screen = visit(ground_zero.gm)
    screen.page.goto(ground_zero.url("map", ground_zero.map))
    screen.open_tab("Routes")
    screen.page.get_by_label("Use only what the players know").check()
    expect(screen.page.locator(".shape")).to_have_class(["shape unknown"])
    screen.page.get_by_label("Use only what the players know").uncheck()
    expect(screen.page.locator(".shape")).to_have_count(2)


def test_a_warning_is_on_screen_with_the_button_that_accepts_it(visit, ground_zero):
    ground_zero.do(Spend((Group(ground_zero.who(), DAY, rest="bed"),), hold=True))
    phone = visit(ground_zero.gm, PHONE)
    phone.page.goto(ground_zero.url("dashboard"))
    phone.tap("High", "radio")
    phone.tap("1 round", "radio")
    expect(phone.page.get_by_text("This ends the rest of")).to_be_in_viewport(ratio=1)
    phone.tap("Log")
    assert ground_zero.campaign.clock == 1


def test_a_second_rest_after_another_tap_counts(board, ground_zero):
    board.slow_down(400)
    for name in ("Rest", "+1 h", "Rest"):
        board.control(name).click()
    expect(board.clock).to_have_text("Day 1, 17:00")


def hold_next_post(board):
    held = []

    def hold(route):
        held.append(route)

    board.page.route("**/do/**", hold, times=1)
    return held


def tap_while_another_gm_acts(board, table, *names):
    """The other GM passes an hour between the first tap and its answer."""
    held = hold_next_post(board)
    for name in names:
        board.control(name).click()
    held[0].fetch()
    table.do(Wait(HOUR))
    held[0].continue_()


def test_undo_behind_a_clock_tap_takes_back_that_tap(board, ground_zero):
    board.tap("+1 min")
    held = hold_next_post(board)
    board.control("+1 h").click()
    board.page.keyboard.press("Control+z")
    held[0].continue_()
    expect(board.notice).to_contain_text("Undone: Wait 1 hour")
    assert waits(ground_zero) == [10]


def test_undo_never_reaches_past_its_own_taps_to_another_gms(board, ground_zero):
    tap_while_another_gm_acts(board, ground_zero, "+1 min", "+1 round", "Undo", "Undo")
    expect(board.notice).to_contain_text("The game has moved on")
    assert waits(ground_zero) == [10, HOUR, 1]


def test_undo_behind_a_retry_does_not_take_another_gms_action_for_it(board, ground_zero):
    board.lose_next()
    board.tap("+1 day")
    expect(board.clock).to_contain_text("Day 2")
    tap_while_another_gm_acts(board, ground_zero, "+1 day", "Undo")
    expect(board.notice).to_contain_text("The game has moved on")
    assert waits(ground_zero) == [DAY, HOUR]


@pytest.mark.parametrize("status", [None, 403], ids=["question", "refusal"])
def test_undo_behind_a_tap_that_was_not_carried_out_is_dropped(board, ground_zero, status):
    ground_zero.post("expose", who=ground_zero.who("Mira"), level="mild", span="open")
    board.page.reload()
    board.expected += ["403"]
    held = hold_next_post(board)
    for name in ("+1 day", "Undo"):
        board.control(name).click()
    if status:
        held[0].fulfill(status=status)
    else:
        held[0].continue_()
    expect(board.notice).to_contain_text("Later taps not sent: 1.")
    assert ground_zero["Mira"].stay


def test_taps_behind_a_refusal_are_owned_up_to_though_the_game_moves_on(board, ground_zero):
    tap_while_another_gm_acts(board, ground_zero, "+1 day", "Undo", "+1 h")
    expect(board.notice).to_contain_text("nothing was changed. Later taps not sent: 1.")
    assert waits(ground_zero) == [DAY, HOUR]
    ground_zero.do(Wait(10))
    expect(board.clock).to_have_text("Day 2, 01:01")
    expect(board.notice).to_contain_text("Later taps not sent")


def test_a_lost_answer_does_not_spoil_a_later_roll(visit, ground_zero, player):
    ground_zero.configure(dice="players")
    phone = visit(player, PHONE)
    phone.page.goto(ground_zero.sheet_url("Behzed"))
    phone.lose_next()
    for level in ("moderate", "lethal"):
        ground_zero.expose("Behzed", level, 12)
        phone.tap("Roll for Behzed")
        expect(phone.control("Roll for Behzed")).to_have_count(0)
        assert not ground_zero.scene.owed


def test_editing_a_form_withdraws_its_question_and_overrules_its_lost_post(visit, ground_zero):
    table = ground_zero
    table.add_map()
    table.post("walk", who=table.who(), path="0,0 900,0", hold="on")
    screen = visit(table.gm)
    screen.page.goto(table.url("map", table.map))
    screen.open_tab("Map")
    screen.page.get_by_label("Size of a square").fill("500 ft")
    screen.tap("Save")
    expect(screen.notice).to_contain_text("This ends the journey")
    screen.page.get_by_label("Size of a square").fill("50 ft")
    expect(screen.control("Go on")).to_have_count(0)
    screen.lose_next()
    for shared in (True, False):
        screen.page.get_by_label("Share with players").set_checked(shared)
        screen.tap("Save")
        assert table.world.maps[table.map].shared == shared


def test_quick_presses_of_undo_and_redo_each_count(board, ground_zero):
    for name in ("+1 round", "+1 min", "+1 h", "+1 day"):
        board.tap(name)
    board.slow_down(300)
    board.control("Undo").click(click_count=3)
    expect(board.clock).to_have_text("Day 1, 00:00 +1 round")
    board.settle()
    assert waits(ground_zero) == [1]
    for _ in range(5):
        board.page.keyboard.press("Control+y")
    expect(board.notice).to_contain_text("There is nothing more to redo. Later taps not sent: 2.")
    assert waits(ground_zero) == [1, 10, HOUR, DAY]


def test_a_waiting_undo_never_takes_back_what_somebody_else_has_just_done(board, ground_zero):
    for name in ("+1 min", "+1 h"):
        board.tap(name)
    held = hold_next_post(board)
    board.control("Undo").click(click_count=2)
    board.page.wait_for_selector("#undo.sending")
    held[0].fetch()
    ground_zero.do(Wait(DAY))
    held[0].continue_()
    expect(board.notice).to_contain_text("The game has moved on")
    assert waits(ground_zero) == [10, DAY]


def test_a_rest_that_is_asked_for_again_on_a_slow_link_counts(board):
    board.slow_down(400)
    for _ in range(2):
        board.page.keyboard.press("Shift+N")
    expect(board.clock).to_have_text("Day 1, 16:00")


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_no_connection_neither_covers_nor_moves_the_clock_buttons(visit, ground_zero, viewport):
    gm = visit(ground_zero.gm, viewport)
    gm.page.goto(ground_zero.url("dashboard"))
    place = gm.control("+1 h").bounding_box()
    gm.expected += ["ERR_INTERNET_DISCONNECTED", "htmx:sendError"]
    gm.page.context.set_offline(True)
    gm.tap("+1 h")
    expect(gm.page.locator("#offline")).to_be_visible()
    assert gm.obscured("#clock, .steps button, #offline, #notice .failed") == []
    assert gm.control("+1 h").bounding_box() == place
    gm.page.context.set_offline(False)
    gm.tap("+1 h")
    expect(gm.page.locator("#offline")).to_be_hidden()
    assert waits(ground_zero) == [HOUR]


def test_no_connection_leaves_a_players_links_clear(visit, ground_zero, player):
    phone = visit(player, PHONE)
    phone.page.goto(ground_zero.sheet_url("Behzed"))
    phone.expected.append("ERR_INTERNET_DISCONNECTED")
    phone.page.context.set_offline(True)
    expect(phone.page.locator("#offline")).to_be_visible()
    assert phone.obscured("header.site [aria-current], #offline") == []
