"""A sickness can be cured, or eased by a healer's check."""

from rules.actions import Action
from rules.dice.cup import Test
from rules.engine.game import Game
from rules.errors import RuleError
from rules.mechanics.disease import events
from rules.mechanics.disease.character import DiseaseCharacter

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


def cure_if_due(game: Game, character: DiseaseCharacter) -> None:
    if character.cure_at is not None and character.cure_at <= game.clock:
        cure(game, character)


def cure(game: Game, character: DiseaseCharacter) -> None:
    ill = bool(character.sickness or character.pending)
    game.record(events.Cured(ill), character, felt=ill and character.symptoms is not None)
    character.sickness = character.symptoms = character.cure_at = None
    character.pending = []
    character.care = 0
