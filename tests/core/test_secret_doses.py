"""Twin campaigns under the dose mechanic, where a count is a secret."""

import pytest

from rules.actions.correction import Correct
from rules.actions.health import Hit
from rules.actions.time import Wait
from rules.units.clock import HOUR


def test_a_count_leaves_no_trace_short_of_a_stage(twins):
    both = twins("wasteland-rads")
    both.plain.do(Wait(HOUR + 1))
    both.secret.expose("Behzed", "warm", HOUR + 1, dose=[3] * 61)
    assert both.secret["Behzed"].dose == 183
    assert "rads</span>" not in both.alike()["sheet"][2].lower()
    both.secret.do(Hit(both.secret.who(), "9"))
    both.secret.do(Correct(both.secret.ids["Behzed"], numbers={"dose": 199}))
    assert both.alike()["sheet poll"][0] == 204
    for table in (both.plain, both.secret):
        table.post("rest")
        table.post("use", patient=table.ids["Behzed"], **table.give("chelation-drip", "Behzed"))
    assert both.secret["Behzed"].dose == 97
    both.alike()


@pytest.mark.slow
def test_a_stage_is_felt_by_its_symptoms_whatever_the_count_and_its_cause(twins):
    both = twins("wasteland-rads")
    both.plain.do(Wait(2))
    both.plain.do(Hit(both.plain.who("Behzed"), "399"))
    both.secret.expose("Behzed", "core", 2, dose=[6, 6, 4, 4])
    sheet = both.alike()["sheet"][2]
    assert "A taste of old coins" in sheet
    assert "Queasy" not in sheet


@pytest.mark.slow
def test_a_tick_that_could_kill_does_not_stop_the_clock(twins):
    both = twins("wasteland-rads")
    for table, dose in ((both.plain, 800), (both.secret, 985)):
        table.do(Correct(table.ids["Behzed"], numbers={"dose": dose}))
        table.expose("Behzed", "faint", 2 * HOUR, dose=[1] * 12)
    assert not both.secret.world.campaign.until
    both.alike()


@pytest.mark.slow
def test_a_dosimeter_tells_the_count_and_nothing_of_how_it_came(twins):
    both = twins("pathfinder-1e")
    for table in (both.plain, both.secret):
        table.give("dosimeter", "Behzed")
    both.plain.expose("Behzed", "low", 3, save=[20, 20, 2])
    both.secret.do(Wait(3))
    both.secret.do(Hit(both.secret.who("Behzed"), "1"))
    assert "the dosimeter reads 1 Con drain" in both.alike()["sheet"][2]
    for table, level in ((both.plain, "low"), (both.secret, "severe")):
        table.expose("Behzed", level, 2, save=[20, 20])
    both.alike()
    both.secret.do(Hit(both.secret.who("Behzed"), "1"))
    with pytest.raises(AssertionError):
        both.alike()


@pytest.mark.slow
def test_a_dosimeter_does_not_tell_when_a_tick_fell(twins):
    both = twins("pathfinder-1e")
    for table, saves in ((both.plain, [20] * 9 + [2]), (both.secret, [2] + [20] * 9)):
        table.give("dosimeter", "Behzed")
        table.do(Hit(table.who("Behzed"), "1"))
        table.expose("Behzed", "low", 10, save=saves)
    assert "the dosimeter reads 2 Con drain" in both.alike()["sheet"][2]
