"""A campaign's own tables, for the Rules page."""

from dataclasses import dataclass

from campaigns.mechanics.registry import display_of
from campaigns.presenters.phrases import Phrase
from rules.ruleset import Ruleset


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[Phrase]]


def grids(rules: Ruleset) -> list[Grid]:
    return [grid for grid in display_of(rules).tables.grids(rules) if grid.rows]
