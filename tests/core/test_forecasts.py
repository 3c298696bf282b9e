"""Forecasts: each case is solved once, tables do not wait for each other, and work is dropped."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from campaigns.core.abandoning import GONE
from campaigns.core.presenters.odds import forecaster
from campaigns.dashboard import turns
from campaigns.dashboard.turns import BusyError, turn_to_forecast
from campaigns.exposure import stays
from rules.actions.time import Group, Spend
from rules.engine.checkpoints import checkpoint
from rules.mechanics.registry import mechanic_of
from rules.units.clock import HOUR
from tests.table import HTMX, Table, soup_of

pytestmark = pytest.mark.slow
RULESETS = ["ground-zero", "d20-modern-5e", "pathfinder-1e"]
PATIENCE = 20


def hero_and_crowd(gm, ruleset="ground-zero", count=99):
    table = Table(gm, ruleset)
    table.add("Hero", con=14, save=4)
    table.add_crowd("Drover", count, con=11, save=1)
    return table


def limits(table, who, **question):
    page = soup_of(table.open("limit", key="k", part="odds", who=who, **question))
    return [" ".join(line.text.split()) for line in page.select(".limits li, .warning")]


def count_calls(monkeypatch, table, method):
    model = type(mechanic_of(table.scene.rules).odds)
    real = getattr(model, method)
    calls = []

    def counted(*given):
        calls.append(given)
        return real(*given)

    monkeypatch.setattr(model, method, counted)
    return calls


@pytest.mark.parametrize(
    ("ruleset", "level", "expected"),
    [("ground-zero", "mild", "Hero at least 30 days"), ("pathfinder-1e", "medium", "Hero ")],
)
def test_a_crowd_does_not_shorten_how_long_a_hero_can_stay(gm, ruleset, level, expected):
    table = hero_and_crowd(gm, ruleset)
    question = {"level": level, "of": "death", "risk": 30}
    [alone] = limits(table, table.who("Hero"), **question)
    [drover] = limits(table, table.who("Drover 7"), **question)
    assert alone.startswith(expected)
    assert limits(table, table.who(), **question) == [alone, drover.replace(" 7", " × 99", 1)]


def test_answers_past_the_budget_say_so_and_heroes_come_first(gm, monkeypatch):
    table = Table(gm, "ground-zero")
    for con in range(10, 20):
        table.add(f"Guard {con}", con=con, save=4, gms_own=True)
    table.add("Hero", con=14, save=5)
    question = {"level": "mild", "of": "death", "risk": 30}
    monkeypatch.setattr(stays, "STEPS_FOR_FULL_ANSWERS", 1)
    warning, guard, *_, hero = limits(table, table.who(), **question)
    assert "Tick fewer characters" in warning
    assert guard.startswith("Guard 10 (cut short) at least")
    assert hero == "Hero at least 30 days"


def test_a_search_that_could_not_begin_never_says_not_even_a_round(ground_zero, monkeypatch):
    monkeypatch.setattr(stays, "STEPS", 1)
    found = limits(ground_zero, ground_zero.who("Mira"), level="mild", of="death", risk=30)
    assert found == ["Mira too much to work out"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_a_crowd_is_solved_once_even_where_it_stands_apart(gm, monkeypatch, ruleset):
    table = hero_and_crowd(gm, ruleset, 12)
    table.add_map()
    level = table.scene.rules.levels[1].key
    table.add_zone("Pit", level, centre=(500, 300), radius=200)
    for number in range(1, 13):
        table.place((450 + 5 * number, 300), f"Drover {number}")
    solved = count_calls(monkeypatch, table, "exact")
    assert "Drover × 12" in table.odds("expose", who=table.who("Hero"), level=level, time="1 hour")
    assert len(solved) == 2


@pytest.mark.parametrize("ruleset", RULESETS)
def test_members_who_differ_keep_their_own_odds(gm, ruleset, middling_dice):
    table = hero_and_crowd(gm, ruleset, 6)
    levels = [level.key for level in table.scene.rules.levels]
    table.expose("Drover 1", levels[1], 1)
    table.add_map()
    table.add_zone("Pit", levels[2], centre=(500, 300), radius=50)
    table.place((500, 300), "Drover 2")
    scene = table.scene
    busy = table.who("Drover 1", "Drover 2", "Drover 3", "Drover 4")
    stay = Spend((Group(busy, HOUR, levels[0]), Group(table.who("Drover 5"), HOUR, levels[2])))
    asker = forecaster(scene.world, scene.rules)
    plan = asker.rehearse(stay)
    one_by_one = {key: asker.exact(scene.world.characters[key], plan) for key in table.who()}
    assert asker.odds(stay, table.who()) == one_by_one
    assert len(set(one_by_one.values())) >= 3


def test_a_crowds_long_stay_has_odds(gm):
    table = hero_and_crowd(gm)
    assert "Drover × 99" in table.odds("expose", who=table.who(), level="low", time="10 days")


def test_a_crowd_is_struck_once(gm, monkeypatch):
    table = hero_and_crowd(gm, "d20-modern-5e", 12)
    solved = count_calls(monkeypatch, table, "exact_after_hit")
    assert "Drover × 12" in table.odds("hit", who=table.who(), damage="8d6")
    assert len(solved) == 2


def test_a_crowd_walks_each_route_once(gm, monkeypatch):
    table = hero_and_crowd(gm)
    table.add_map()
    table.add_zone("Pit", "high", centre=(500, 300), radius=200)
    rehearsed = count_calls(monkeypatch, table, "rehearse")
    assert "Drover × 99" in table.odds("routes", who=table.who(), path="0,300 1000,300")
    assert {len(world.characters) for _, world, *_ in rehearsed} == {2}


def test_one_tables_odds_never_wait_for_anothers(gm, ground_zero):
    other = Table(gm, "ground-zero")
    with turn_to_forecast(other.id):
        assert "% fail" in ground_zero.odds("expose", who=ground_zero.who(), level="high", span=100)


def test_only_one_of_a_campaigns_forecasts_waits(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE", PATIENCE)
    refused = threading.Event()

    def ask():
        try:
            with turn_to_forecast("ash"):
                return "answered"
        except BusyError:
            refused.set()
            return "busy"

    with ThreadPoolExecutor(2) as pool, turn_to_forecast("ash"):
        asked = [pool.submit(ask) for _ in range(2)]
        assert refused.wait(PATIENCE)
    assert sorted(one.result() for one in asked) == ["answered", "busy"]


def test_long_forecasts_run_one_at_a_time_and_none_waits_for_an_end(monkeypatch):
    monkeypatch.setattr(turns, "HEAD_START", 0)
    monkeypatch.setattr(turns, "SLICE", 0)
    running = threading.Lock()
    slices = dict.fromkeys("abc", 0)
    failed = threading.Event()

    def work(campaign):
        with turn_to_forecast(campaign):
            # Each goes on until all have had their turns, so one that was left waiting would hang.
            while min(slices.values()) < 20 and not failed.is_set():
                checkpoint()
                if not running.acquire(blocking=False):
                    failed.set()
                    return
                failed.wait(0.001)
                slices[campaign] += 1
                running.release()

    with ThreadPoolExecutor(3) as pool:
        try:
            list(pool.map(work, slices, timeout=PATIENCE))
            assert not failed.is_set()
        finally:
            failed.set()


class Leaving:
    """Stands for the server's flag. The browser goes once it has been asked about so often."""

    def __init__(self, after):
        self.after = after
        self.asked = 0

    def is_set(self):
        self.asked += 1
        return self.asked > self.after


