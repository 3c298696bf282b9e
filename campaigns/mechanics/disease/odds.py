from collections.abc import Iterator, Sequence

from campaigns.core.presenters.crowds import named
from campaigns.core.presenters.figures import Cell
from campaigns.core.presenters.odds import percent
from campaigns.mechanics.grid.odds import GridOddsDisplay
from rules.engine.state import Character
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.play import already_sick
from rules.odds.base import Odds
from rules.ruleset import Ruleset


class DiseaseOddsDisplay(GridOddsDisplay):
    caption, higher_is_better = "Lowest Con", True
    assumptions = "To the sickness’s end, untreated, healing 1 Con before each daily save."
    gain_names = {"creep": "Creep", "drain": "drain"}
    heat_measure = "The chance of death, untreated, with 1 Con healed before each daily save."

    def heat_cell(self, odds: Odds) -> Cell:
        passed = [edge for edge in (0.005, 0.05, 0.25, 0.5, 0.9) if odds.death >= edge]
        return Cell(percent(odds.death), len(passed))

    def is_spared(self, rules: Ruleset, character: Character, severity: str) -> bool:
        return isinstance(character, DiseaseCharacter) and already_sick(rules, character, severity)

    def route_cost(self, odds: Odds) -> str:
        return f"Creep +{odds.gain('creep'):z.1f}"

    def route_notes(self, party: Sequence[DiseaseCharacter]) -> Iterator[str]:
        if sick := [character for character in party if character.sickness]:
            yield f"The odds count the sickness already in {named(sick)}."
        yield from super().route_notes(party)
