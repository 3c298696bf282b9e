"""Passing gear on, and leaving, finding and shutting away radioactive artifacts."""

from typing import ClassVar

from django import forms

from campaigns.forms.base import TargetTool, Tool
from campaigns.forms.fields import NamedChoiceField, PointsField
from campaigns.forms.gear import ItemCommand
from campaigns.forms.maps import MapCommand
from campaigns.forms.zones import ZoneCommand
from campaigns.models import random_id
from campaigns.presenters.maps import line
from campaigns.presenters.phrases import Phrase
from campaigns.presenters.zones import Shape, zone_phrase
from campaigns.services.gear import carried
from rules.actions import Action
from rules.actions.artifacts import BoxArtifact, PickUp, PlantArtifact, PutDown
from rules.actions.gear import HandOver
from rules.engine.belongings import has_one, lying_artifact
from rules.engine.state import Character
from rules.gear import Item
from rules.space.places import Artifact, Place, Zone

CANNOT_TAKE = "That character has one already, or can no longer take part."


class ReceivingTool(TargetTool):
    """Its buttons choose who gets an item, out of those who do not have one."""

    def offer_item(self, item: Item | Artifact, giver: Character | None = None) -> None:
        others = [c for c in self.scene.world.everyone if c.active and c is not giver]
        self.offer(c for c in others if not has_one(c, item.key, item.gear))
        self.leaves_out_owners = len(self.targets) < len(others)
        self.fields["target"].error_messages["invalid_choice"] = CANNOT_TAKE


class HandOverForm(ItemCommand, ReceivingTool):
    slug, layout, back, then = "hand-over", "tools/hand_over.html", "gear", "gear"

    def prepare(self) -> None:
        self.title = f"Pass on {self.subject.name}’s {self.held_item.gear.name}"
        self.offer_item(self.held_item, giver=self.subject)

    @property
    def source(self) -> Zone | None:
        return self.scene.world.source_of(self.subject.id, self.held_item)

    def action(self) -> Action:
        return HandOver(*self.holding, self.cleaned_data["target"])


class PutDownCommand(ItemCommand):
    slug, then = "put-down", "gear"

    def action(self) -> Action:
        return PutDown(*self.holding)


class BoxCommand(ItemCommand):
    slug = "box"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return BoxArtifact(*self.holding, self.cleaned_data["on"])


class PickUpForm(ZoneCommand, ReceivingTool):
    slug, layout = "pick-up", "tools/pick_up.html"

    def prepare(self) -> None:
        self.title = f"Who picks up {self.named_zone.name}?"
        self.offer_item(lying_artifact(self.named_zone))

    @property
    def about(self) -> Phrase:
        return zone_phrase(self.scene, self.named_zone)

    def action(self) -> Action:
        return PickUp(self.named_zone.id, self.named_zone.name, self.cleaned_data["target"])


class PlantForm(MapCommand, Tool):
    slug, back, live = "plant", "gear", True
    title, button = "Leave an artifact to be found", "Leave it"
    then: ClassVar[str | None] = "gear"

    def prepare(self) -> None:
        artifacts = self.scene.campaign.gear.filter(strength__gt=0, taken_in="")
        self.fields["gear"] = NamedChoiceField(artifacts, empty_label=None, label="Artifact")
        self.fields["at"] = PointsField(
            self.game_map.unit, "point", label="Tap the spot on the map"
        )

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def action(self) -> Action:
        row, place = self.cleaned_data["gear"], Place(self.game_map.id, self.cleaned_data["at"][-1])
        return PlantArtifact(random_id(), row.pk, carried(row), place)
