from collections.abc import Sequence

from rules.engine.events import Event
from rules.engine.rehearsal import Rehearsal
from rules.engine.state import World
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.patient import Patient
from rules.mechanics.disease.play import DiseaseHarm
from rules.mechanics.grid.schedule import GridOdds, steps_of
from rules.odds.base import Budget, Odds
from rules.odds.model import Fate
from rules.ruleset import Ruleset

COST_OF_A_LASTING_POINT = 1 / 20


class _HealingBeforeSaves(DiseaseHarm):
    """The odds assume that a point heals before each save, in place of the plan's own rests."""

    def before_daily_save(self, character: DiseaseCharacter) -> None:
        character.damage = max(0, character.damage - 1)

    def can_heal(self, character: DiseaseCharacter) -> bool:
        return False


class DiseaseOdds(GridOdds[DiseaseCharacter]):
    """The spread is of the lowest Con reached."""

    simulated_harm = _HealingBeforeSaves()

    def highest_value(self, rules: Ruleset, character: DiseaseCharacter) -> int:
        return character.stats.con

    def fate(
        self,
        rules: Ruleset,
        start: DiseaseCharacter,
        end: DiseaseCharacter,
        events: Sequence[Event],
    ) -> Fate:
        lowest = min([start.con, *(event.numbers["con"] for event in events)])
        gains = ("creep", end.creep - start.creep), ("drain", end.drain - start.drain)
        return Fate(lowest, gains)

    def cost(self, odds: Odds) -> float:
        lasting = odds.gain("creep") + odds.gain("drain")
        return 1 - super().cost(odds) + lasting * COST_OF_A_LASTING_POINT

    def is_ailing(self, character: DiseaseCharacter) -> bool:
        return bool(character.sickness or character.pending)

    def exact(
        self,
        world: World,
        rules: Ruleset,
        character: DiseaseCharacter,
        plan: Rehearsal | None,
        budget: Budget,
    ) -> Odds:
        return Patient(rules, character, budget).odds(steps_of(plan, character.id))
