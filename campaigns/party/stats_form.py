"""Takes a character's numbers from a file or a person. What is left blank stays as it is."""

from dataclasses import dataclass
from typing import Any

import msgspec
from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property

from campaigns.party.forms import POISON_CHOICES, stat_fields
from campaigns.party.sheets import sheet_of
from rules.importing.characters.draft import FoundCharacter
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


class Remarks(msgspec.Struct):
    """The reader's remarks travel with the form, so that a refusal does not lose them."""

    source: str = ""
    workings: dict[str, str] = {}
    doubts: dict[str, str] = {}


@dataclass(frozen=True)
class Box:
    field: forms.BoundField
    working: str
    doubt: str
    change: str
    """It tells what would be replaced, or what stays if the box is left blank."""
    is_main: bool

    @property
    def replaces(self) -> bool:
        return self.change.startswith("Was")

    @property
    def matters(self) -> bool:
        """Tells whether it is shown at once. The others are folded away."""
        is_unusual = self.field.data not in (None, "", "0", "no", "normal")
        is_noted = self.doubt or self.field.errors or self.replaces
        return bool(self.is_main or is_unusual or is_noted)


class StatsForm(forms.Form):
    remarks = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(
        self, rules: Ruleset, names: tuple[str, ...], given: QueryDict, prefix: str
    ) -> None:
        super().__init__(given, prefix=prefix)
        self.sheet = sheet_of(rules)
        self.present: dict[str, Any] = {}
        fields = {name: field for name, field in stat_fields(rules).items() if name in names}
        self.stat_names = list(fields)
        self.needed_if_new = [name for name, field in fields.items() if field.required]
        self.fields |= {name: _optional(field) for name, field in fields.items()}

    @cached_property
    def from_file(self) -> Remarks:
        try:
            return msgspec.json.decode(self["remarks"].data or "{}", type=Remarks)
        except (msgspec.DecodeError, UnicodeError):
            return Remarks()

    def box(self, name: str) -> Box:
        old = self.present.get(name)
        change = ""
        if old is not None and self[name].data != (was := self.sheet.written(name, old)):
            change = f"{'Was' if self[name].data else 'Now'} {was}."
        working = self.from_file.workings.get(name, "")
        is_main = name in (*self.sheet.needed, "level", "speed")
        return Box(self[name], working, self.from_file.doubts.get(name, ""), change, is_main)

    @property
    def boxes(self) -> list[Box]:
        return [self.box(name) for name in self.stat_names]

    def values(self) -> dict[str, int | str | bool]:
        typed = {name: self.cleaned_data[name] for name in self.stat_names}
        return {name: value for name, value in typed.items() if value not in ("", None)}


def as_typed(found: FoundCharacter, rules: Ruleset) -> dict[str, str]:
    """Returns what the boxes of a StatsForm hold for a character who has just been read."""
    values = dict(found.values)
    doubts = dict(found.doubts)
    if found.advantage_against_poison and "poison" not in mechanic_of(rules).stats_read(rules):
        # Radiation is not poison under these rules.
        values.pop("advantage", None)
        doubts.pop("advantage", None)
    workings = {name: text for name, text in found.workings.items() if name in values}
    remarks = msgspec.json.encode(Remarks(found.source, workings, doubts)).decode()
    written = sheet_of(rules).written
    return {name: written(name, value) for name, value in values.items()} | {"remarks": remarks}


def yes_or_no(label: str) -> forms.Field:
    """Returns a field that, unlike a checkbox, can be left blank."""
    choices = [("", ""), ("yes", "Yes"), ("no", "No")]
    return forms.TypedChoiceField(
        label=label, required=False, choices=choices, coerce=lambda answer: answer == "yes"
    )


def _optional(field: forms.Field) -> forms.Field:
    if isinstance(field, forms.BooleanField):
        return yes_or_no(str(field.label))
    field.required = False
    field.help_text = ""
    if isinstance(field, forms.ChoiceField):
        field.choices = [("", ""), *POISON_CHOICES]
    return field
