"""These are the ruleset editor's forms for the disease mechanic."""

from typing import Any

from django import forms

from campaigns.core.forms.editor_fields import DiceField, NameField, NumberField, ProseField
from campaigns.core.forms.editor_tables import RowForm, table
from campaigns.mechanics.grid.editor import GRID_TABLES, SeverityForm
from rules.dice.expressions import parse_dice
from rules.homebrew.validation import MOST_ROWS, MOST_SEVERITIES
from rules.units.clock import HOUR, UNIT_NAMES, YEAR, format_span


class SicknessForm(SeverityForm):
    incubation = DiceField(initial="1", highest=None)
    incubation_unit = forms.TypedChoiceField(label="Counted in", coerce=int, initial=HOUR)
    pass_damage = DiceField(label="Damage if passed", initial="0")
    fail_damage = DiceField(label="Damage if failed", initial="0")
    drain = forms.BooleanField(label="Drains 1 Con", required=False)

    def fit_fields(self) -> None:
        super().fit_fields()
        units = {size: f"{name}s" for size, name in reversed(UNIT_NAMES.items())}
        # A ruleset from a file may count in a unit of its own.
        current = str(self.initial.get("incubation_unit", ""))
        if current.isdecimal() and len(current) < 9 and int(current):
            units.setdefault(int(current), f"× {format_span(int(current))}")
        field: Any = self.fields["incubation_unit"]
        field.choices = units

    def clean(self) -> None:
        dice = self.cleaned_data.get("incubation")
        unit = self.cleaned_data.get("incubation_unit")
        if dice and unit and parse_dice(dice).high * unit > YEAR:
            self.add_error("incubation", "Incubation can last at most a year.")


class StageForm(RowForm):
    noun = "Creep stage"
    sorted_by = "multiple"
    multiple = NumberField(0, 100, label="× threshold")
    name = NameField()
    text = ProseField(label="What it does")


EDITOR_TABLES = {
    **GRID_TABLES,
    "severities": table(SicknessForm, MOST_SEVERITIES, least=1),
    "stages": table(StageForm, MOST_ROWS),
}
