"""Handing out gear and using it."""

from functools import cached_property
from typing import NamedTuple

from django import forms

from campaigns.core.commit.held_gear import artifacts_in, carried
from campaigns.core.forms.fields import NamedChoiceField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, Command, PartyTool, Tool, set_choices
from campaigns.core.presenters.cautions import out_of_reach
from campaigns.gear.presenters import item_text, misfit_warning
from campaigns.maps.zones.presenters import numbered
from campaigns.models import Gear
from rules.actions import Action
from rules.actions.gear import DropGear, GiveGear, UseGear, WearGear
from rules.engine.state import Character
from rules.errors import RuleError
from rules.gear import Item
from rules.space.places import Zone


class GearField(NamedChoiceField):
    def label_from_instance(self, obj: Gear) -> str:
        return super().label_from_instance(obj) + (" (radioactive)" if obj.strength else "")


class Held(NamedTuple):
    holder: Character
    item: Item
    text: str
    source: Zone | None
    key: str
    """What a form names it by: its source's id or, if it has none, its item's key."""


class GearForm(PartyTool):
    slug, tab, layout, then = "gear", "Gear", "gear/give.html", "gear"
    tab_order = 80
    title, button = "Gear and medicine", "Give"
    doses = WholeNumberField(1, 999, required=False, help_text="Blank for the usual number.")

    def prepare(self) -> None:
        super().prepare()
        offered = self.scene.campaign.gear.all()
        self.fields["gear"] = GearField(offered, empty_label=None)
        self.order_fields(["gear"])

    @property
    def held(self) -> list[Held]:
        """Each artifact is listed by itself, since it is boxed or passed on by itself."""
        scene, held = self.scene, []
        for holder in scene.world.everyone:
            for item in holder.gear:
                sources = scene.world.sources_of(holder.id, item)
                for source in sources:
                    text = item_text(scene, holder, item, source)
                    held.append(Held(holder, item, text, source, source.id))
                if not sources:
                    held.append(Held(holder, item, item_text(scene, holder, item), None, item.key))
        return held

    @cached_property
    def misfits(self) -> str:
        return misfit_warning(self.scene)

    @property
    def has_artifacts(self) -> bool:
        return artifacts_in(self.scene.campaign).exists()

    @property
    def lying(self) -> list[tuple[Zone, str, str]]:
        """Each with its name and the name of its map."""
        world = self.scene.world
        found = (z for z in world.zones.values() if z.artifact and not z.carrier)
        in_order = sorted(found, key=lambda zone: (zone.name, zone.id))
        return [(z, numbered(self.scene, z), world.maps[z.map].name) for z in in_order if z.map]

    def action(self) -> Action:
        row = self.cleaned_data["gear"]
        return GiveGear(self.chosen, row.pk, carried(row), self.cleaned_data["doses"] or 0)


class ItemCommand(Command):
    """Its `item` is an item's key or, to single out one of several artifacts, a source's id."""

    @cached_property
    def named_source(self) -> Zone | None:
        source = self.scene.world.zones.get(self.carry("item"))
        return source if source and source.carrier == self.subject.id else None

    @property
    def source_id(self) -> str | None:
        return self.named_source.id if self.named_source else None

    @cached_property
    def held_item(self) -> Item:
        artifact = self.named_source.artifact if self.named_source else None
        key = artifact.key if artifact else self.carry("item")
        for item in self.subject.gear:
            if item.key == key:
                return item
        raise RuleError(f"{self.subject.name} no longer has that.")

    @property
    def holding(self) -> tuple[str, str, str]:
        """An action names an item by its holder, its key and its name."""
        return self.subject.id, self.held_item.key, self.held_item.gear.name


class WearCommand(ItemCommand):
    slug = "wear"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return WearGear(*self.holding, self.cleaned_data["on"])


class DropGearCommand(ItemCommand):
    slug = "drop-gear"

    def action(self) -> Action:
        return DropGear(*self.holding, zone=self.source_id)


class UseGearForm(ItemCommand, Tool):
    slug, button, back = "use", "Use", "gear"
    patient = forms.ChoiceField(label="On", error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        self.title = f"Use {self.subject.name}’s {self.held_item.gear.name}"
        set_choices(self, "patient", [(character.id, character.name) for character in self.active])
        self.initial["patient"] = self.subject.id

    def cautions(self) -> list[str]:
        holder, patient = self.subject, self.scene.world.characters[self.cleaned_data["patient"]]
        place = holder.position(self.scene.clock)
        return super().cautions() + out_of_reach(self.scene, patient, holder.name, place)

    def action(self) -> Action:
        return UseGear(*self.holding, self.cleaned_data["patient"])
