"""These are the admin's forms for a spell and for gear."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, ClassVar

from django import forms

from campaigns.core.forms.editing import EditForm
from campaigns.exposure.forms import WAYS
from campaigns.homebrew.catalogue.cards import LEVELS
from campaigns.homebrew.catalogue.services import problems
from campaigns.models import Gear, Spell
from campaigns.models.homebrew import mechanic_choices
from rules.gear import unread_gear_fields
from rules.homebrew.library import usual_ruleset
from rules.mechanics.registry import USUAL_FOR_CATALOGUE, all_mechanics
from rules.spells.effect import all_effects, unread_parameters


def effect_choices() -> list[tuple[str, str]]:
    return [(key, effect.label) for key, effect in all_effects().items()]


LABELS = {
    "mechanic": "Kind of rules",
    "source": "Book or author",
    "cure_delay": "Time until the cure works",
    "radius": "Radius in feet",
    "radiation": "Radiation damage",
    "per_slot": "Extra damage per slot level",
    "other_type": "Type of the other damage",
    "half_on_save": "A passed save takes half, not none",
    "levels": "Exhaustion removed",
    "any_cause": "Removes exhaustion of any cause, not only radiation",
    "cells": "Runs on radioactive cells",
    "suit": "It is a suit",
    "advantage": "Advantage on radiation saves",
    "geiger": "Gives a Geiger reading",
    "dosimeter": "Shows its wearer their count in a hidden campaign",
    "resistance": "Resistance in percent",
    "removes": "Amount that it removes from the count",
    "lasts": "How long a dose lasts",
    "cures": "Cures radiation sickness",
    "heals_damage": "Heals Con damage",
    "heals_creep": "Heals Creep",
    "purges": "Purges anything radioactive in the body",
}
HELP = {
    "mechanic": "Fixed once it is saved. A copy can have another.",
    "description": "Markdown: **bold**, *italic*, lists and tables.",
    "source": "The credit on its card.",
    "range": "Such as “60 feet”, “Touch” or “Self”.",
    "duration": "Such as “10 minutes”, “1 minute per level” or “Instantaneous”.",
    "casting_time": "A minute or more passes on the clock.",
    "reminder": "A line for the journal whenever it is cast.",
    "radiation": "Dice, such as 2d4.",
    "per_slot": "Radiation damage added for each slot level above its own, such as 1d4.",
    "other_damage": "Dice, such as 8d6.",
    "other_type": "Such as fire.",
    "levels": "In levels.",
    "cells": "It stops working inside a shield.",
    "suit": "Putting it on stows any other suit.",
    "doses": "With 0, it is worn or held and never runs out.",
    "save_bonus": "Added to radiation saves.",
    "lasts": "Only for gear with doses, such as “4 hours”. If blank, radiation lasts 1 hour.",
    "reduction": "Taken off each dose of radiation.",
    "resistance": "Taken off what is left after the reduction.",
    "removes": "A number, dice, “half” or “all”.",
    "cure_delay": "Such as “4 hours”. Leave it empty to cure at once.",
    "heals_damage": "A number or dice, as for drain and Creep.",
}
NumberChoiceField = partial(forms.TypedChoiceField, coerce=int, empty_value=None)


class Switch(forms.Select):
    """Each option names the fields that it has no use for, and the stylesheet hides them."""

    def __init__(self, unread: Callable[[str], Collection[str]]) -> None:
        super().__init__()
        self.unread = unread

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        option["attrs"]["data-hides"] = " ".join(sorted(self.unread(value)))
        return option


def ranks(lead: str = "", *, source: bool = False) -> list[tuple[int, str]]:
    """Lists area or source levels by rank, as one built-in ruleset of each mechanic names them."""
    names: dict[int, list[str]] = {}
    for rules in (usual_ruleset(mechanic.key) for mechanic in all_mechanics()):
        for rank, level in enumerate(rules.levels_of_kind(source=source), 1):
            names.setdefault(rank, []).append(level.name)
    return [(rank, lead + " / ".join(both)) for rank, both in names.items()]


class CatalogueItemForm(EditForm, forms.ModelForm[Any]):
    switch: ClassVar[str]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["label_suffix"] = ""
        super().__init__(*args, **kwargs)
        self.fields["mechanic"].disabled = not self.instance._state.adding
        for name, field in self.fields.items():
            field.required = name in ("name", "mechanic", self.switch)
            field.label = LABELS.get(name, field.label)
            field.help_text = HELP.get(name, field.help_text)
        if not self.instance._state.adding:
            self.start_from(self.initial)

    def is_valid(self) -> bool:
        """A preview is checked like a save, and then shown again instead of saved."""
        return super().is_valid() and "_preview" not in self.data

    def clean(self) -> dict[str, Any]:
        super().clean()
        blank = type(self.instance)()
        chosen = self.cleaned_data.get(self.switch)
        unread = set(self.fields[self.switch].widget.unread(chosen)) if chosen else set()
        empty = {name for name, value in self.cleaned_data.items() if value is None}
        for name in unread | empty:
            # Nobody could mend a mistake in a field that is hidden.
            self.errors.pop(name, None)
            self.cleaned_data[name] = getattr(blank, name)
        if not {"mechanic", self.switch} & self.errors.keys():
            for problem in problems(self.draft()):
                if problem.field not in self.errors:
                    self.add_error(problem.field, str(problem))
        return self.cleaned_data

    def draft(self) -> Spell | Gear:
        """Returns what the form holds so far, as a row that is not saved."""
        values = self.cleaned_data if self.is_bound else self.initial
        row: Spell | Gear = type(self.instance)(
            **{name: values[name] for name in self.base_fields if name in values}
        )
        return row


class SpellForm(CatalogueItemForm):
    switch = "effect"

    level = NumberChoiceField(choices=LEVELS, initial=1)
    effect = forms.ChoiceField(choices=effect_choices, widget=Switch(unread_parameters))
    strength = NumberChoiceField(
        label="Zone’s level",
        choices=ranks,
        help_text="Another ruleset uses its own area level at that place in the list.",
    )


class GearForm(CatalogueItemForm):
    switch = "mechanic"

    mechanic = forms.ChoiceField(
        choices=mechanic_choices, initial=USUAL_FOR_CATALOGUE, widget=Switch(unread_gear_fields)
    )
    immunity = NumberChoiceField(
        choices=lambda: [(0, "None"), *ranks("Up to ")],
        help_text="It covers as many source levels too, in any ruleset.",
    )
    strength = NumberChoiceField(
        label="Radiation level",
        choices=lambda: [(0, "Not radioactive"), *ranks(source=True)],
        help_text="Another ruleset uses its own source level at that place in the list.",
    )
    radius = forms.IntegerField(initial=0, help_text="At 0 it reaches only whoever holds it.")
    taken_in = forms.ChoiceField(
        label="How a dose gets into the body",
        choices=[("", "It does not: this is an artifact, with no doses"), *WAYS.items()],
        help_text="It then exposes whoever takes it, for as long as a dose lasts.",
    )
