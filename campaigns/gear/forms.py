"""These forms hand out gear, use it and pass it on, and leave artifacts to be found."""

from django import forms
from django.utils.functional import cached_property

from campaigns.core.commit.gear_updates import artifacts_in, carried
from campaigns.core.forms.fields import NamedChoiceField, PointsField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, Command, PartyTool, TargetTool, Tool, set_choices
from campaigns.core.presenters.cautions import out_of_reach
from campaigns.core.presenters.graphics import Shape, line
from campaigns.gear.presenters import Secrecy, misfit_warning, row_text, secrecy_of
from campaigns.maps.forms import MapCommand
from campaigns.maps.travel.cautions import off_the_map
from campaigns.maps.zones.forms import ZoneCommand
from campaigns.maps.zones.presenters import numbered, zone_phrase
from campaigns.models import Gear, random_id
from rules.actions import Action, gear
from rules.actions.gear import lying_artifact
from rules.engine.character import Character
from rules.engine.loot import find_loot, loot_of
from rules.errors import RuleError
from rules.gear import Item
from rules.space.maps import Spot, Zone


class GearField(NamedChoiceField):
    def label_from_instance(self, obj: Gear) -> str:
        return super().label_from_instance(obj) + (" (radioactive)" if obj.strength else "")


class GearForm(PartyTool):
    slug = "gear"
    tab = "Gear"
    layout = "gear/give.html"
    then = "gear"
    tab_order = 80
    title = "Gear and medicine"
    button = "Give"
    doses = WholeNumberField(1, 999, required=False, help_text="Blank for the usual number.")

    def prepare(self) -> None:
        super().prepare()
        self.fields["gear"] = GearField(self.scene.campaign.gear.all(), empty_label=None)
        self.order_fields(["gear"])

    @cached_property
    def held(self) -> list[tuple[Character, Item, Zone | None, str, Secrecy | None]]:
        """Lists each artifact by itself, since it is boxed or passed on by itself."""
        scene = self.scene
        rows = []
        for holder in scene.world.everyone:
            for item in holder.gear:
                for source in scene.world.sources_of(holder.id, item) or (None,):
                    loot = find_loot(scene.world, holder.id, source.id if source else item.key)
                    secrecy = secrecy_of(scene, loot) if loot else None
                    rows.append(
                        (holder, item, source, row_text(scene, holder, item, source), secrecy)
                    )
        return rows

    @cached_property
    def misfits(self) -> str:
        return misfit_warning(self.scene)

    @property
    def has_artifacts(self) -> bool:
        return artifacts_in(self.scene.campaign).exists()

    @cached_property
    def lying(self) -> list[tuple[Zone, str, str, Secrecy]]:
        """Lists the artifacts that lie on a map, each with its name and its map's."""
        scene = self.scene
        world = scene.world
        found = (z for z in world.zones.values() if z.artifact and not z.carrier)
        in_order = sorted(found, key=lambda zone: (zone.name, zone.id))
        return [
            (z, numbered(scene, z), world.maps[z.map].name, secrecy_of(scene, loot_of(world, z)))
            for z in in_order
            if z.map
        ]

    def action(self) -> Action:
        row = self.cleaned_data["gear"]
        return gear.GiveGear(self.chosen, row.pk, carried(row), self.cleaned_data["doses"] or 0)


class ItemCommand(Command):
    """Its `item` is an item's key or, to single out one of several artifacts, a source's id."""

    def prepare(self) -> None:
        key = self.carry("item")
        source = self.scene.world.zones.get(key)
        self.source_id = None
        if source and source.carrier == self.subject.id:
            self.source_id = source.id
            key = source.artifact.key if source.artifact else key
        item = next((item for item in self.subject.gear if item.key == key), None)
        if not item:
            raise RuleError(f"{self.subject.name} no longer has that.")
        self.held_item = item
        # An action names an item by its holder, its key and its name.
        self.holding = self.subject.id, item.key, item.gear.name


class WearCommand(ItemCommand):
    slug = "wear"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return gear.WearGear(*self.holding, self.cleaned_data["on"])


class DropGearCommand(ItemCommand):
    slug = "drop-gear"

    def action(self) -> Action:
        return gear.DropGear(*self.holding, zone=self.source_id)


