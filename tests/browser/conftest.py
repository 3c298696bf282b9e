import os
import shutil

import pytest

from tests.browser.gate import Gate
from tests.browser.visitor import DESKTOP, Visitor
from tests.table import Table

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


@pytest.fixture(scope="session")
def chromium():
    path = next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    return path


@pytest.fixture(scope="session")
def browser_type_launch_args(chromium):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    return {"executable_path": chromium, "args": quiet}


@pytest.fixture(scope="session")
def gate(live_server):
    server = live_server.thread.httpd
    server.set_app(Gate(server.get_app()))
    return server.get_app()


@pytest.fixture
def visit(browser, live_server, gate):
    """Opens a browser of its own for each person. Any console error fails the test."""
    visitors = []

    def open_browser(user=None, viewport=DESKTOP, **options):
        context = browser.new_context(base_url=live_server.url, viewport=viewport, **options)
        visitors.append(Visitor(context, live_server.url, user))
        return visitors[-1]

    gate.open()
    yield open_browser
    for visitor in visitors:
        visitor.page.context.close()
    gate.close()
    assert [error for visitor in visitors for error in visitor.errors] == []


@pytest.fixture
def hidden_field(gm, player, outsider, middling_dice):
    """Behzed has the counter, and an unrevealed pit lies to the east of him and Mira."""
    table = Table(gm, "ground-zero")
    table.add("Behzed", con=14, save=2, player=player)
    table.add("Mira", con=13, save=4, player=outsider)
    table.configure(hidden=True)
    table.add_map()
    table.share_map()
    table.add_zone("Pit", "severe", centre=(420, 300), radius=95)
    table.give_counter("Behzed")
    table.place((100, 300))
    return table
