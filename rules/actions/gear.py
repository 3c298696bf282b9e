"""Giving, wearing and using gear, and a healer's check."""

from rules.actions.base import BaseAction, PartyAction
from rules.dice.cup import Test
from rules.dice.expressions import parse_dice
from rules.engine.expiry import cure
from rules.engine.game import Game
from rules.engine.state import Character
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.gear import Gear, Item
from rules.mechanics.exhaustion.play import remove_levels
from rules.units.clock import HOUR
from rules.units.durations import parse_duration

MOST_ITEMS = 50
TREAT_INJURY_DC = 15


class GiveGear(PartyAction, tag="give-gear", frozen=True):
    key: str
    gear: Gear
    doses: int = 0

    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if not self.gear.doses and any(item.key == self.key for item in character.gear):
                raise RuleError(f"{character.name} already has {self.gear.name}.", "who")
            doses = (self.doses or self.gear.doses) if self.gear.doses else 0
            _receive(character, self.key, self.gear).doses += doses
            game.record("given", character, felt=True, gear=self.gear.name, doses=doses)
        settle_the_clear(game)


class ItemAction(BaseAction, frozen=True):
    holder: str
    key: str
    name: str

    def item(self, game: Game) -> Item:
        holder = game.character(self.holder)
        item = next((item for item in holder.gear if item.key == self.key), None)
        if not item:
            raise RuleError(f"{holder.name} has no {self.name} left.")
        return item


class DropGear(ItemAction, tag="drop-gear", frozen=True):
    def run(self, game: Game) -> None:
        game.character(self.holder).gear.remove(self.item(game))


class WearGear(ItemAction, tag="wear-gear", frozen=True):
    worn: bool

    def run(self, game: Game) -> None:
        self.item(game).worn = self.worn
        settle_the_clear(game)


class UseGear(ItemAction, tag="use-gear", frozen=True):
    patient: str

    def run(self, game: Game) -> None:
        item, holder = self.item(game), game.character(self.holder)
        (patient,), gear = game.able([self.patient]), item.gear
        if gear.doses and not item.doses:
            raise RuleError(f"{holder.name} has no doses of {gear.name} left.")
        if gear.cells and game.around().shields.cover(patient):
            raise RuleError(f"{gear.name} runs on radioactive cells, and is dead in the field.")
        item.doses -= bool(gear.doses)
        game.record(
            "used", patient, felt=True, gear=gear.name, last=bool(gear.doses) and not item.doses
        )
        if gear.doses and gear.protects:
            rounds = game.roll_duration(patient, parse_duration(gear.lasts, HOUR))
            _receive(patient, item.key, gear).until = game.clock + rounds
        holder.drop_empties()
        _treat(game, patient, gear)
        settle_the_clear(game)


class RefitGear(BaseAction, tag="refit-gear", frozen=True):
    """The catalogue's entry has been edited."""

    key: str
    gear: Gear

    def run(self, game: Game) -> None:
        for character in game.world.everyone:
            for item in character.gear:
                if item.key == self.key:
                    item.doses = item.doses if item.gear.doses else self.gear.doses
                    item.gear = self.gear
        settle_the_clear(game)


class TreatInjury(BaseAction, tag="treat-injury", frozen=True):
    patient: str
    healer: str | None
    bonus: int
    ranks: int

    def run(self, game: Game) -> None:
        game.able([self.patient, self.healer or self.patient])
        patient = game.character(self.patient)
        if not patient.sickness:
            raise RuleError(f"{patient.name} has no sickness, and so no daily save.", "patient")
        test = Test(TREAT_INJURY_DC, (("", self.bonus),))
        check = game.cup.check(self.healer or "", "treat-injury", test)
        passed = check.total >= TREAT_INJURY_DC
        healer = game.character(self.healer) if self.healer else None
        game.record("treat-injury", healer, check=check, result="success" if passed else "failure")
        if passed:
            patient.care = max(patient.care, self.ranks)
            game.record("tended", patient, ranks=patient.care)


def _receive(character: Character, key: str, gear: Gear) -> Item:
    item = next((item for item in character.gear if item.key == key), None)
    if item:
        return item
    if len(character.gear) >= MOST_ITEMS:
        raise RuleError(f"A character can carry at most {MOST_ITEMS} kinds of gear.")
    character.gear.append(Item(key, gear))
    return character.gear[-1]


def _treat(game: Game, patient: Character, gear: Gear) -> None:
    if gear.levels:
        gone = remove_levels(patient, gear.levels, radiation_only=not gear.any_cause)
        game.record("relieved", patient, felt=gone > 0, rest=None, levels=gone)
    if gear.cures and gear.cure_delay:
        due = game.clock + game.roll_duration(patient, parse_duration(gear.cure_delay, HOUR))
        patient.cure_at = min(due, patient.cure_at or due)
        game.record("curing", patient, due=patient.cure_at)
    elif gear.cures:
        cure(game, patient)
    for harm in ("damage", "drain", "creep"):
        if dice := getattr(gear, f"heals_{harm}"):
            rolled = game.cup.roll(patient.id, "healing", parse_dice(dice))
            points = min(max(0, rolled.total), getattr(patient, harm))
            setattr(patient, harm, getattr(patient, harm) - points)
            felt = points > 0 and harm != "creep"
            game.record("restored", patient, felt=felt, harm=harm, points=points, rolled=rolled)
