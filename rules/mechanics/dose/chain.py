"""This follows the chance of every state of a character through a plan's steps.

A state is whether a save has failed, the rises, and the dose. Doses past the last at which
anything changes share one state, so the dose to expect is added up as it is gained.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.dice.cup import own_test
from rules.mechanics.dose import ticks
from rules.mechanics.dose.character import DoseCharacter, Protection
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset
from rules.mechanics.dose.schedule import DoseStep, Recover, Ticks
from rules.odds.base import Budget

Chances = NDArray[np.float64]
Numbers = NDArray[np.int64]
MOST_STATES_SQUARED = 120
"""With no more, many ticks are taken at once, as a power of their matrix."""
MOVES_A_STEP = 600
"""This many moves cost as much as one step of the budget."""
STEPS_A_SAVE = 5
NEGLIGIBLE = 1e-15


class Moves(NamedTuple):
    """Moves are the ways in which chance flows from state to state in one step."""

    sources: Numbers
    targets: Numbers
    chances: Chances
    gains: Chances
    """Each state can expect to add this to the dose."""


class Chain:
    def __init__(
        self,
        rules: DoseRuleset,
        character: DoseCharacter,
        steps: Sequence[DoseStep],
        budget: Budget,
    ) -> None:
        self._rules = rules
        self._stats = character.stats
        self._budget = budget
        self._thresholds = rules.thresholds(character.stats)
        runs = [step for step in steps if isinstance(step, Ticks)]
        saves = [run for run in runs if run.level.dc is not None]
        recovered = sum(step.amount for step in steps if isinstance(step, Recover))
        self._top = self._highest_dose(character.dose, runs, recovered)
        self._bottom = max(0, min(self._top, character.dose) - recovered)
        self._most_rises = self._highest_rises(character.rises, saves)
        self._shape = 2 if saves else 1, self._most_rises + 1, self._top - self._bottom + 1
        self._size = self._shape[0] * self._shape[1] * self._shape[2]
        budget.spend(self._size // 100)
        self._failed, self._rises, places = np.indices(self._shape).reshape(3, -1)
        self._doses = places + self._bottom
        self._stages = np.zeros(self._size, dtype=np.int64)
        for number, threshold in enumerate(self._thresholds, start=1):
            self._stages[self._doses >= threshold] = number
        self._dead = np.array([False, *(stage.dead for stage in rules.stages)])[self._stages]
        self._known: dict[tuple[DoseLevel, Protection], Moves] = {}

        self._mass = np.zeros(self._size)
        self._mass[self._state(0, np.array(character.rises), np.array(character.dose))] = 1
        self.gained = 0.0
        for step in steps:
            if isinstance(step, Ticks):
                self._tick(step)
            else:
                self._pass_clear_time(step)

    @property
    def stages(self) -> tuple[float, ...]:
        """Returns the chance of each stage, from none."""
        return tuple(np.bincount(self._stages, self._mass, len(self._thresholds) + 1).tolist())

    @property
    def fail(self) -> float:
        return float(self._mass @ self._failed)

    def _highest_dose(self, dose: int, runs: Sequence[Ticks], recovered: int) -> int:
        """Returns the dose from which no higher one fares differently, whatever is recovered."""
        rules = self._rules
        highs = [ticks.highest_gain(rules, run.level) for run in runs]
        last = max([1, *self._thresholds, self._stats.con if rules.drains_con else 0])
        if not (rules.stages and rules.stages[-1].dead):
            raised_to = (high for high, run in zip(highs, runs, strict=True) if run.level.at_least)
            last = max([last, *raised_to]) + recovered
        return min(last, dose + sum(n * run.number for n, run in zip(highs, runs, strict=True)))

    def _highest_rises(self, rises: int, saves: Sequence[Ticks]) -> int:
        """Returns the rises from which the DC is so high that no save fares differently."""
        if not self._rules.dc_rise or not saves:
            return 0
        own = own_test(self._rules.style, self._stats.save)
        bonus = own.bonus + max([0, *(stage.save for stage in self._rules.stages)])
        hopeless = max(
            own.thrown.highest_total(bonus + sum(n for _, n in protection.modifiers))
            + (level.bad_miss or 1) - (level.dc or 0)
            for level, protection, _ in saves
        )  # fmt: skip
        reachable = rises + sum(run.number for run in saves)
        return max(0, min(reachable, hopeless // self._rules.dc_rise + 1))

    def _state(self, failed: Numbers | int, rises: Numbers, doses: Numbers) -> Numbers:
        row = failed * self._shape[1] + np.minimum(rises, self._most_rises)
        return np.asarray(row * self._shape[2] + np.minimum(doses, self._top) - self._bottom)

    def _pass_clear_time(self, step: DoseStep) -> None:
        self._budget.spend(10 + self._size // 100)
        doses = self._doses
        rises = self._rises
        if isinstance(step, Recover):
            doses = np.where(self._dead, doses, np.maximum(doses - step.amount, self._bottom))
            if self._rules.rise_on == "pass":
                rises = np.where((doses == 0) & (self._doses > 0), 0, rises)
        elif self._rules.rise_on == "save":
            rises = np.zeros_like(rises)
        self.gained += float(self._mass @ (doses - self._doses))
        self._mass = self._summed(self._state(self._failed, rises, doses), self._mass)

    def _summed(self, states: Numbers, chances: Chances) -> Chances:
        return np.asarray(np.bincount(states, chances, self._size), dtype=np.float64)

    def _tick(self, run: Ticks) -> None:
        if (run.level, run.protection) not in self._known:
            self._known[run.level, run.protection] = self._moves(run.level, run.protection)
        moves = self._known[run.level, run.protection]
        if self._size <= MOST_STATES_SQUARED:
            self._tick_by_squaring(moves, run.number)
            return
        for done in range(1, run.number + 1):
            self._budget.spend(3 + len(moves.sources) // MOVES_A_STEP)
            before = self._mass
            self._mass = self._summed(moves.targets, before[moves.sources] * moves.chances)
            self.gained += float(before @ moves.gains)
            if done % 8 == 0 and np.abs(self._mass - before).max() < NEGLIGIBLE:
                self.gained += float(self._mass @ moves.gains) * (run.number - done)
                return

    def _tick_by_squaring(self, moves: Moves, number: int) -> None:
        """Takes many ticks at once. The matrix's last row and column add up what is gained."""
        side = self._size + 1
        self._budget.spend(number.bit_length() * (2 + side**3 // 20_000))
        cells = np.bincount(moves.sources * side + moves.targets, moves.chances, side * side)
        matrix = np.asarray(cells, dtype=np.float64).reshape(side, side)
        matrix[:-1, -1] = moves.gains
        matrix[-1, -1] = 1
        after = self._mass @ np.linalg.matrix_power(matrix, number)[:-1]
        self._mass = after[:-1]
        self.gained += float(after[-1])

    def _moves(self, level: DoseLevel, protection: Protection) -> Moves:
        dead = np.flatnonzero(self._dead)
        gains = np.zeros(self._size)
        ways = [(dead, dead, np.ones(len(dead)))]
        for result, likelihood in self._results(level, protection).items():
            states = np.flatnonzero(likelihood)
            amounts, shares = self._amounts(ticks.gain_on(self._rules, level, result), protection)
            self._budget.spend(10 + 4 * len(states) * len(amounts) // MOVES_A_STEP)
            doses = self._doses[states, None]
            after = np.maximum(doses, amounts) if level.at_least else doses + amounts
            failed = self._failed[states, None]
            rises = self._rises[states, None]
            if level.dc is not None:
                failed = failed | (result != "success")
                rises = rises + ticks.adds_a_rise(self._rules, result)
            targets = self._state(failed, rises, after)
            chances = likelihood[states, None] * shares
            ways.append((states.repeat(len(amounts)), targets.ravel(), chances.ravel()))
            gains[states] += likelihood[states] * ((after - doses) @ shares)
        sources, targets, chances = map(np.concatenate, zip(*ways, strict=True))
        return Moves(sources, targets, chances, gains)

    def _amounts(self, gain: ticks.Gain | None, protection: Protection) -> tuple[Numbers, Chances]:
        shares: dict[int, float] = defaultdict(float)
        self._budget.spend((gain.dice.high - gain.dice.low) // 4 if gain else 0)
        for amount, chance in gain.amounts(protection) if gain else [(0, 1)]:
            shares[amount] += chance
        return np.array(list(shares)), np.array(list(shares.values()))

    def _results(self, level: DoseLevel, protection: Protection) -> dict[ticks.Result, Chances]:
        """Returns the chance of each result, for each state in which they are alive."""
        alive = 1.0 - self._dead
        if level.dc is None:
            return {"failure": alive}
        rules = self._rules
        stats = self._stats
        doses = self._doses[: self._shape[2]]
        # Past their Con, no more modifier is lost.
        lost = [ticks.modifier_lost(rules, stats, n) for n in doses[: stats.con + 1].tolist()]
        lost += lost[-1:] * (len(doses) - len(lost))
        standings = list(zip(self._stages[: len(doses)].tolist(), lost, strict=True))
        places = {standing: place for place, standing in enumerate(dict.fromkeys(standings))}
        self._budget.spend(STEPS_A_SAVE * len(places) * self._shape[1] + len(doses) // 10)
        table = np.zeros((len(ticks.RESULTS), self._shape[1], len(places)))
        for rises in range(self._shape[1]):
            dc = ticks.dc_of(rules, level, rises)
            for (number, drained), place in places.items():
                stage = rules.stage_numbered(number)
                test = ticks.save_test(rules, level, dc, stats, stage, drained, protection)
                for result, chance in ticks.chances(rules, level, test).items():
                    table[ticks.RESULTS.index(result), rises, place] = chance
        columns = np.array([places[standing] for standing in standings])
        by_state = table[:, self._rises, columns[self._doses - self._bottom]] * alive
        return {r: row for r, row in zip(ticks.RESULTS, by_state, strict=True) if row.any()}
