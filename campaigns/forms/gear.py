"""Handing out gear and using it."""

from functools import cached_property

from django import forms

from campaigns.forms.base import NOT_HERE, Command, PartyTool, Tool, set_choices
from campaigns.forms.fields import NamedChoiceField, WholeNumberField
from campaigns.presenters.gear import item_text
from campaigns.services.gear import carried
from rules.actions import Action
from rules.actions.gear import DropGear, GiveGear, UseGear, WearGear
from rules.engine.state import Character
from rules.errors import RuleError
from rules.gear import Item


class GearForm(PartyTool):
    slug, tab, layout, then = "gear", "Gear", "tools/gear.html", "gear"
    title, button = "Gear and medicine", "Give"
    doses = WholeNumberField(1, 999, required=False, help_text="Blank for the usual number.")

    def prepare(self) -> None:
        super().prepare()
        offered = self.scene.campaign.gear.all()
        self.fields["gear"] = NamedChoiceField(offered, empty_label=None)
        self.order_fields(["gear"])

    @property
    def held(self) -> list[tuple[Character, Item, str]]:
        party = self.scene.world.party
        return [(c, item, item_text(self.scene, c, item)) for c in party for item in c.gear]

    def action(self) -> Action:
        row = self.cleaned_data["gear"]
        return GiveGear(self.chosen, row.pk, carried(row), self.cleaned_data["doses"] or 0)


class ItemCommand(Command):
    @cached_property
    def item(self) -> tuple[str, str, str]:
        """Its holder, its key and its name."""
        key = self.carry("item")
        for item in self.subject.gear:
            if item.key == key:
                return self.subject.id, key, item.gear.name
        raise RuleError(f"{self.subject.name} no longer has that.")


class WearCommand(ItemCommand):
    slug = "wear"
    on = forms.BooleanField(required=False)

    def action(self) -> Action:
        return WearGear(*self.item, self.cleaned_data["on"])


class DropGearCommand(ItemCommand):
    slug = "drop-gear"

    def action(self) -> Action:
        return DropGear(*self.item)


class UseGearForm(ItemCommand, Tool):
    slug, button, back = "use", "Use", "gear"
    patient = forms.ChoiceField(label="On", error_messages={"invalid_choice": NOT_HERE})

    def prepare(self) -> None:
        self.title = f"Use {self.subject.name}’s {self.item[2]}"
        set_choices(self, "patient", [(character.id, character.name) for character in self.active])
        self.initial["patient"] = self.subject.id

    def action(self) -> Action:
        return UseGear(*self.item, self.cleaned_data["patient"])
