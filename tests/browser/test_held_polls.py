"""Pages on a server that holds their polls."""

import pytest
from playwright.sync_api import expect

from rules.actions.time import Wait
from tests.browser.visitor import LAPTOP, PHONE, Visitor
from tests.polling import PATIENCE
from tests.table import Table

pytestmark = pytest.mark.slow
SOON = {"timeout": PATIENCE * 1000}
NOTE_ALARMS = """new MutationObserver(([{ target }]) => (window.alarmed ||= !target.hidden))
  .observe(document.getElementById("offline"), { attributes: true })"""


@pytest.fixture
def visit(browser, real_server):
    visitors = []

    def open_browser(user, viewport):
        context = browser.new_context(base_url=real_server.url, viewport=viewport)
        visitors.append(Visitor(context, real_server.url, user))
        return visitors[-1]

    yield open_browser
    for visitor in visitors:
        visitor.page.context.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def table(real_server, gm, player):
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=14, save=2, player=player)
    return table


def is_waiting_poll(request):
    return "seen=" in request.url and "prefer" not in request.headers


def stranded(phone, url):
    """Opens the page with a waiting poll that no answer will ever reach. Returns its route."""

    def keep(route):
        routes.append(route)

    routes = []
    phone.page.route("**/poll/*", keep, times=1)
    with phone.page.expect_request(is_waiting_poll):
        phone.page.goto(url)
    while not routes:
        phone.page.wait_for_timeout(10)
    return routes[0]


def test_the_phone_follows_each_tap(visit, table, gm, player):
    laptop, phone = visit(gm, LAPTOP), visit(player, PHONE)
    laptop.page.goto(table.url("dashboard"))
    with phone.page.expect_request(is_waiting_poll):
        phone.page.goto(table.sheet_url("Behzed"))
    for clock in ("00:01", "00:02"):
        laptop.tap("+1 min")
        expect(phone.page.locator("#board")).to_contain_text(clock, **SOON)
    table.do(Wait(70))
    expect(laptop.page.locator("#board")).to_contain_text("00:09", **SOON)


def test_eight_tabs_leave_a_connection_for_a_tap(visit, table, gm):
    laptop = visit(gm, LAPTOP)
    laptop.page.goto(table.url("dashboard"))
    tabs = [laptop.page.context.new_page() for _ in range(7)]
    for tab in tabs:
        # Polls that the tap does not end would keep their connections.
        with tab.expect_request(is_waiting_poll, **SOON):
            tab.goto(table.url("people"), **SOON)
    laptop.tap("+1 min")
    expect(laptop.page.locator("#board")).to_contain_text("00:01", **SOON)
    table.client.post(table.url("issue-link"))
    for tab in tabs:
        expect(tab.locator("input[value*='/join/']")).to_have_count(1, **SOON)


@pytest.mark.parametrize(
    "waking",
    [
        "document.dispatchEvent(new Event('visibilitychange'))",
        "dispatchEvent(new Event('online'))",
        "{ const now = Date.now; Date.now = () => now() + 60000; }",
    ],
)
def test_a_device_that_slept_catches_up_as_it_wakes(visit, table, player, waking):
    phone = visit(player, PHONE)
    stranded(phone, table.sheet_url("Behzed"))
    table.do(Wait(70))
    phone.page.evaluate(waking)
    expect(phone.page.locator("#board")).to_contain_text("00:07", **SOON)


def test_a_proxy_that_cuts_the_wait_short_alarms_nobody(visit, table, player):
    phone = visit(player, PHONE)
    phone.expected.append("status of 504")
    route = stranded(phone, table.sheet_url("Behzed"))
    phone.page.evaluate(NOTE_ALARMS)
    with phone.page.expect_request(is_waiting_poll):
        route.fulfill(status=504)
    assert not phone.page.evaluate("window.alarmed")


@pytest.mark.parametrize("storage", ["{ value: null }", "{ get() { throw new Error('Denied') } }"])
def test_a_tv_without_local_storage_keeps_up(visit, table, storage):
    tv = visit(None, LAPTOP)
    tv.page.add_init_script(f"Object.defineProperty(window, 'localStorage', {storage})")
    tv.page.goto(table.screen_url())
    table.do(Wait(70))
    expect(tv.page.locator("#board")).to_contain_text("00:07", **SOON)
