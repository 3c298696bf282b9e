"""Shows the disease mechanic's tables on the Rules page and in the ruleset editor."""

from typing import Any

from django import forms

from campaigns.core.displays import TablesDisplay
from campaigns.core.forms.editor_fields import DiceField, NameField, NumberField, ProseField
from campaigns.core.forms.editor_tables import Row, RowForm, Table, table
from campaigns.core.presenters.graphics import Grid
from campaigns.core.presenters.phrases import Phrase, Working
from campaigns.mechanics.grid import tables
from rules.dice.expressions import parse_dice
from rules.ruleset import (
    GRADES,
    MOST_MUTATIONS,
    MOST_ROWS,
    MOST_SEVERITIES,
    CreepStage,
    Grade,
    Ruleset,
    Severity,
)
from rules.units.clock import DAY, HOUR, UNIT_NAMES, YEAR, format_span


class SicknessForm(tables.SeverityForm):
    incubation = DiceField(initial="1", highest=None)
    incubation_unit = forms.TypedChoiceField(label="Incubation’s unit", coerce=int, initial=HOUR)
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


class WordField(forms.TypedChoiceField):
    """Offers a few words, and refuses any other that a file has brought."""

    def __init__(self, words: dict[str, str], **options: Any) -> None:
        *others, last = (word.lower() for word in words.values())
        advice = f"Choose {', '.join(others)} or {last}."
        messages = dict.fromkeys(("required", "invalid_choice"), advice)
        super().__init__(choices=words, error_messages=messages, **options)
        self.words = words

    def show_stray(self, value: object) -> None:
        """Keeps a wrong value on show until it is mended, as a select would quietly drop it."""
        if str(value) not in self.words:
            self.choices = {str(value): f"{value}?"} | self.words

    def valid_value(self, value: str) -> bool:
        return value in self.words


class MutationRowForm(RowForm):
    noun = "mutation"
    name = NameField()
    grade = WordField({grade: grade.capitalize() for grade in GRADES}, initial=GRADES[0])
    flaw = WordField(
        {"True": "Flaw", "False": "Gift"}, label="Kind", coerce="True".__eq__, initial=True
    )
    look = ProseField()
    effect = ProseField()

    def fit_fields(self) -> None:
        for name, field in self.fields.items():
            if isinstance(field, WordField):
                field.show_stray(self.initial.get(name, field.initial))

    @property
    def face(self) -> int:
        """Returns the face of its grade's die that gives this row."""
        rows = self.draft.tables["mutations"][: self.place + 1]
        grades = [row.get("grade", GRADES[0]) for row in rows]
        return grades.count(grades[-1])


class MutationTable(Table):
    def values(self) -> list[Row]:
        return sorted(super().values(), key=lambda row: GRADES.index(row["grade"]))


class DiseaseTables(TablesDisplay):
    rulings_template = "mechanics/disease/rulings.html"
    editor_template = "mechanics/disease/editor.html"
    editor_tables = {
        **tables.GRID_TABLES,
        "severities": table(SicknessForm, MOST_SEVERITIES, least=1),
        "stages": table(StageForm, MOST_ROWS),
        "mutations": table(MutationRowForm, MOST_MUTATIONS, base=MutationTable),
    }

    def grids(self, rules: Ruleset) -> list[Grid]:
        exposure = tables.exposure_grid(rules)
        exposure.header.append("Creep")
        for row, level in zip(exposure.rows, rules.levels, strict=True):
            row.append([str(parse_dice(level.creep))])
        header = ["Incubation", "Damage on a pass", "Damage on a failure"]
        sickness = tables.sickness_grid(rules, header, _results)
        mutations = [_mutation_grid(rules, grade) for grade in GRADES]
        return [exposure, sickness, tables.symptom_grid(rules), _stage_grid(rules), *mutations]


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
    """Has only two columns, so that a phone has room for the effect."""
    return Grid("Creep stages", ["Stage", "Effect"], [_stage_row(one) for one in rules.stages])


def _stage_row(stage: CreepStage) -> list[Phrase]:
    start = f"From {stage.multiple}× the threshold" if stage.multiple else "Any Creep"
    effect: Phrase = [stage.text or "—"]
    if stage.grade:
        effect.append(Working([f"Brings a {stage.grade} mutation."]))
    return [[stage.name, Working([start])], effect]


def _mutation_grid(rules: Ruleset, grade: Grade) -> Grid:
    mutations = rules.mutations_of(grade)
    rows = (
        (str(face), f"{row.name} ({row.kind})", row.description or "—")
        for face, row in enumerate(mutations, start=1)
    )
    header = [f"d{len(mutations)}", "Mutation", "Look and effect"]
    return tables.grid_of(f"{grade.capitalize()} mutations", header, rows)
