"""Rows, sheets, previews and warnings tell each round once, at its worst level."""

import random
import re

import pytest

from campaigns import models
from rules.actions.correction import Correct
from rules.actions.time import Wait
from rules.engine.character import StatBlock
from rules.homebrew.library import built_in
from rules.mechanics.grid.character import ExposureDay
from rules.mechanics.registry import mechanic_of
from rules.units.clock import DAY, HOUR, MINUTE, parse_span
from tests.archives import exported, imported
from tests.played import scene_of
from tests.table import Phone, Table, question_in, soup_of
from tests.tiers import first_quick

AREAS = [f"{how}-irradiated" for how in ("lightly", "moderately", "heavily", "severely")]
SPAN = r"(?:\d+ (?:days?|hours?|h|minutes?|min|rounds?) )+"
HALL, OUTSKIRTS = (500, 300), (500, 560)


@pytest.fixture(autouse=True)
def highest_rolls(monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda sides: sides - 1)


@pytest.fixture
def reactor(gm, player):
    """Ada stands in the innermost of four rings."""
    table = Table(gm, "d20-modern-5e")
    table.add("Ada", con=20, save=50, player=player)
    table.add_map()
    for level, radius in zip(AREAS, (280, 200, 120, 40), strict=True):
        table.add_zone(f"Ring {radius}", level, centre=HALL, radius=radius)
    table.place(HALL, "Ada")
    return table


def on_the_sheet(table):
    lines = soup_of(Phone(table, "Ada").get()).select("#condition .working")
    return [line.text for line in lines]


def as_release_0_9_stored_it(table):
    row = models.Character.objects.get(pk=table.ids["Ada"])
    del row.state["day"]["outshone"]
    row.save()
    table.configure()


def test_a_sheet_and_a_row_tell_nested_zones_once(reactor):
    reactor.do(Wait(10 * MINUTE))
    assert on_the_sheet(reactor) == ["10 minutes at Severely irradiated"]
    assert reactor.shown(".row .lines .working") == on_the_sheet(reactor)
    assert reactor["Ada"].day.totals == dict.fromkeys(AREAS, 10 * MINUTE)


def test_a_total_that_decides_is_given_as_working(ground_zero):
    ground_zero.add_map()
    ground_zero.add_zone("Fields", "low", centre=HALL, radius=280)
    ground_zero.place(HALL, "Mira")
    ground_zero.do(Wait(HOUR))
    ground_zero.expose("Mira", "moderate", 5)
    assert ground_zero.shown(".row .lines .working") == [
        "1 hour at Low",
        "5 rounds at Moderate",
        "The table counts 1 h 5 rounds of that as Low",
    ]


def test_warnings_and_previews_tell_nested_zones_once(reactor):
    assert "would rest in radiation: 8 h Severely irradiated." in question_in(reactor.tap("rest"))
    reactor.do(Wait(10 * MINUTE))
    told = reactor.preview("expose", who=reactor.who(), level=AREAS[0], time="5 min")
    assert "This adds 5 minutes Severely irradiated." in told
    assert "Earlier that day: 10 minutes Severely irradiated." in told


def test_a_day_that_an_older_release_began_tells_only_what_is_known(reactor):
    reactor.do(Wait(10 * MINUTE))
    as_release_0_9_stored_it(reactor)
    assert on_the_sheet(reactor) == ["10 minutes at Severely irradiated"]
    reactor.place(OUTSKIRTS, "Ada")
    reactor.do(Wait(HOUR))
    assert on_the_sheet(reactor) == ["1 h 10 min in all, 10 minutes of it at Severely irradiated"]


def test_an_archive_keeps_the_told_times(reactor, gm):
    reactor.do(Wait(10 * MINUTE))
    (ada,) = scene_of(imported(exported(reactor.campaign), gm)).world.party
    assert ada.day.times == {AREAS[3]: 10 * MINUTE}


def test_a_correction_tells_no_more_time_than_the_day_holds(reactor):
    reactor.do(Wait(10 * MINUTE))
    reactor.do(Correct(reactor.ids["Ada"], totals={AREAS[3]: 4 * MINUTE}))
    assert on_the_sheet(reactor) == ["10 minutes in all, 4 minutes of it at Severely irradiated"]


def test_levels_that_are_merged_keep_their_times():
    ada = mechanic_of(built_in("ground-zero")).new_character("a", 0, StatBlock("Ada"), 0)
    totals, outshone = {"mild": 30, "low": 20, "high": 5}, {"mild": 20, "low": 5}
    ada.day = ExposureDay(DAY, totals, 30, outshone=outshone)
    ada.replace_keys({"mild": "low"}, {})
    assert ada.day.times == {"low": 25, "high": 5}


def rounds_in(table, text):
    """The sum of every time that is given with a level."""
    levels = "|".join(level.name for level in table.scene.rules.levels)
    return sum(map(parse_span, re.findall(f"({SPAN})(?:at )?(?:{levels})", text)))


@pytest.mark.parametrize("seed", first_quick(range(4)))
@pytest.mark.parametrize("ruleset", ["ground-zero", "d20-modern-5e", "wasteland-rads"])
@pytest.mark.slow
def test_told_times_are_those_that_passed(gm, player, ruleset, seed):
    dice, table = random.Random(f"{ruleset} {seed}"), Table(gm, ruleset)
    table.add("Ada", con=99, save=50, reduction=9999, player=player)
    table.add_map()
    levels = [level.key for level in table.scene.rules.levels]
    table.add_zone("Everywhere", levels[0], centre=HALL, radius=900)
    for radius in (240, 160, 80):
        ends = dice.choice([None, dice.randrange(1, 2 * HOUR)])
        table.add_zone(f"Ring {radius}", dice.choice(levels), centre=HALL, radius=radius, ends=ends)
    for _ in range(4):
        table.place((500, dice.randrange(300, 600)), "Ada")
        rounds = dice.randrange(1, 120) * 5
        stay = {"who": table.who(), "level": dice.choice(levels), "time": rounds}
        adds = re.search(r"This adds .*?\.", table.preview("expose", **stay))
        assert not adds or rounds_in(table, adds[0]) == rounds
        warning = question_in(table.tap("rest"))
        # A warning gives each level's time to the minute.
        assert 8 * HOUR - 4 * MINUTE < rounds_in(table, warning) <= 8 * HOUR
        table.post("expose", **stay)
        times = [line for line in on_the_sheet(table) if not line.startswith("The table counts")]
        passed = table.campaign.clock if table.scene.rules.columns else 0
        # Each level's time is rounded down to the minute.
        assert 0 <= passed - rounds_in(table, ", ".join(times)) < MINUTE * len(times)
