"""Handing out gear and using it."""

from functools import cached_property

from django import forms

from campaigns.forms.base import NOT_HERE, Command, PartyTool, Tool, set_choices
from campaigns.forms.fields import NamedChoiceField, WholeNumberField
from campaigns.models import Gear
from campaigns.presenters.gear import item_text
from campaigns.services.gear import carried
from rules.actions import Action
from rules.actions.gear import DropGear, GiveGear, UseGear, WearGear
from rules.engine.state import Character
from rules.errors import RuleError
from rules.gear import Item
from rules.space.places import Zone


class GearField(NamedChoiceField):
    def label_from_instance(self, obj: Gear) -> str:
        return super().label_from_instance(obj) + (" (radioactive)" if obj.strength else "")


class GearForm(PartyTool):
    slug, tab, layout, then = "gear", "Gear", "tools/gear.html", "gear"
    title, button = "Gear and medicine", "Give"
    doses = WholeNumberField(1, 999, required=False, help_text="Blank for the usual number.")

    def prepare(self) -> None:
        super().prepare()
        offered = self.scene.campaign.gear.all()
        self.fields["gear"] = GearField(offered, empty_label=None)
        self.order_fields(["gear"])

    @property
    def held(self) -> list[tuple[Character, Item, str, Zone | None]]:
        """Each with its source, if it is an artifact."""
        world = self.scene.world
        return [
            (holder, item, item_text(self.scene, holder, item), world.source_of(holder.id, item))
            for holder in world.everyone
            for item in holder.gear
        ]

    @property
    def lying(self) -> list[Zone]:
        found = (z for z in self.scene.world.zones.values() if z.artifact and not z.carrier)
        return sorted(found, key=lambda zone: zone.name)

    def action(self) -> Action:
        row = self.cleaned_data["gear"]
        return GiveGear(self.chosen, row.pk, carried(row), self.cleaned_data["doses"] or 0)


class ItemCommand(Command):
    @cached_property
    def held_item(self) -> Item:
        key = self.carry("item")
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
        return DropGear(*self.holding)


class UseGearForm(ItemCommand, Tool):
    slug, button, back = "use", "Use", "gear"
    patient = forms.ChoiceField(label="On", error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        self.title = f"Use {self.subject.name}’s {self.held_item.gear.name}"
        set_choices(self, "patient", [(character.id, character.name) for character in self.active])
        self.initial["patient"] = self.subject.id

    def action(self) -> Action:
        return UseGear(*self.holding, self.cleaned_data["patient"])
