"""These actions give, wear and use gear, and move or shut away radioactive artifacts."""

from msgspec import field, structs

from rules.actions import Action, PartyAction
from rules.actions.health import USUAL_ROUNDS, purge, take_in
from rules.actions.maps import add_zone, unused_zone_id
from rules.engine.character import Character, Intake
from rules.engine.events import GearGiven, GearLeft, GearUsed
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.gear import Gear, Item, Known
from rules.space.hazards import placed
from rules.space.maps import Artifact, Spot, Zone
from rules.units.clock import HOUR, parse_duration

MOST_ITEMS = 50


class GiveGear(PartyAction, tag="give-gear", frozen=True):
    key: str
    gear: Gear
    doses: int = 0

    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            doses = (self.doses or self.gear.doses) if self.gear.doses else 0
            item = receive(character, self.key, self.gear)
            item.doses += doses
            _make_radioactive(game, character, item)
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


class SingleItemAction(ItemAction, frozen=True, kw_only=True, omit_defaults=True):
    """This acts on only one of an item, where the holder may have several."""

    zone: str | None = None
    """This says which of them, if they are artifacts. With None, any will do."""

    def source(self, game: Game) -> Zone | None:
        """Returns the item's source, or None if it is not an artifact."""
        source = game.world.source_of(self.holder, self.item(game), self.zone)
        if self.zone and not source:
            raise RuleError(f"{game.character(self.holder).name} no longer has that {self.name}.")
        return source


class DropGear(SingleItemAction, tag="drop-gear", frozen=True):
    def run(self, game: Game) -> None:
        if source := self.source(game):
            game.remove_zone(source.id)
            settle_the_clear(game)
        else:
            game.character(self.holder).lose_one(self.key)


class HandOver(SingleItemAction, tag="hand-over", frozen=True):
    """Hands an item over. A dose that is already working stays with whoever took it."""

    target: str

    def run(self, game: Game) -> None:
        item = self.item(game)
        holder = game.character(self.holder)
        (taker,) = game.able([self.target])
        if taker is holder or (item.gear.doses and not item.doses):
            raise RuleError(f"{holder.name} has no {self.name} to hand to {taker.name}.", "target")
        receive(taker, item.key, item.gear, item.known).doses += item.doses
        game.record(GearLeft(self.name, taker.name), holder)
        game.record(GearGiven(self.name, item.doses), taker)
        if source := self.source(game):
            add_zone(game, structs.replace(source, carrier=taker.id))
        item.doses = 0
        if item.until is None or item.count > 1:
            holder.lose_one(item.key)
        settle_the_clear(game)


class WearGear(ItemAction, tag="wear-gear", frozen=True):
    worn: bool

    def run(self, game: Game) -> None:
        if self.worn:
            put_on(game.character(self.holder), self.item(game))
        else:
            self.item(game).worn = False
        settle_the_clear(game)


class UseGear(ItemAction, tag="use-gear", frozen=True):
    patient: str

    def run(self, game: Game) -> None:
        item = self.item(game)
        holder = game.character(self.holder)
        (patient,) = game.able([self.patient])
        gear = item.gear
        if gear.doses and not item.doses:
            raise RuleError(f"{holder.name} has no doses of {gear.name} left.")
        if gear.cells and game.around().shields.cover(patient):
            raise RuleError(
                f"{gear.name} runs on radioactive cells, and is dead inside the shield."
            )
        if gear.doses:
            item.doses -= 1
        is_last = bool(gear.doses) and not item.doses
        game.record(GearUsed(gear.name, is_last, gear.treats or gear.protects), patient)
        ends = game.clock + USUAL_ROUNDS
        is_secret = item.known is False
        if gear.lasts and gear.doses and (gear.protects or gear.taken_in):
            # A roll in the patient's history would show that something is at work in them.
            roller = None if is_secret and not gear.protects else patient
            ends = game.clock + game.roll_duration(roller, parse_duration(gear.lasts, HOUR))
        if gear.doses and gear.protects:
            receive(patient, item.key, gear, item.known).until = ends
        if gear.purges:
            purge(game, patient)
        if gear.taken_in:
            level = game.rules.source_level(gear.strength).key
            take_in(game, patient, Intake(gear.name, gear.taken_in, level, ends, is_secret))
        holder.drop_empties()
        game.mechanic.medicate(game, patient, gear)
        settle_the_clear(game)


class RefitGear(Action, tag="refit-gear", frozen=True):
    """Brings an edit of the catalogue's entry into the game."""

    key: str
    gear: Gear

    def run(self, game: Game) -> None:
        refit(game, self.key, self.gear)
        settle_the_clear(game)


def refit(game: Game, key: str, gear: Gear) -> None:
    """Changes every copy of an item, whether it is held or lies on a map. It rolls no dice."""
    for zone in list(game.world.zones.values()):
        if zone.artifact and zone.artifact.key == key:
            _refit_source(game, zone, structs.replace(zone.artifact, gear=gear))
    for character in game.world.with_offstage:
        for item in character.gear:
            if item.key == key:
                if gear.doses and not item.gear.doses:
                    item.doses = gear.doses * item.count
                    item.count = 1
                if gear.taken_in and not item.gear.taken_in:
                    item.known = False
                item.gear = gear
                wear_best_suit(character)
                _make_radioactive(game, character, item)


