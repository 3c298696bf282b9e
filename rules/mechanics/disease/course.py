"""This finds the odds of a sickness, from its next daily save to its end.

Each day the patient heals 1 Con, saves, and takes the damage for a pass or a failure. What
happens next depends only on their Con, their drain and their streak of passes, so the sickness
is a Markov chain, which ends in recovery or death.

We want the distribution of the lowest Con that they reach. So for every *floor* from 0 up we
find the chance that they recover without Con ever falling to that floor or below it. For floor 0
that is simply the chance to survive. Three facts keep this quick:

1. Drain never falls. The states with one value of drain form a *stage*, and a patient leaves a
   stage only by recovering, by dying, or for the next stage. So we solve the stages one at a
   time, from the most drain to the least. A sickness that drains nothing has one stage.
2. If every failure drains, a patient stays in a stage only for as long as they pass. We can then
   work backwards from the last pass, with no equations to solve: see `_without_relapses`.
3. Otherwise a patient can go round in circles, which takes a system of equations. But Con rises
   by at most 1 a day, so one matrix inverse serves every floor: see `_with_relapses`.

Along an axis of Con, index 0 is Con 1. Death has no index: it is whatever chance is missing.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.dice.expressions import parse_dice
from rules.mechanics.disease.play import PASSES_TO_RECOVER as STREAKS
from rules.odds.base import distribution
from rules.ruleset import Severity

Array = NDArray[np.float64]

FREE_STEPS = 500
"""A solve this quick, about 1.5 ms, is not charged. It comes last, so refusing it would throw
away a nearly finished exact answer for a simulation that costs far more."""


@dataclass(frozen=True)
class Solution:
    stays_above: Array
    """This is the chance that Con stays above a floor, by drain, passes, Con − 1 and floor."""
    drain: Array
    """This is the drain still to come, by drain, passes and Con − 1."""


class _Day(NamedTuple):
    """These are the ways that a day can go. A matrix holds chances, by Con before and Con after."""

    passes: Array
    relapses: Array
    """The save fails but drains nothing, so the streak starts again in the same stage."""
    drains: Array
    """The save fails and drains a point, which leads to the next stage."""
    drain_chance: Array
    """It is by Con before. Unlike `drains`, it includes the failures that kill."""

    def after_rest(self, top: int) -> "_Day":
        """Returns the same day when it begins with healing 1 Con, to no more than `top`."""
        rested = np.minimum(np.arange(1, top + 1), top - 1)
        return _Day(
            self.passes[rested, :top],
            self.relapses[rested, :top],
            self.drains[rested, :top],
            self.drain_chance[rested],
        )


def effort(top: int, severity: Severity) -> int:
    """Returns what `solve` costs for a Con of `top`, in steps of a work budget.

    A stage has a fixed cost, and one that grows with the size of its matrices. The numbers are
    fitted to measured times for Con 1 to 99.
    """
    sizes = range(1, top + 1) if severity.drain else [top]
    if _can_relapse(severity):
        steps = sum(28 + size**2 / 12 for size in sizes)
    else:
        steps = sum(8 + size**2 / 140 for size in sizes)
    return round(steps) if steps > FREE_STEPS else 0


def solve(severity: Severity, passing: tuple[float, ...]) -> Solution:
    """Solves a sickness. `passing` is the chance to pass at each Con from 1 up to the most that
    rest can restore. Drain is counted from there."""
    top = len(passing)
    stages = top if severity.drain else 1
    solve_stage = _with_relapses if _can_relapse(severity) else _without_relapses
    save = _daily_save(severity, np.array(passing))
    # By Con and floor: 1 where that Con is above that floor, and otherwise 0.
    is_above = np.tri(top)
    # One stage more than can be reached, all zeros, gives the last stage a next one to read.
    stays_above = np.zeros((stages + 1, STREAKS, top, top))
    drain = np.zeros((stages + 1, STREAKS, top))
    for stage in reversed(range(stages)):
        size = top - stage
        day = save.after_rest(size)
        # What a draining failure leads to is known: the next stage, with a streak of 0.
        above_by_draining = day.drains @ stays_above[stage + 1, 0, :size, :size]
        drain_by_draining = day.drain_chance + day.drains @ drain[stage + 1, 0, :size]
        stays_above[stage, :, :size, :size], drain[stage, :, :size] = solve_stage(
            day, is_above[:size, :size], above_by_draining, drain_by_draining
        )
    return Solution(stays_above, drain)


def _can_relapse(severity: Severity) -> bool:
    """Returns whether a failure can drain nothing. One that does no damage never drains."""
    return not severity.drain or parse_dice(severity.fail_damage).low <= 0


def _daily_save(severity: Severity, passing: Array) -> _Day:
    """Returns a day without its rest: just the save and its damage."""
    top = len(passing)
    failing = 1 - passing
    passes = passing[:, None] * _damage(severity.pass_damage, top)
    fail_damage = _damage(severity.fail_damage, top)
    fails = failing[:, None] * fail_damage
    if not severity.drain:
        return _Day(passes, fails, np.zeros((top, top)), np.zeros(top))
    unharmed = failing * fail_damage[0, 0]
    relapses = np.diag(unharmed)
    return _Day(passes, relapses, fails - relapses, failing - unharmed)


def _damage(dice: str, top: int) -> Array:
    """Returns the chance that the dice take just the difference, by Con before and Con after."""
    chances = np.zeros(top)
    for points, chance in distribution(parse_dice(dice)):
        if points < top:
            chances[points] = chance
    cons = np.arange(top)
    lost = cons[:, None] - cons
    return np.where(lost >= 0, chances[lost], 0)


def _without_relapses(
    day: _Day, is_above: Array, above_by_draining: Array, drain_by_draining: Array
) -> tuple[Array, Array]:
    """Solves one stage, where each day either drains or lengthens the streak."""
    size = len(is_above)
    stays_above = np.empty((STREAKS, size, size))
    drain = np.empty((STREAKS, size))
    # After the last pass the patient is well: their Con falls no further and no drain is to come.
    above_after_pass = is_above
    drain_after_pass = np.zeros(size)
    for streak in reversed(range(STREAKS)):
        stays_above[streak] = is_above * (above_by_draining + day.passes @ above_after_pass)
        drain[streak] = drain_by_draining + day.passes @ drain_after_pass
        above_after_pass = stays_above[streak]
        drain_after_pass = drain[streak]
    return stays_above, drain


def _with_relapses(
    day: _Day, is_above: Array, above_by_draining: Array, drain_by_draining: Array
) -> tuple[Array, Array]:
    """Solves one stage, where a patient can come back to a state that they were in.

    The chance of leaving the stage in some way is a sum over its states: the days that the
    patient can expect to begin in that state, times the chance of leaving so on such a day.
    """
    visits = _expected_visits(day)
    drain = visits.sum(axis=2) @ drain_by_draining
    # The chance to leave the stage above the floor and stay above it from then on, whatever Con
    # did before. A draining failure can come at any streak, but recovery only at the longest.
    above_by_recovering = day.passes @ is_above
    leaves_above = visits.sum(axis=2) @ above_by_draining + visits[:, :, -1] @ above_by_recovering
    stays_above = leaves_above - _dips_first(visits, leaves_above)
    return is_above * stays_above, drain


def _expected_visits(day: _Day) -> Array:
    """Returns, by streak and Con now, then by another streak and Con: how many days the patient can
    expect to begin in that other state, today included, before they leave the stage.

    If Q holds the chances of one day's moves, this is I + Q + Q² + …, the inverse of I − Q.
    """
    size = len(day.passes)
    moves = np.zeros((STREAKS, size, STREAKS, size))
    moves[:, :, 0] = day.relapses
    for streak in range(STREAKS - 1):
        moves[streak, :, streak + 1] = day.passes
    states = STREAKS * size
    visits = np.linalg.inv(np.eye(states) - moves.reshape(states, states))
    return np.asarray(visits, dtype=np.float64).reshape(moves.shape)


def _dips_first(visits: Array, leaves_above: Array) -> Array:
    """Returns the part of `leaves_above` in which Con first falls to the floor or below it.

    Con climbs back by at most 1 a day, so such a patient must begin some day with Con exactly
    at the floor. The part is therefore the chance of arriving there, times `leaves_above` from
    there, summed over the streaks that they can first arrive with.

    Every visit to the floor follows a first arrival, so
        visits(start → floor) = arrival(start → floor) @ visits(floor → floor)
    and the part that we want is
        visits(start → floor) @ inverse of visits(floor → floor) @ leaves_above(floor).
    The matrix to invert has only a row and a column for each streak.
    """
    # Floor 0 is death, from which nobody climbs back. Any other floor is the Con at `floor - 1`.
    floors = np.arange(1, leaves_above.shape[-1])
    cons = floors - 1
    returns = visits[:, cons, :, cons]  # By floor, streak and streak.
    from_floor = leaves_above[:, cons, floors].T  # By floor and streak.
    per_visit = np.linalg.solve(returns, from_floor[:, :, None])[:, :, 0]
    dips = np.zeros_like(leaves_above)
    for streak in range(STREAKS):
        dips[:, :, 1:] += visits[:, :, streak, :-1] * per_visit[:, streak]
    return dips
