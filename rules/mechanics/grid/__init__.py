"""Disease and exhaustion both look a day's exposure up in a grid of level by time."""

from collections.abc import Iterator

from rules.mechanics.grid.harm import G, HarmlessGrid
from rules.mechanics.grid.validation import oddities, problems
from rules.mechanics.protocol import Mechanic
from rules.ruleset import Ruleset


class GridMechanic(Mechanic[G]):
    harmless = HarmlessGrid()

    def problems(self, rules: Ruleset) -> Iterator[str]:
        return problems(rules)

    def oddities(self, rules: Ruleset) -> Iterator[str]:
        return oddities(rules)
