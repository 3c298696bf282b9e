"""Radiation as a disease: Fortitude saves, incubation, Con damage and Creep."""

from rules.actions.health import Treat
from rules.engine.game import Game
from rules.gear import Gear
from rules.mechanics.disease import treatment as treating
from rules.mechanics.disease.book import DiseaseBook
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.events import EVENTS
from rules.mechanics.disease.odds import DiseaseOdds
from rules.mechanics.disease.play import DiseaseHarm
from rules.mechanics.grid.harm import Settled
from rules.mechanics.grid.mechanic import GridMechanic
from rules.ruleset import Ruleset


class Disease(GridMechanic[DiseaseCharacter]):
    key = "disease"
    label = "Disease: Fortitude saves, Con damage and Creep"
    character_type = DiseaseCharacter
    harm = DiseaseHarm()
    odds = DiseaseOdds()
    book = DiseaseBook()

    tables = ("columns", "levels", "severities", "stages")
    level_fields = ("creep",)
    stat_fields = ("creep_threshold", "ac")
    gear_fields = ("cures", "cure_delay", "heals_damage", "heals_drain", "heals_creep")
    options = ("mixed_levels",)
    rests = ("night", "bed", "care")

    events = (Settled, *EVENTS)
    actions = (treating.TreatInjury,)
    correctable_numbers = {"damage": 999, "drain": 999, "creep": 99_999}

    def is_spent(self, rules: Ruleset, character: DiseaseCharacter) -> bool:
        return character.con == 0

    def treat(self, game: Game, character: DiseaseCharacter, treatment: Treat) -> None:
        treating.treat(game, character, treatment)

    def medicate(self, game: Game, character: DiseaseCharacter, gear: Gear) -> None:
        treating.medicate(game, character, gear)

    def save_bonus(self, rules: Ruleset, character: DiseaseCharacter) -> int:
        return character.stats.save - character.modifier_lost


MECHANIC = Disease()
