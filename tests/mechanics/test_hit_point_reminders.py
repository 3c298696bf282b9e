"""Starfinder's saves cost hit points, and its stages call for a save against sickness."""

import pytest

from rules.actions.time import Wait
from rules.units.clock import DAY
from tests.table import Table, soup_of, text_of

SICKNESS = "DC 18 Fortitude save against radiation sickness"


@pytest.fixture
def table(gm):
    table = Table(gm, "starfinder-1e")
    table.add("Ada", save=2)
    return table


@pytest.mark.parametrize(
    ("saves", "lost"),
    [
        ([2] + [20] * 9, 120),
        ([20] * 10, 12),
        ([20] * 7 + [2, 20, 20], 36),
        ([20] * 9 + [2], 12),
    ],
)
def test_a_run_adds_up_the_first_save_and_those_from_weakened_on(table, saves, lost):
    table.expose("Ada", "high", 10, save=saves)
    (line,) = table.shown(".run summary")
    assert f"loses {lost} hit points" in line
    assert SICKNESS not in line


def test_the_result_line_gives_the_total(table, middling_dice):
    logged = table.post("expose", who=table.who(), level="high", time="3 rounds")
    assert "−36 hit points" in text_of(logged)


def test_a_first_save_comes_again_at_another_level_or_after_a_day_clear(table):
    def cost(level):
        table.expose("Ada", level, 1, save=[20])
        return sum(getattr(event, "hit_points", 0) for event in table.scene.last_events)

    assert [cost("low"), cost("low"), cost("severe")] == [3, 0, 20]
    table.do(Wait(DAY))
    assert cost("low") == 3


def test_the_sickness_is_named_once_in_a_run(table):
    table.expose("Ada", "high", 4, save=[2, 2, 2, 20])
    (line,) = table.shown(".run summary")
    assert line.count(SICKNESS) == 1


def test_the_sickness_is_named_after_a_dose_and_after_a_pass(table):
    table.post("hit", who=table.who(), damage=2)
    table.expose("Ada", "high", 1, save=[20])
    passed, dosed = table.shown("#journal .entry")[:2]
    assert "loses 12 hit points" in passed
    assert SICKNESS in passed
    assert SICKNESS in dosed


def test_the_rules_page_gives_them(table):
    page = text_of(table.client.get(table.url("rules")))
    assert "Pass or fail, the first save costs 12 hit points." in page
    assert page.count("every radiation save costs hit points") == 4
    assert page.count(SICKNESS) == 3


def remark_on(table, level, time):
    asked = table.open("expose", key="preview", who=table.who(), level=level, time=time)
    return [line.text for line in soup_of(asked).select(".help.brief")]


def test_the_verdict_gives_the_most_that_a_stay_could_cost(table):
    assert remark_on(table, "high", "1 minute") == ["It costs up to 120 hit points."]
    assert remark_on(table, "low", "1 round") == ["It costs 3 hit points, pass or fail."]


def test_the_verdict_charges_a_later_save_only_from_weakened_on(table):
    table.expose("Ada", "high", 1, save=[20])
    assert remark_on(table, "high", "1 round") == []
    assert remark_on(table, "high", "3 rounds") == ["It costs up to 24 hit points."]
    table.expose("Ada", "high", 1, save=[2])
    assert remark_on(table, "high", "1 round") == ["It costs 12 hit points, pass or fail."]


def test_a_reminder_is_a_plain_sentence_in_the_csv(table):
    table.expose("Ada", "high", 2, save=[2, 2])
    sent = table.client.get(table.url("journal-csv")).getvalue().decode()
    assert 'stage-reminder,"From Impaired on' in sent
