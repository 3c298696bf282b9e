"""Choosing what a recap covers."""

from functools import partial
from typing import Any

from django import forms

from campaigns.forms.fields import ParsedField
from campaigns.models import Character
from campaigns.queries import Scene
from rules.units.clock import format_clock, parse_clock


class RecapForm(forms.Form):
    def __init__(self, scene: Scene, given: dict[str, str]) -> None:
        whole = {"start": format_clock(0), "end": format_clock(scene.clock)}
        super().__init__(whole | given, label_suffix="")
        self.scene = scene
        for name, label in (("start", "From"), ("end", "To")):
            self.fields[name] = ParsedField(partial(parse_clock, now=scene.clock), label=label)
        self.fields["reader"] = forms.ChoiceField(
            label="For",
            required=False,
            choices=[("", "The whole table"), *((c.id, c.name) for c in scene.world.party)],
            help_text="The table gets what anyone could see; a player, what their sheet tells.",
        )

    def clean_reader(self) -> Character | None:
        key = self.cleaned_data["reader"]
        return self.scene.row(key) if key else None

    def clean(self) -> dict[str, Any]:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start is not None and end is not None and end < start:
            self.add_error("end", "The end comes before the start.")
        return self.cleaned_data