@pytest.mark.parametrize(
    ("tool", "fields"),
    [
        ("limit", {"part": "odds", "level": "low", "of": "death", "risk": 5}),
        ("expose", {"part": "odds", "level": "low", "time": "3 days"}),
        ("expose", {"level": "low", "time": "30 days"}),
        ("routes", {"part": "odds", "path": "0,300 1000,300"}),
    ],
)
def test_work_is_dropped_when_its_browser_goes(ground_zero, caplog, tool, fields):
    table = ground_zero
    table.add_map()
    table.add_zone("Pit", "high", centre=(500, 300), radius=200)
    gone = Leaving(after=5)
    query = {"key": "k", "who": table.who()} | fields
    response = table.client.get(table.tool_url(tool), query, headers=HTMX, **{GONE: gone})
    assert (response.status_code, gone.asked, caplog.text) == (204, 6, "")
    assert "Mira" in table.preview(tool, who=table.who(), **fields)


def test_a_log_is_carried_out_though_its_browser_has_gone(ground_zero):
    stay = {"key": "k", "who": ground_zero.who(), "level": "mild", "span": 10}
    clock = ground_zero.scene.clock
    ground_zero.client.post(ground_zero.tool_url("expose"), stay, **{GONE: Leaving(after=0)})
    assert ground_zero.scene.clock == clock + 10
