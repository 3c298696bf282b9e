"""Shows the disease mechanic's tables on the Rules page and in the ruleset editor."""

from typing import Any

from django import forms

from campaigns.core.displays import TablesDisplay
from campaigns.core.forms.editor_fields import DiceField, NameField, NumberField, ProseField
from campaigns.core.forms.editor_tables import RowForm, table
from campaigns.core.presenters.graphics import Grid
from campaigns.mechanics.grid import tables
from rules.dice.expressions import parse_dice
from rules.ruleset import MOST_ROWS, MOST_SEVERITIES, Ruleset, Severity
from rules.units.clock import DAY, HOUR, UNIT_NAMES, YEAR, format_span


class SicknessForm(tables.SeverityForm):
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


class DiseaseTables(TablesDisplay):
    rulings_template = "mechanics/disease/rulings.html"
    editor_template = "mechanics/disease/editor.html"
    editor_tables = {
        **tables.GRID_TABLES,
        "severities": table(SicknessForm, MOST_SEVERITIES, least=1),
        "stages": table(StageForm, MOST_ROWS),
    }

    def grids(self, rules: Ruleset) -> list[Grid]:
        exposure = tables.exposure_grid(rules)
        exposure.header.append("Creep")
        for row, level in zip(exposure.rows, rules.levels, strict=True):
            row.append([str(parse_dice(level.creep))])
        header = ["Incubation", "Damage on a pass", "Damage on a failure"]
        sickness = tables.sickness_grid(rules, header, _results)
        return [exposure, sickness, tables.symptom_grid(rules), _stage_grid(rules)]


def _results(severity: Severity) -> list[str]:
    failure = f"{parse_dice(severity.fail_damage)} Con" + (", 1 as drain" if severity.drain else "")
    return [_incubation_text(severity), f"{parse_dice(severity.pass_damage)} Con", failure]


def _incubation_text(severity: Severity) -> str:
    dice = parse_dice(severity.incubation)
    unit = severity.incubation_unit
    if not dice.terms:
        return format_span(max(1, dice.constant * unit))
    return f"{dice} {UNIT_NAMES[unit]}s" if unit in UNIT_NAMES else f"{dice} × {unit / DAY:g} days"


def _stage_grid(rules: Ruleset) -> Grid:
    rows = (
        (f"{s.multiple}× the threshold" if s.multiple else "Any Creep", s.name, s.text or "—")
        for s in rules.stages
    )
    return tables.grid_of("Creep stages", ["From", "Stage", "Effect"], rows)