class UseGearForm(ItemCommand, Tool):
    slug = "use"
    button = "Use"
    back = "gear"
    patient = forms.ChoiceField(label="Who gets it", error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        super().prepare()
        self.title = f"Use {self.subject.name}’s {self.held_item.gear.name}"
        set_choices(self, "patient", [(character.id, character.name) for character in self.active])
        self.initial["patient"] = self.subject.id

    def cautions(self) -> list[str]:
        patient = self.scene.world.characters[self.cleaned_data["patient"]]
        spot = self.subject.position(self.scene.clock)
        return super().cautions() + out_of_reach(self.scene, patient, self.subject.name, spot)

    def action(self) -> Action:
        return gear.UseGear(*self.holding, self.cleaned_data["patient"])


class ReceivingTool(TargetTool):
    """Its buttons choose who gets an item."""

    source: Zone | None
    spot: Spot | None
    giver: str
    """It names whoever or whatever is at the spot that the item comes from."""

    def cautions(self) -> list[str]:
        found = super().cautions()
        taker = self.scene.world.characters[self.cleaned_data["target"]]
        if self.spot and self.source and not taker.spot:
            return [*found, f"{taker.name} has no token, so this takes the artifact off the map."]
        return found + out_of_reach(self.scene, taker, self.giver, self.spot)


class HandOverForm(ItemCommand, ReceivingTool):
    slug = "hand-over"
    layout = "gear/hand_over.html"
    back = "gear"
    then = "gear"

    def prepare(self) -> None:
        super().prepare()
        self.title = f"Hand over {self.subject.name}’s {self.held_item.gear.name}"
        self.source = self.scene.world.source_of(self.subject.id, self.held_item, self.source_id)
        self.spot = self.subject.position(self.scene.clock)
        self.giver = self.subject.name
        self.offer(c for c in self.scene.world.everyone if c.active and c is not self.subject)

    def action(self) -> Action:
        return gear.HandOver(*self.holding, self.cleaned_data["target"], zone=self.source_id)


class PutDownCommand(ItemCommand):
    slug = "put-down"
    then = "gear"

    def action(self) -> Action:
        return gear.PutDown(*self.holding, zone=self.source_id)


class BoxCommand(ItemCommand):
    slug = "box"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return gear.BoxArtifact(*self.holding, self.cleaned_data["on"], zone=self.source_id)


class PickUpForm(ZoneCommand, ReceivingTool):
    slug = "pick-up"
    layout = "gear/pick_up.html"
    giver = "the artifact"

    def prepare(self) -> None:
        zone = self.named_zone
        lying_artifact(zone)
        self.title = f"{zone.name}: who picks it up?"
        self.secrecy = secrecy_of(self.scene, loot_of(self.scene.world, zone))
        self.about = zone_phrase(self.scene, zone)
        self.source = zone
        self.spot = Spot(zone.map, zone.centre) if zone.map and zone.centre else None
        self.offer(one for one in self.scene.world.everyone if one.active)

    def action(self) -> Action:
        return gear.PickUp(self.named_zone.id, self.named_zone.name, self.cleaned_data["target"])


class PlantForm(MapCommand, Tool):
    slug = "plant"
    back = "gear"
    live = True
    title = "Leave an artifact to be found"
    button = "Leave it"
    then = "gear"

    def prepare(self) -> None:
        artifacts = artifacts_in(self.scene.campaign)
        unit = self.game_map.unit
        self.fields["gear"] = NamedChoiceField(artifacts, empty_label=None, label="Artifact")
        self.fields["at"] = PointsField(unit, "point", label="Tap the spot on the map")

    def shapes(self) -> list[Shape]:
        return [line(self.cleaned_data.get("at") or (), "path")]

    def cautions(self) -> list[str]:
        off = off_the_map(self.game_map, self.cleaned_data["at"][-1:], "That spot is")
        return super().cautions() + off

    def action(self) -> Action:
        row = self.cleaned_data["gear"]
        spot = Spot(self.game_map.id, self.cleaned_data["at"][-1])
        return gear.PlantArtifact(random_id(), row.pk, carried(row), spot)
