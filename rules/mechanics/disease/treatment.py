"""Cures, medicine and a healer's check."""

from typing import get_args

from rules.actions import Action
from rules.actions.health import Treat
from rules.dice.cup import Test
from rules.dice.expressions import parse_dice
from rules.engine.game import Game
from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.disease import events
from rules.mechanics.disease.character import DiseaseCharacter
from rules.units.clock import HOUR
from rules.units.durations import parse_duration

TREAT_INJURY_DC = 15


class TreatInjury(Action, tag="treat-injury", frozen=True):
    patient: str
    healer: str | None
    bonus: int
    ranks: int

    def run(self, game: Game) -> None:
        game.able([self.patient, self.healer or self.patient])
        patient = game.character(self.patient)
        if not isinstance(patient, DiseaseCharacter) or not patient.sickness:
            raise RuleError(f"{patient.name} has no sickness, and so no daily save.", "patient")
        test = Test(TREAT_INJURY_DC, (("", self.bonus),))
        check = game.cup.check(self.healer or "", "treat-injury", test)
        passed = check.total >= TREAT_INJURY_DC
        healer = game.character(self.healer) if self.healer else None
        game.record(events.TreatInjuryChecked(check, "success" if passed else "failure"), healer)
        if passed:
            patient.care = max(patient.care, self.ranks)
            game.record(events.Tended(patient.care), patient)


def treat(game: Game, character: DiseaseCharacter, treatment: Treat) -> None:
    if treatment.cure:
        cure(game, character)
    if treatment.points:
        healed = min(treatment.points, character.damage)
        character.damage -= healed
        game.record(events.Healed(None, healed), character, felt=healed > 0)


def medicate(game: Game, patient: DiseaseCharacter, gear: Gear) -> None:
    if gear.cures and gear.cure_delay:
        due = game.clock + game.roll_duration(patient, parse_duration(gear.cure_delay, HOUR))
        patient.cure_at = min(due, patient.cure_at or due)
        game.record(events.Curing(patient.cure_at), patient)
    elif gear.cures:
        cure(game, patient)
    for harm in get_args(events.Healable):
        if dice := getattr(gear, f"heals_{harm}"):
            rolled = game.cup.roll(patient.id, "healing", parse_dice(dice))
            points = min(max(0, rolled.total), getattr(patient, harm))
            setattr(patient, harm, getattr(patient, harm) - points)
            felt = points > 0 and harm != "creep"
            game.record(events.Restored(harm, points, rolled), patient, felt=felt)


def cure_if_due(game: Game, character: DiseaseCharacter) -> None:
    if character.cure_at is not None and character.cure_at <= game.clock:
        cure(game, character)


def cure(game: Game, character: DiseaseCharacter) -> None:
    ill, felt = bool(character.sickness or character.pending), character.symptoms is not None
    character.sickness, character.pending, character.symptoms = None, [], None
    character.cure_at, character.care = None, 0
    game.record(events.Cured(ill), character, felt=ill and felt)
