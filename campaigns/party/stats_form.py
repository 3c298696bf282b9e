"""A character's numbers as a file or a person gives them. What is left blank stays as it is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict

from campaigns.party.forms import POISON_CHOICES, stat_fields
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.fields import written
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

Values = dict[str, int | str | bool]
_YES_OR_NO = {"yes": True, "no": False}


class Remarks(msgspec.Struct):
    """What the reader said, which travels with the form so that a refusal does not lose it."""

    source: str = ""
    workings: dict[str, str] = {}
    doubts: dict[str, str] = {}


@dataclass(frozen=True)
class Box:
    field: forms.BoundField
    working: str
    doubt: str
    change: str
    """What it would replace, or what stays if it is left blank."""

    @property
    def replaces(self) -> bool:
        return self.change.startswith("Was")

    @property
    def matters(self) -> bool:
        """The others are folded away."""
        is_telling = self.field.data not in (None, "", "0", "no", "normal")
        is_noted = self.doubt or self.field.errors or self.replaces
        return bool(self.field.name in ("con", "save", "level", "speed") or is_telling or is_noted)


class StatsForm(forms.Form):
    remarks = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, rules: Ruleset, names: tuple[str, ...], given: QueryDict, prefix: str
    ) -> None:
        super().__init__(given, prefix=prefix, label_suffix="")
        self.present: dict[str, Any] = {}
        fields = {name: field for name, field in stat_fields(rules).items() if name in names}
        self.stat_names = list(fields)
        self.needed = [name for name, field in fields.items() if field.required]
        """By a new character."""
        self.fields |= {name: _optional(field) for name, field in fields.items()}

    @cached_property
    def said(self) -> Remarks:
        try:
            return msgspec.json.decode(self["remarks"].data or "{}", type=Remarks)
        except (msgspec.DecodeError, UnicodeError):
            return Remarks()

    def box(self, name: str) -> Box:
        working, doubt = self.said.workings.get(name, ""), self.said.doubts.get(name, "")
        return Box(self[name], working, doubt, self._change(name))

    def _change(self, name: str) -> str:
        old, typed = self.present.get(name), self[name].data
        if old is None or typed == written(name, old):
            return ""
        return f"{'Was' if typed else 'Now'} {written(name, old)}."

    @property
    def boxes(self) -> list[Box]:
        return [self.box(name) for name in self.stat_names]

    def values(self) -> Values:
        typed = {name: self.cleaned_data[name] for name in self.stat_names}
        return {name: value for name, value in typed.items() if value not in ("", None)}


def as_typed(found: FoundCharacter, rules: Ruleset) -> dict[str, str]:
    """What the boxes of a StatsForm hold for a character who has just been read."""
    values, doubts = dict(found.values), dict(found.doubts)
    if found.advantage_against_poison and "poison" not in mechanic_of(rules).stats_read(rules):
        # Radiation is not poison under these rules.
        values.pop("advantage", None)
        doubts.pop("advantage", None)
    workings = {name: text for name, text in found.workings.items() if name in values}
    if not mechanic_of(rules).has_saves(rules):
        doubts.pop("save", None)
    remarks = msgspec.json.encode(Remarks(found.source, workings, doubts)).decode()
    return {name: written(name, value) for name, value in values.items()} | {"remarks": remarks}


def yes_or_no(label: str) -> forms.Field:
    """Unlike a checkbox, it can be left blank."""
    choices = [("", ""), ("yes", "Yes"), ("no", "No")]
    return forms.TypedChoiceField(
        label=label, required=False, choices=choices, coerce=_YES_OR_NO.get
    )


def _optional(field: forms.Field) -> forms.Field:
    if isinstance(field, forms.BooleanField):
        return yes_or_no(str(field.label))
    field.required, field.help_text = False, ""
    if isinstance(field, forms.ChoiceField):
        field.choices = [("", ""), *POISON_CHOICES]
    return field
