"""The solved course of a sickness, against playing out every possibility day by day."""

import random
from collections import defaultdict

import numpy as np
import pytest

from rules.dice.expressions import parse_dice
from rules.mechanics.disease.course import effort, solve
from rules.mechanics.disease.play import PASSES_TO_RECOVER
from rules.odds.base import distribution
from rules.odds.forecast import EXACT_STEPS
from rules.ruleset import Severity


def sickness(passed, failed, drain):
    return Severity("s", "S", 15, pass_damage=passed, fail_damage=failed, drain=drain)


def day_by_day(severity, passing, drain, streak, con):
    """The chance of staying above each floor, and the drain to expect."""
    top = len(passing)
    stays_above, expected_drain = np.zeros(top), 0
    sick = {(drain, streak, con, con): 1}
    while sum(sick.values()) > 1e-13:
        tomorrow = defaultdict(float)
        for (drain, streak, con, lowest), chance in sick.items():
            rested = min(con + 1, top - drain)
            for dice, new_streak, save_chance in (
                (severity.pass_damage, streak + 1, passing[rested - 1]),
                (severity.fail_damage, 0, 1 - passing[rested - 1]),
            ):
                for points, roll_chance in distribution(parse_dice(dice)):
                    share, left = chance * save_chance * roll_chance, rested - points
                    new_drain = drain
                    if severity.drain and new_streak == 0 and points > 0:
                        new_drain += 1
                        expected_drain += share
                    if left <= 0:
                        continue
                    if new_streak == PASSES_TO_RECOVER:
                        stays_above[: min(lowest, left)] += share
                    else:
                        tomorrow[new_drain, new_streak, left, min(lowest, left)] += share
        sick = tomorrow
    return stays_above, expected_drain


@pytest.mark.parametrize("top", [1, 2, 9])
@pytest.mark.parametrize("drains", [False, True])
@pytest.mark.parametrize(
    ("passed", "failed"),
    [("0", "0"), ("0", "1"), ("0", "1d4-2"), ("1d4-2", "1d6-1"), ("1d6-2", "2d6"), ("2", "1d2x10")],
)
def test_a_course_agrees_with_playing_it_day_by_day(passed, failed, drains, top):
    chooser = random.Random(f"{passed} {failed} {drains} {top}")
    severity = sickness(passed, failed, drains)
    passing = tuple(chooser.uniform(0.3, 0.95) for _ in range(top))
    course = solve(severity, passing)
    for streak in range(PASSES_TO_RECOVER):
        drain = chooser.randrange(top) if drains else 0
        for drained, con in ((0, top), (drain, chooser.randint(1, top - drain))):
            stays_above, to_come = day_by_day(severity, passing, drained, streak, con)
            where = drained, streak, con - 1
            assert course.stays_above[where] == pytest.approx(stays_above, abs=1e-9)
            assert course.drain[where] == pytest.approx(to_come, abs=1e-9)


def test_a_harmless_sickness_that_lasts_for_years_lowers_nobody():
    course = solve(sickness("0", "0", drain=False), (1 / 400,) * 99)
    assert course.stays_above[0, 0] == pytest.approx(np.tri(99), abs=1e-9)


@pytest.mark.parametrize("drains", [False, True])
def test_an_ordinary_course_is_free(drains):
    assert effort(40, sickness("1d6-2", "2d6", drains)) == 0


@pytest.mark.parametrize(("failed", "drains"), [("2d6", False), ("2d6", True), ("1d6-1", True)])
def test_the_largest_course_is_charged_and_fits_the_budget(failed, drains):
    assert 0 < effort(99, sickness("0", failed, drains)) < EXACT_STEPS
