"""A ruleset's deadliness, level by time, for one sample character."""

from dataclasses import dataclass

from campaigns.presenters.odds import forecasting, percent
from rules.engine.state import Character, Options, StatBlock
from rules.mechanics.disease.odds import Patient
from rules.mechanics.exhaustion.odds import after_steps
from rules.odds.base import Budget, Odds, TooTangledError
from rules.odds.forecast import EXACT_STEPS
from rules.odds.schedule import Step
from rules.ruleset import Ruleset, Severity
from rules.units.clock import format_span

SHADES = 5


@dataclass(frozen=True)
class Cell:
    text: str
    shade: int


@dataclass(frozen=True)
class HeatMap:
    measure: str
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]


def heat_map(rules: Ruleset, con: int, save: int) -> HeatMap:
    """One stay gives one save, so a cell's odds are those of its severity."""
    sample = Character("", 0, StatBlock("", con, save))
    cells = {None: Cell("—", 0)} | {s.key: _cell(rules, sample, s) for s in rules.severities}
    measure = (
        "The chance of death, untreated, with 1 Con healed before each daily save."
        if rules.mechanic == "disease"
        else "The levels of exhaustion to expect."
    )
    rows = [(level.name, [cells[key] for key in level.cells]) for level in rules.levels]
    return HeatMap(measure, list(map(format_span, rules.columns)), rows)


def _cell(rules: Ruleset, sample: Character, severity: Severity) -> Cell:
    with forecasting():
        return _worked_out(rules, sample, severity)
    return Cell("no odds", 0)


def _worked_out(rules: Ruleset, sample: Character, severity: Severity) -> Cell:
    steps = [Step(0, 1, rules.levels[0].key, 1, severity)]
    if rules.mechanic == "exhaustion":
        odds: Odds = after_steps(Options(), sample, steps)
        return Cell(f"{odds.mean:.1f}", min(SHADES, round(odds.mean + 0.45)))
    try:
        odds = Patient(rules, sample, Budget(EXACT_STEPS)).odds(steps)
    except TooTangledError:
        return Cell("?", 0)
    return Cell(
        percent(odds.death), sum(odds.death >= edge for edge in (0.005, 0.05, 0.25, 0.5, 0.9))
    )
