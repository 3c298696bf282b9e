"""A ruleset's deadliness for one sample character."""

from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from rules.engine.state import StatBlock
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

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


def heat_map(rules: Ruleset, con: int, save: int) -> HeatMap | None:
    sample = mechanic_of(rules).new_character("", 0, StatBlock("", con, save))
    return display_of(rules).odds.heat_map(rules, sample)
