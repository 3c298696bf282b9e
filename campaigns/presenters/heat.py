"""A ruleset's deadliness for one sample character."""

from campaigns.core.presenters.figures import HeatMap
from campaigns.core.registry import display_of
from rules.engine.state import StatBlock
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


def heat_map(rules: Ruleset, con: int, save: int) -> HeatMap | None:
    sample = mechanic_of(rules).new_character("", 0, StatBlock("", con, save))
    return display_of(rules).odds.heat_map(rules, sample)
