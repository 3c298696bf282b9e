"""Radiation is a disease, with Fortitude saves, incubation, Con damage and Creep."""

from typing import get_args

from rules.actions.health import Treat
from rules.dice.expressions import parse_dice
from rules.engine.game import Game
from rules.gear import Gear
from rules.mechanics.disease import mutating
from rules.mechanics.disease.book import DiseaseBook
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.creep import highest_multiple
from rules.mechanics.disease.events import Curing, Healable, Healed, MutationLost, Restored
from rules.mechanics.disease.odds import DiseaseOdds
from rules.mechanics.disease.play import DiseaseHarm, TreatInjury, cure, record_mutations_due
from rules.mechanics.grid import GridMechanic
from rules.ruleset import Ruleset
from rules.units.clock import HOUR, parse_duration


class Disease(GridMechanic[DiseaseCharacter]):
    key = "disease"
    label = "Disease: Fortitude saves, Con damage and Creep"
    character_type = DiseaseCharacter
    harm = DiseaseHarm()
    odds = DiseaseOdds()
    book = DiseaseBook()

    tables = ("columns", "levels", "severities", "stages", "mutations")
    level_fields = ("creep",)
    stat_fields = ("creep_threshold", "ac", "treat_bonus", "treat_ranks")
    gear_fields = ("cures", "cure_delay", "heals_damage", "heals_drain", "heals_creep")
    options = ("mixed_levels", "creep_pace")
    rests = ("night", "bed", "care")

    actions = (
        TreatInjury,
        mutating.RollMutation,
        mutating.GiveMutation,
        mutating.WaiveMutation,
        mutating.DecideCrowdMutations,
    )
    correctable_numbers = {"damage": 999, "drain": 999, "creep": 99_999}

    def is_spent(self, rules: Ruleset, character: DiseaseCharacter) -> bool:
        return character.con == 0

    def lowers_con(self, rules: Ruleset) -> bool:
        return True

    def treat(self, game: Game, character: DiseaseCharacter, treatment: Treat) -> None:
        if treatment.cure:
            cure(game, character)
        if treatment.points:
            healed = min(treatment.points, character.damage)
            character.damage -= healed
            game.record(Healed(None, healed), character, felt=healed > 0)

    def medicate(self, game: Game, character: DiseaseCharacter, gear: Gear) -> None:
        if gear.cures and gear.cure_delay:
            due = game.clock + game.roll_duration(character, parse_duration(gear.cure_delay, HOUR))
            character.cure_at = min(due, character.cure_at or due)
            game.record(Curing(character.cure_at), character)
        elif gear.cures:
            cure(game, character)
        if gear.heals_creep:
            character.treated_stage = highest_multiple(game.rules, game.options, character)
        for harm in get_args(Healable):
            if dice := getattr(gear, f"heals_{harm}"):
                rolled = game.cup.roll(character.id, "healing", parse_dice(dice))
                points = min(max(0, rolled.total), getattr(character, harm))
                setattr(character, harm, getattr(character, harm) - points)
                felt = points > 0 and harm != "creep"
                game.record(Restored(harm, points, rolled), character, felt=felt)

    def after_edit(self, game: Game, before: DiseaseCharacter, character: DiseaseCharacter) -> None:
        for mutation in before.mutations:
            if not character.bears(mutation.name):
                game.record(MutationLost(mutation.name), character)
        if not self.is_spent(game.rules, character):
            record_mutations_due(game, before, character)

    def save_bonus(self, rules: Ruleset, character: DiseaseCharacter) -> int:
        return character.stats.save - character.modifier_lost


MECHANIC = Disease()