def _make_radioactive(game: Game, holder: Character, item: Item) -> None:
    while item.gear.is_artifact and len(game.world.sources_of(holder.id, item)) < item.count:
        key = unused_zone_id(game.world, holder.id, item.key)
        source = source_for(game, key, item.key, item.gear)
        add_zone(game, structs.replace(source, carrier=holder.id))


def _refit_source(game: Game, zone: Zone, artifact: Artifact) -> None:
    if not artifact.gear.is_artifact:
        del game.world.zones[zone.id]
        game.empty_zone(zone.id)
        return
    assert zone.artifact
    old, new = (source_for(game, zone.id, one.key, one.gear) for one in (zone.artifact, artifact))
    # What the edit left alone stays as the GM may have set it for this one.
    edited = (n for n in ("name", "level", "radius") if getattr(old, n) != getattr(new, n))
    changes = {name: getattr(new, name) for name in edited}
    game.world.zones[zone.id] = structs.replace(zone, artifact=artifact, **changes)


class PlantArtifact(Action, tag="plant-artifact", frozen=True):
    """Leaves an artifact on a map, for the party to find."""

    id: str
    key: str
    gear: Gear
    spot: Spot = field(name="place")

    def run(self, game: Game) -> None:
        if not self.gear.is_artifact:
            raise RuleError(f"{self.gear.name} is not a radioactive artifact.", "gear")
        source = source_for(game, self.id, self.key, self.gear)
        add_zone(game, structs.replace(source, map=self.spot.map, centre=self.spot.at))


class PickUp(Action, tag="pick-up", frozen=True):
    zone: str
    name: str
    holder: str

    def run(self, game: Game) -> None:
        source = game.zone(self.zone)
        (holder,) = game.able([self.holder])
        artifact = lying_artifact(source)
        receive(holder, artifact.key, artifact.gear)
        add_zone(game, structs.replace(source, carrier=holder.id, map=None, centre=None))
        game.record(GearGiven(artifact.gear.name, 0), holder)
        settle_the_clear(game)


class ArtifactAction(SingleItemAction, frozen=True):
    def source(self, game: Game) -> Zone:
        source = super().source(game)
        if not source:
            raise RuleError(f"{self.name} is not a radioactive artifact.")
        return source


class PutDown(ArtifactAction, tag="put-down", frozen=True):
    def run(self, game: Game) -> None:
        lying = placed(self.source(game), game.world)
        holder = game.character(self.holder)
        if not lying.drawn:
            raise RuleError(f"{holder.name} is on no map. Place their token, or tap Remove.")
        holder.lose_one(self.key)
        add_zone(game, lying)
        game.record(GearLeft(self.name), holder)
        settle_the_clear(game)


class BoxArtifact(ArtifactAction, tag="box-artifact", frozen=True):
    boxed: bool

    def run(self, game: Game) -> None:
        add_zone(game, structs.replace(self.source(game), on=not self.boxed))
        settle_the_clear(game)


def lying_artifact(source: Zone) -> Artifact:
    """Returns what there is to pick up, and refuses if somebody already has it."""
    if not source.artifact or source.carrier:
        raise RuleError(f"{source.name} is no longer lying there.")
    return source.artifact


def receive(character: Character, key: str, gear: Gear, known: Known = False) -> Item:
    """Gives them one more. For gear that has doses, it returns the item to add those to.
    Doses of one kind cannot be told apart, so what is known of any is known of them all."""
    known = known if gear.taken_in else None
    if item := next((item for item in character.gear if item.key == key), None):
        if not gear.doses:
            item.count += 1
        item.known = max(item.known, known, key=(False, None, True).index)
        return item
    if len(character.gear) >= MOST_ITEMS:
        raise RuleError(f"A character can carry at most {MOST_ITEMS} kinds of gear.")
    character.gear.append(Item(key, gear, known=known))
    wear_best_suit(character)
    return character.gear[-1]


def wear_best_suit(character: Character) -> None:
    """Stows all but the most protective of the suits that they have on."""
    if suits := [item for item in character.gear if item.gear.suit and item.worn]:
        put_on(character, max(suits, key=_protection_of))


def put_on(character: Character, item: Item) -> None:
    """Equips the item. A suit takes the place of any other."""
    for other in character.gear:
        if item.gear.suit and other.gear.suit:
            other.worn = False
    item.worn = True


def _protection_of(item: Item) -> tuple[int, ...]:
    gear = item.gear
    return gear.immunity, gear.resistance, gear.reduction, gear.save_bonus, gear.advantage


def source_for(game: Game, zone_id: str, key: str, gear: Gear) -> Zone:
    """Returns an artifact's source, which is secret, and is nowhere yet."""
    level = game.rules.source_level(gear.strength).key
    artifact = Artifact(key, gear, known=False)
    return Zone(zone_id, gear.name, "source", level, radius=gear.radius, artifact=artifact)
