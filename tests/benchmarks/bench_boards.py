"""The largest board that play allows, with the longest walk under way."""

import math
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from urllib.parse import urlencode

from django.conf import settings

from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.models import random_id
from rules.actions.maps import MOST_CORNERS, MOST_ZONES, Put, SaveMap, SaveZones
from rules.actions.time import DropPlans, Group, Spend, Wait
from rules.space.maps import Map, March, Spot, Zone
from rules.space.walking import MOST_DAYS, MOST_LEGS, length_of
from rules.units.clock import HOUR
from tests.benchmarks.bench_maps import highest
from tests.benchmarks.measure import medians, party_of_six, ratio, verdict
from tests.benchmarks.remote import Remote, megabytes
from tests.benchmarks.wsgi_client import Browser
from tests.server import serving
from tests.table import soup_of, values_of

COLUMNS, SPACING = 25, 4000
WIDTH, HEIGHT = COLUMNS * SPACING, MOST_ZONES // COLUMNS * SPACING
HOURS = 8
EDITS = 100
# From side to side, so that each leg crosses about twenty zones.
PATH = tuple(
    (leg % 2 * WIDTH, (leg * 37 % MOST_LEGS) * HEIGHT // MOST_LEGS) for leg in range(MOST_LEGS + 1)
)


def zones(map_id):
    for number in range(MOST_ZONES):
        x, y = (number % COLUMNS + 0.5) * SPACING, (number // COLUMNS + 0.5) * SPACING
        turns = (corner * math.tau / MOST_CORNERS for corner in range(MOST_CORNERS))
        radii = ((turn, SPACING * (0.4 + 0.03 * math.sin(9 * turn))) for turn in turns)
        corners = tuple((x + r * math.cos(turn), y + r * math.sin(turn)) for turn, r in radii)
        level = ("mild", "low", "moderate")[number % 3]
        yield Zone(random_id(), f"Zone {number}", "area", level, map_id, corners)


class Board:
    def __init__(self):
        self.table = table = party_of_six(con=99, save=50)
        self.gm, self.player = Browser(table.gm), Browser(table.player)
        table.map = random_id()
        self.do(SaveMap(Map(table.map, "Wastes", WIDTH, HEIGHT, 500)))
        self.zones = tuple(zones(table.map))
        # As a GM would draw them, no one entry holds the whole board.
        for first in range(0, MOST_ZONES, 5):
            self.do(SaveZones(self.zones[first : first + 5]))
        self._rounds = count(100, 7)
        self.go_back()

    def do(self, action):
        play.perform(Submission(self.table.id, roller=highest), action)

    def go_back(self):
        self.do(DropPlans())
        self.do(Put(self.table.who(), Spot(self.table.map, PATH[0])))

    def set_out(self):
        """On a walk of all the legs and days allowed, and a little further along it each time."""
        speed = length_of(PATH) / ((MOST_DAYS - 1) * HOURS * HOUR)
        march = March(self.table.map, PATH, speed, HOURS)
        self.do(Spend((Group(self.table.who(), march=march),), hold=True))
        self.do(Wait(next(self._rounds)))

    def then_draw(self, change):
        """Every action from a page is answered with the dashboard."""
        return lambda: (change(), self.gm.fetch(self.table.url("dashboard"), htmx=True))


def pages(board):
    table = board.table
    turns = board.then_draw(board.set_out), board.then_draw(board.go_back)
    for label, browser, url in (
        ("Dashboard", board.gm, table.url("dashboard")),
        ("Sheet", board.player, table.sheet_url("Scout 0")),
    ):
        page = lambda browser=browser, url=url: browser.fetch(url)  # noqa: E731
        at_rest, walking = medians(page, page, repeats=7, after=turns)
        yield ratio(f"{label}, on the longest walk / at rest", walking, at_rest, at_most=3)
    dashboard = lambda: board.gm.fetch(table.url("dashboard"))  # noqa: E731
    at_rest, walking = medians(
        dashboard, dashboard, repeats=3, after=(board.set_out, board.go_back)
    )
    yield ratio("Dashboard, first to draw the walk / at rest", walking, at_rest)


def neighbour(board, server):
    """Another campaign acts again and again while the walk is checked, played and drawn."""
    table, other, log = board.table, party_of_six(), defaultdict(list)
    walker, bystander = Remote(server.port, table.gm, log), Remote(server.port, other.gm, log)
    path = " ".join(f"{x},{y}" for x, y in PATH[1:])
    question = table.tap("walk", who=table.who(), path=path, pace=4, hours=16)
    order = values_of(soup_of(question).select_one("#question"))

    def walk():
        walker.fetch("walk", table.tool_url("walk"), order)
        for _ in range(3):
            walker.fetch("walk", table.tool_url("continue"), {"key": random_id()})

    with ThreadPoolExecutor() as pool:
        walking = pool.submit(walk)
        while not walking.done():
            bystander.fetch("other", other.tool_url("wait"), {"key": random_id(), "rounds": 1})
            time.sleep(0.05)
        walking.result()
    assert table["Scout 0"].walk, log["error"]
    refused = len(log["error"])
    yield f"Actions refused during the longest walk: {refused} (none: {verdict(not refused)})"
    yield (
        f"  The walk's slowest request took {max(log['walk']):.2f} s, and the slowest of "
        f"another campaign's {len(log['other'])} took {max(log['other']):.2f} s"
    )


def memory(board, server):
    log = defaultdict(list)
    gm, url = Remote(server.port, board.table.gm, log), board.table.url("tool", "switch")

    def after_edits(edits):
        for edit in range(edits):
            form = {"key": random_id(), "zone": board.zones[edit // 2].id}
            gm.fetch("edit", url, form | ({"on": 1} if edit % 2 else {}))
        assert not log["error"], log["error"]
        return megabytes(server, "VmRSS")

    before, after = after_edits(10), after_edits(EDITS)
    if before:
        yield (
            f"The worker's memory: {before:.0f} MB, and {after:.0f} MB after {EDITS} zone edits "
            f"(at most a tenth more: {verdict(after <= before * 1.1)})"
        )


def odds():
    def asking(table):
        gm, rounds = Browser(table.gm), count(600)

        def ask():
            stay = {"who": table.who(), "level": "severe", "time": next(rounds)}
            query = urlencode(stay | {"key": "k", "part": "odds"}, doseq=True)
            return gm.fetch(f"{table.tool_url('expose')}?{query}", htmx=True)

        assert b"die" in ask()
        return ask

    times = medians(asking(party_of_six(con=99)), asking(party_of_six()), repeats=3)
    yield ratio("Odds of a severe exposure, six of Con 99 / of Con 12 to 17", *times, at_most=15)


def run():
    board = Board()
    yield from pages(board)
    with serving(settings.DATA_DIR) as server:
        yield from neighbour(board, server)
        yield from memory(board, server)
    yield from odds()
