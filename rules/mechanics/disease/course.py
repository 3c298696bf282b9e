"""A sickness from its next daily save to its end, solved as an absorbing chain.

A state is Con, drain and passes in a row. Drain never falls, so the chain is solved one value
of drain at a time, from the highest. Each solve is done for every floor of Con at once, which
gives the chance of never sinking below that floor.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.dice.expressions import parse_dice
from rules.mechanics.disease.play import PASSES_TO_RECOVER as STREAKS
from rules.odds.base import distribution
from rules.ruleset import Severity

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Course:
    stays_above: Array
    """By drain, passes, Con − 1 and floor: the chance that Con always stays above the floor."""
    drain: Array
    """By drain, passes and Con − 1: the drain still to come."""


def effort(top: int, severity: Severity) -> int:
    """In steps of a work budget."""
    return top**4 * (top // 5 + 1 if severity.drain else 1) // 50_000


@lru_cache(maxsize=128)
def solve(severity: Severity, passing: tuple[float, ...]) -> Course:
    """`passing` is the chance to pass at each Con from 1 up to the most that rest can restore.
    Drain is counted from there. One point heals before each save."""
    top = len(passing)
    passes, fails = (_losses(dice, top) for dice in (severity.pass_damage, severity.fail_damage))
    unharmed = np.diag(np.diag(fails))
    harms = 1 - fails[0, 0] if severity.drain else 0
    blocks = top if severity.drain else 1
    above, drain = np.zeros((blocks + 1, STREAKS, top, top)), np.zeros((blocks + 1, STREAKS, top))
    for drained in reversed(range(blocks)):
        size = top - drained
        rested = np.minimum(np.arange(size) + 1, size - 1)
        chance = np.array(passing)[rested, None]
        passed = chance * passes[rested, :size]
        failed = (1 - chance) * (unharmed if severity.drain else fails)[rested, :size]
        drains = (1 - chance) * (fails - unharmed)[rested, :size] * severity.drain
        stay = np.zeros((STREAKS, size, STREAKS, size))
        stay[:, :, 0] = failed
        for streak in range(STREAKS - 1):
            stay[streak, :, streak + 1] = passed
        alive = np.arange(size)[:, None] >= np.arange(size)
        leave = np.repeat((drains @ above[drained + 1, 0, :size, :size])[None], STREAKS, axis=0)
        leave[-1] += passed @ alive
        chain = stay.reshape(STREAKS * size, -1)
        mask = np.tile(alive, (STREAKS, 1)).T
        systems = np.eye(len(chain)) - chain * mask[:, :, None] * mask[:, None, :]
        ends = leave.reshape(-1, size).T * mask
        found = np.linalg.solve(systems, ends[:, :, None])[:, :, 0]
        above[drained, :, :size, :size] = found.T.reshape(STREAKS, size, size)
        if severity.drain:
            costs = (1 - chance[:, 0]) * harms + drains @ drain[drained + 1, 0, :size]
            drain[drained, :, :size] = np.linalg.solve(systems[0], np.tile(costs, STREAKS)).reshape(
                STREAKS, size
            )
    return Course(above, drain)


def _losses(dice: str, top: int) -> Array:
    """From each Con to each lower one. What a row lacks of 1 is the chance of death."""
    table = np.zeros((top, top))
    for points, chance in distribution(parse_dice(dice)):
        table += chance * np.eye(top, k=-points)
    return table
