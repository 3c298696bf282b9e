"""Passing gear on, and leaving, finding and shutting away radioactive artifacts."""

from typing import ClassVar

from django import forms

from campaigns.core.commit.held_gear import artifacts_in, carried
from campaigns.core.forms.fields import NamedChoiceField, PointsField
from campaigns.core.forms.tools import TargetTool, Tool
from campaigns.core.presenters.cautions import out_of_reach
from campaigns.core.presenters.figures import Shape, line
from campaigns.core.presenters.phrases import Phrase
from campaigns.gear.forms import ItemCommand
from campaigns.maps.forms import MapCommand
from campaigns.maps.travel.cautions import off_the_map
from campaigns.maps.zones.forms import ZoneCommand
from campaigns.maps.zones.presenters import zone_phrase
from campaigns.models import random_id
from rules.actions import Action
from rules.actions.gear import BoxArtifact, HandOver, PickUp, PlantArtifact, PutDown
from rules.engine.belongings import lying_artifact
from rules.engine.state import Character
from rules.space.places import Place, Zone


class ReceivingTool(TargetTool):
    """Its buttons choose who gets an item."""

    def offer_to_all(self, but: Character | None = None) -> None:
        self.offer(one for one in self.scene.world.everyone if one.active and one is not but)

    def reach_cautions(self, what: str, place: Place | None, source: Zone | None) -> list[str]:
        """`what` names whoever or whatever is at the place that the item comes from."""
        taker = self.scene.world.characters[self.cleaned_data["target"]]
        if place and source and not taker.place:
            return [f"{taker.name} has no token, so this takes the artifact off the map."]
        return out_of_reach(self.scene, taker, what, place)


class HandOverForm(ItemCommand, ReceivingTool):
    slug, layout, back, then = "hand-over", "gear/hand_over.html", "gear", "gear"

    def prepare(self) -> None:
        self.title = f"Pass on {self.subject.name}’s {self.held_item.gear.name}"
        self.offer_to_all(but=self.subject)

    @property
    def source(self) -> Zone | None:
        return self.scene.world.source_of(self.subject.id, self.held_item, self.source_id)

    def cautions(self) -> list[str]:
        place = self.subject.position(self.scene.clock)
        return super().cautions() + self.reach_cautions(self.subject.name, place, self.source)

    def action(self) -> Action:
        return HandOver(*self.holding, self.cleaned_data["target"], zone=self.source_id)


class PutDownCommand(ItemCommand):
    slug, then = "put-down", "gear"

    def action(self) -> Action:
        return PutDown(*self.holding, zone=self.source_id)


class BoxCommand(ItemCommand):
    slug = "box"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return BoxArtifact(*self.holding, self.cleaned_data["on"], zone=self.source_id)


class PickUpForm(ZoneCommand, ReceivingTool):
    slug, layout = "pick-up", "gear/pick_up.html"

    def prepare(self) -> None:
        lying_artifact(self.named_zone)
        self.title = f"{self.named_zone.name}: who picks it up?"
        self.offer_to_all()

    @property
    def about(self) -> Phrase:
        return zone_phrase(self.scene, self.named_zone)

    def cautions(self) -> list[str]:
        source = self.named_zone
        place = Place(source.map, source.centre) if source.map and source.centre else None
        return super().cautions() + self.reach_cautions("the artifact", place, source)

    def action(self) -> Action:
        return PickUp(self.named_zone.id, self.named_zone.name, self.cleaned_data["target"])


class PlantForm(MapCommand, Tool):
    slug, back, live = "plant", "gear", True
    title, button = "Leave an artifact to be found", "Leave it"
    then: ClassVar[str | None] = "gear"

    def prepare(self) -> None:
        artifacts = artifacts_in(self.scene.campaign)
        self.fields["gear"] = NamedChoiceField(artifacts, empty_label=None, label="Artifact")
        self.fields["at"] = PointsField(
            self.game_map.unit, "point", label="Tap the spot on the map"
        )

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def cautions(self) -> list[str]:
        off = off_the_map(self.game_map, self.cleaned_data["at"][-1:], "That spot is")
        return super().cautions() + off

    def action(self) -> Action:
        row, place = self.cleaned_data["gear"], Place(self.game_map.id, self.cleaned_data["at"][-1])
        return PlantArtifact(random_id(), row.pk, carried(row), place)
