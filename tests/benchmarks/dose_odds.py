"""The dose mechanic's odds beside icepool's. Both start from the number of ticks, and give the
chance of each stage and the dose to expect."""

from functools import cache

import icepool

from rules.engine.character import StatBlock
from rules.homebrew.library import built_in
from rules.mechanics.dose.character import DoseCharacter, Protection
from rules.mechanics.dose.odds import after_steps
from rules.mechanics.dose.schedule import Ticks
from rules.odds import base
from rules.odds.base import Budget
from tests.benchmarks.measure import medians, ratio, verdict

PATHFINDER, WASTELAND = built_in("pathfinder-1e"), built_in("wasteland-rads")
CON, SAVE = 14, 4
RUNS = 5


def ours(rules, level, ticks, dose):
    base._kept_distribution.cache_clear()
    character = DoseCharacter("a", 0, StatBlock("a", CON, SAVE), dose=dose)
    steps = [Ticks(rules.level(level), Protection(), ticks)]
    odds = after_steps(rules, character, steps, Budget(10**6))
    return [*odds.spread, odds.gain("dose")]


def figures(doses, thresholds):
    stages = doses.map(lambda dose: sum(dose >= at for at in thresholds))
    return [
        *(float(stages.probability(n)) for n in range(len(thresholds) + 1)),
        float(doses.mean()),
    ]


def low_with_icepool():
    """Keeping each dose's die, in its lowest terms, makes icepool 16 times as quick."""

    @cache
    def tick(dose):
        if dose >= CON:
            return dose
        bonus = SAVE + (CON - dose) // 2 - CON // 2
        return icepool.d20.map(lambda n: dose + (n == 1 or (n != 20 and n + bonus < 13))).simplify()

    return figures(icepool.Die([0]).map(tick, repeat=100, star=False), [CON])


def hot_with_icepool():
    gain = 3 @ icepool.d6

    @cache
    def tick(dose):
        return dose if dose >= 1000 else dose + gain

    doses = icepool.Die([400]).map(tick, repeat=60, star=False)
    return figures(doses, [200, 400, 600, 800, 1000])


def in_a_row(work):
    """Work of under a millisecond would otherwise be timed on its neighbour's cold caches."""
    return lambda: [work() for _ in range(RUNS)]


def run():
    for label, own, other, target in (
        (
            "10 minutes at Pathfinder's Low",
            lambda: ours(PATHFINDER, "low", 100, 0),
            low_with_icepool,
            12,
        ),
        (
            "an hour at Hot from 400 rads",
            lambda: ours(WASTELAND, "hot", 60, 400),
            hot_with_icepool,
            20,
        ),
    ):
        gap = max(abs(a - b) for a, b in zip(own(), other(), strict=True))
        fast, slow = medians(in_a_row(own), in_a_row(other), repeats=5)
        yield ratio(f"icepool / ours, {label}", slow / RUNS, fast / RUNS, at_least=target)
        yield f"  The two differ by {gap:.1e} (at most 1e-9: {verdict(gap <= 1e-9)})"
