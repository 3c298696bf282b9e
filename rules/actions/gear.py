"""Giving, wearing and using gear."""

from rules.actions.base import Action, PartyAction
from rules.engine.events import GearGiven, GearUsed
from rules.engine.game import Game
from rules.engine.state import Character
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.gear import Gear, Item
from rules.units.clock import HOUR
from rules.units.durations import parse_duration

MOST_ITEMS = 50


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
            game.record(GearGiven(self.gear.name, doses), character)
        settle_the_clear(game)


class ItemAction(Action, frozen=True):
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
        if gear.doses:
            item.doses -= 1
        game.record(GearUsed(gear.name, last=bool(gear.doses) and not item.doses), patient)
        if gear.doses and gear.protects:
            rounds = game.roll_duration(patient, parse_duration(gear.lasts, HOUR))
            _receive(patient, item.key, gear).until = game.clock + rounds
        holder.drop_empties()
        game.mechanic.medicate(game, patient, gear)
        settle_the_clear(game)


class RefitGear(Action, tag="refit-gear", frozen=True):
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


def _receive(character: Character, key: str, gear: Gear) -> Item:
    item = next((item for item in character.gear if item.key == key), None)
    if item:
        return item
    if len(character.gear) >= MOST_ITEMS:
        raise RuleError(f"A character can carry at most {MOST_ITEMS} kinds of gear.")
    character.gear.append(Item(key, gear))
    return character.gear[-1]
