"""Describes a ruleset in a line, and lists its tables for the Rules page."""

from campaigns import models
from campaigns.core.presenters.figures import Grid
from campaigns.core.registry import display_of
from rules.ruleset import Ruleset

_BUILT_IN_LINES = {
    "ground-zero": "Fortitude saves, Con damage that comes days later, and Creep.",
    "d20-modern-5e": "Constitution saves, exhaustion, radiation damage and spells.",
    "pathfinder-1e": "A Fortitude save every round, or lose Con for good.",
    "starfinder-1e": "A Fortitude save every round, or one more step down a poison track.",
    "cepheus": "For 2d6 science fiction: rads add up by the hour, and never fade.",
    "wasteland-rads": "For any game: no saves, and rads that add up to death at 1,000.",
}


def grids(rules: Ruleset) -> list[Grid]:
    return [grid for grid in display_of(rules).tables.grids(rules) if grid.rows]


def in_a_line(row: models.Ruleset) -> str:
    return _BUILT_IN_LINES.get(row.built_in or "") or f"{row.get_mechanic_display()}."
