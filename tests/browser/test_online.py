"""Two evenings with remote players, in Chromium, through the stand-in for the tunnel."""

import signal
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import LAPTOP, PHONE, Visitor
from tests.polling import PATIENCE, serving_test_database
from tests.server import free_port
from tests.table import Table

pytestmark = pytest.mark.slow
SOON = {"timeout": PATIENCE * 1000}
PLAYED = ("Behzed", "Mira")


@pytest.fixture
def visit(launch_browser, cloudflare):
    """Every name but the tunnel's is unknown to this browser, so nothing leaves the machine."""
    rules = (
        f"MAP *.trycloudflare.com 127.0.0.1:{cloudflare.port}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    )
    browser = launch_browser(args=[f"--host-resolver-rules={rules}", "--no-proxy-server"])
    visitors = []

    def open_browser(viewport, user=None, address=None):
        context = browser.new_context(viewport=viewport, ignore_https_errors=True)
        visitors.append(Visitor(context, address, user))
        # Open pages go on asking while the server is down.
        visitors[-1].expected.append("net::ERR_")
        visitors[-1].page.set_default_timeout(SOON["timeout"])
        return visitors[-1]

    yield open_browser
    browser.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def evening(tmp_path, cloudflare, transactional_db):
    port = free_port()

    @contextmanager
    def start(name):
        data = tmp_path / name
        data.mkdir()
        env = cloudflare.environment(name)
        with serving_test_database(data, "--online", env=env, port=port) as server:
            cloudflare.wait_until_online(server)
            yield server
        assert cloudflare.closes()

    return start


def scan_and_choose(phone, code, name):
    """These are a player's two taps. It returns the word that they are shown."""
    phone.page.goto(code)
    phone.tap(name)
    return phone.page.locator("#word").inner_text()


def seat_everyone(laptop, phones, code):
    for name, phone in phones.items():
        word = scan_and_choose(phone, code, name)
        knock = laptop.page.locator(".knock", has_text=name)
        expect(knock.locator(".word")).to_have_text(word, use_inner_text=True, **SOON)
    told = laptop.page.locator("#knocks").inner_text()
    laptop.tap("Let all in")
    for name, phone in phones.items():
        expect(phone.page.get_by_role("heading", name=name, level=1)).to_be_visible(**SOON)
    return told


def roll_a_save(table, phone, name):
    table.expose(name, "lethal", 1)
    phone.tap(f"Roll for {name}")
    expect(phone.page.locator("#owed")).to_have_count(0, **SOON)
    assert not table.scene.owed


def test_the_table_joins_rolls_and_comes_back_at_another_address(evening, visit, cloudflare, gm):
    table = Table(gm, "ground-zero")
    for name in (*PLAYED, "Jo", "Kell", "Oda", "Tam"):
        table.add(name, con=18, save=40)
    table.configure(dice="players")
    phones = {name: visit(PHONE) for name in PLAYED}

    with evening("first-green-fox") as server:
        laptop = visit(LAPTOP, gm, server.url)
        laptop.page.goto(server.url + table.url("dashboard"))
        people = laptop.page.context.new_page()
        people.goto(server.url + table.url("people"))
        code = people.locator("#link-code")
        assert code.input_value().startswith("https://first-green-fox.trycloudflare.com/")
        assert "lose" not in seat_everyone(laptop, phones, code.input_value())
        assert all(cookie["secure"] for cookie in phones["Mira"].page.context.cookies())
        roll_a_save(table, phones["Behzed"], "Behzed")
        expect(laptop.page.locator("#journal")).to_contain_text("against DC 21", **SOON)
        path = code.input_value().removeprefix(cloudflare.address)

    with evening("second-red-owl"):
        expect(code).to_have_value(f"https://second-red-owl.trycloudflare.com{path}", **SOON)
        assert seat_everyone(laptop, phones, code.input_value()).count("lose") == 2
        for name, phone in phones.items():
            assert phone.page.url == cloudflare.address + table.sheet_url(name)
        roll_a_save(table, phones["Mira"], "Mira")
        assert table.campaign.memberships.count() == 3

        cloudflare.signal(signal.SIGKILL)
        expect(laptop.page.locator("#tunnel")).to_contain_text("The tunnel has ended", **SOON)
        expect(people.locator("#tunnel")).to_contain_text("The tunnel has ended", **SOON)
        assert laptop.obscured("#tunnel, #party .row, #panel button.primary") == []
        before = table.scene.clock
        laptop.tap("+1 round")
        assert table.scene.clock == before + 1
