"""A preview names the people, levels and rounds that the action then logs."""

import random
import re

import pytest

from rules.actions.time import Group, Spend
from rules.space.maps import March
from rules.units.clock import parse_span
from tests.table import HTMX, Table, soup_of

NAMES = ("Ada", "Brick", "Cy", "Dot")
SEEDS = range(6)


@pytest.fixture
def dice(request):
    return random.Random(request.node.name)


@pytest.fixture
def table(gm, dice):
    """Scattered among zones, with timers, slow ground, a carried source and perhaps a held walk.
    They are too hardy for any die to matter, and nothing lasts a day."""
    table = Table(gm, dice.choice(["ground-zero", "d20-modern-5e"]))
    for name in NAMES:
        table.add(name, con=25, save=50, speed=dice.choice([20, 30]))
    table.add_map()
    for name in NAMES:
        table.place(spot(dice), name)
    for number in range(4):
        timing = dice.choice([{}, {"starts": dice.randint(1, 20)}, {"ends": dice.randint(1, 20)}])
        kind, level = ("area", any_level(table, dice)) if number else ("slow", None)
        table.add_zone(f"Zone {number}", level, kind, centre=spot(dice), radius=130, **timing)
    carrier = table.ids[dice.choice(NAMES)]
    table.add_zone("Idol", any_level(table, dice), "source", carrier=carrier, radius=90)
    if dice.random() < 0.5:
        march = March(table.map, (table["Dot"].spot.at, spot(dice)), 30)
        table.do(Spend((Group(table.who("Dot"), march=march),), hold=True))
    return table


@pytest.fixture(autouse=True)
def highest_rolls(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda sides: sides - 1)


def spot(dice):
    return dice.randrange(700), dice.randrange(400)


def any_level(table, dice):
    return dice.choice(table.scene.rules.levels).key


def totals_in(table, text):
    """From “12 rounds Moderate, 9 rounds High”."""
    keys = {level.name: level.key for level in table.scene.rules.levels}
    parts = (re.fullmatch("(.*?) ([A-Z].*)", part) for part in text.split(", "))
    return {keys[part[2]]: parse_span(part[1]) for part in parts}


def previewed(table, tool, data):
    """Each exposed person's rounds by level, as a GM would read them off the form."""
    found = {}
    for row in soup_of(table.open(tool, key="preview", **data)).select(".preview p:has(b)"):
        names = re.split(", | and ", row.b.extract().text)
        adds = re.search(r"This adds (.*?)\.", row.text)
        reading = re.match(r" (.*?)(?: \(as .*?\))? at (.*?) →", row.text)
        if adds or reading:
            text = adds[1] if adds else f"{reading[1]} {reading[2]}"
            found |= dict.fromkeys(names, totals_in(table, text))
    return found


def logged(table, response):
    assert response.status_code == 200
    # A zone that starts on top of someone stops a long action.
    while "reached by fallout" in table.dashboard() and table.world.campaign.until:
        table.post("continue")
    assert table.world.campaign.until is None
    return {c.name: c.day.times for c in table.world.party if c.day}


def odds_for(table, tool, data):
    odds = soup_of(table.open(tool, key="preview", part="odds", **data))
    return {
        name for row in odds.select("figcaption > b") for name in re.split(", | and ", row.text)
    }


def check(table, tool, **data):
    shown, at_risk = previewed(table, tool, data), odds_for(table, tool, data)
    assert shown == logged(table, table.post(tool, **data))
    saves = table.scene.last_entry.events.filter(kind="save")
    assert {table.scene.name(save.character_id) for save in saves} <= at_risk


@pytest.mark.parametrize("seed", SEEDS)
def test_a_stay(table, dice, seed):
    who = table.who(*dice.sample(NAMES, 2))
    check(table, "expose", who=who, level=any_level(table, dice), time=dice.choice([1, 12, 700]))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_split(table, dice, seed):
    rows = {}
    for key in table.who(*NAMES[:3]):
        does = dice.choice(["", f"level:{any_level(table, dice)}", "rest:night"])
        time = "9 hours" if does == "rest:night" else dice.choice([5, 40, 601])
        rows |= {f"does-{key}": does, f"time-{key}": time}
    check(table, "split", **rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk(table, dice, seed):
    path = " ".join("{},{}".format(*spot(dice)) for _ in range(3))
    check(
        table, "walk", who=table.who(*dice.sample(NAMES, 2)), path=path, pace=dice.choice(["", 2])
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_route(table, dice, seed):
    travellers = dice.sample(NAMES, 2)
    data = {"who": table.who(*travellers), "path": "{},{}".format(*spot(dice))}
    comparison = table.open("routes", key="preview", part="odds", **data).context["odds"][
        "comparison"
    ]
    index = dice.randrange(len(comparison.columns))
    column, named = (
        comparison.columns[index],
        {name for name, cells in comparison.rows if cells[index]},
    )
    exposed = logged(table, table.post("routes", route=column.path, **data))
    assert named == {*travellers, *exposed}
    most = max(table[name].day.rounds if table[name].day else 0 for name in travellers)
    # Over an hour's worth, the column rounds to the minute.
    shown = 0 if column.exposed == "—" else parse_span(column.exposed)
    assert shown == pytest.approx(most, abs=0 if most < 60 else 5)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_stay_limit(table, dice, seed):
    table.add("Eve", con=14, save=3)
    table.place(spot(dice), "Eve")
    stay = {"who": table.who("Eve"), "level": table.scene.rules.levels[dice.randrange(3)].key}
    answer = table.odds("limit", of="fail", risk=0, **stay)
    if "not even a round" in answer:
        assert "Eve" in odds_for(table, "expose", stay | {"time": 1})
        return
    time, adds = re.search(
        r"Eve (.*?)(?:, which adds (.*?))? (?:To the|As things)", answer
    ).groups()
    rounds = parse_span(time)
    longer = table.client.get(
        table.tool_url("expose"), stay | {"key": "k", "time": rounds + 1}, headers=HTMX
    )
    assert re.search(r"Eve</b>.*DC", longer.text)
    exposed = logged(table, table.post("expose", time=rounds, **stay))
    assert exposed["Eve"] == (totals_in(table, adds) if adds else {stay["level"]: rounds})
    assert table["Eve"].day.severity is None
