"""These forms start a campaign, and change its settings."""

from typing import Any

import msgspec
from django import forms

from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import NamedChoiceField, key_field
from campaigns.core.scene import Scene, rulesets_for
from campaigns.homebrew.rulebook import in_a_line
from campaigns.models import Campaign, User
from rules.engine.state import Options
from rules.mechanics.registry import mechanic_of

_DICE_HELP = "Unless the app rolls, the clock stops to ask for saves, a day’s worth at a time."


class NewCampaignForm(forms.Form):
    key = key_field()
    name = forms.CharField(max_length=80)
    dice = forms.ChoiceField(
        label="Who rolls saves", choices=Campaign.Dice.choices, help_text=_DICE_HELP
    )

    def __init__(self, user: User, data: Any = None) -> None:
        super().__init__(data)
        self.rulesets = rulesets_for(user)
        self.fields["ruleset"] = NamedChoiceField(self.rulesets, empty_label=None)
        self.order_fields(["name", "ruleset"])

    @property
    def built_ins(self) -> list[tuple[str, str]]:
        return [(row.name, in_a_line(row)) for row in self.rulesets.filter(built_in__isnull=False)]


class SettingsForm(EditForm, forms.Form):
    name = forms.CharField(max_length=80)
    dice = forms.ChoiceField(
        label="Who rolls saves", choices=Campaign.Dice.choices, help_text=_DICE_HELP
    )
    type_all = forms.BooleanField(
        label="Type damage and other dice too",
        required=False,
        help_text="When saves are typed, also ask the GM for damage, incubation and the rest.",
    )
    hidden = forms.BooleanField(
        label="Hidden campaign",
        required=False,
        help_text="Players see only what their characters feel, until you diagnose them.",
    )
    accept_gear = forms.BooleanField(
        label="Accept gear requests automatically",
        required=False,
        help_text="Players equip gear, stow it and take medicine without waiting for you.",
    )
    mixed_levels = forms.ChoiceField(
        label="Several levels in one day",
        choices=(
            ("separate", "Each level, with its own time"),
            ("pooled", "Each level, with all exposed time"),
            ("highest", "Only the highest level"),
        ),
        help_text="How such a day is looked up in the table. The worst result always counts.",
    )
    creep_pace = forms.ChoiceField(
        label="Pace of Creep",
        choices=(
            ("long", "Long campaign: Creep threshold is Con"),
            ("short", "Short campaign: half of Con"),
            ("one-shot", "One-shot: a quarter of Con"),
        ),
        help_text=(
            "Each multiple of the threshold brings a stage and a mutation. A change counts at once."
            " A threshold that you typed for a character stays as it is."
        ),
    )
    critical = forms.ChoiceField(
        label="Critical failure",
        choices=(
            ("natural-1", "A natural 1"),
            ("miss-by-5", "Missing the DC by 5 or more"),
            ("miss-by-10", "Missing the DC by 10 or more"),
        ),
        help_text="When a radiation save gives the table’s worst result.",
    )
    exhaustion = forms.ChoiceField(
        choices=(
            ("2014", "2014: a new effect at each level"),
            ("2024", "2024: −2 and −5 feet a level"),
        ),
        help_text="Which edition’s exhaustion applies to saves, attacks and speed.",
    )
    lingering = forms.BooleanField(
        label="Lingering injuries",
        required=False,
        help_text="Surviving 3 or more levels at once rolls on the ruleset’s injury table.",
    )

    def __init__(self, scene: Scene, data: Any = None) -> None:
        columns = {name: getattr(scene.campaign, name, None) for name in self.base_fields}
        options = msgspec.structs.asdict(scene.world.campaign.options)
        super().__init__(data)
        for name in options.keys() - mechanic_of(scene.rules).options:
            del self.fields[name]
        self.start_from(columns | options)

    def split(self) -> tuple[dict[str, object], dict[str, object]]:
        """Returns what was changed of the campaign's own settings, and of the engine's options."""
        changed = {name: self.cleaned_data[name] for name in self.changed_data}
        options = {k: v for k, v in changed.items() if k in Options.__struct_fields__}
        return {k: v for k, v in changed.items() if k not in options}, options

    def rulings(self) -> list[tuple[str, str]]:
        """Returns the options in force, in words."""
        names = [name for name in self.fields if name in Options.__struct_fields__]
        return [(str(self[name].label), self._in_words(name)) for name in names]

    def _in_words(self, name: str) -> str:
        choices = dict(getattr(self.fields[name], "choices", {True: "On", False: "Off"}))
        return str(choices[self.initial[name]])
