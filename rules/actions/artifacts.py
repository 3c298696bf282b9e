"""Leaving radioactive gear on a map, picking it up, and shutting it away."""

from msgspec import structs

from rules.actions.base import Action
from rules.actions.gear import SingleItemAction
from rules.actions.places import add_zone
from rules.engine.belongings import lying_artifact, receive, source_for
from rules.engine.events import GearGiven, GearLeft
from rules.engine.game import Game
from rules.engine.timeline import settle_the_clear
from rules.errors import RuleError
from rules.gear import Gear
from rules.space.lighting import placed
from rules.space.places import Place, Zone


class PlantArtifact(Action, tag="plant-artifact", frozen=True):
    """Leaves an artifact on a map, for the party to find."""

    id: str
    key: str
    gear: Gear
    place: Place

    def run(self, game: Game) -> None:
        if not self.gear.is_artifact:
            raise RuleError(f"{self.gear.name} is not a radioactive artifact.", "gear")
        source = source_for(game, self.id, self.key, self.gear)
        add_zone(game, structs.replace(source, map=self.place.map, centre=self.place.at))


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
