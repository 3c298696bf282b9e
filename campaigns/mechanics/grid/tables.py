"""Shows any grid of level by time on the Rules page and in the ruleset editor."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from django import forms
from django.utils.functional import cached_property

from campaigns.core.forms.editor_fields import (
    DiceField,
    NameField,
    NumberField,
    ProseField,
    SeverityField,
)
from campaigns.core.forms.editor_tables import Draft, Row, RowForm, Table, cell_name, table
from campaigns.core.forms.fields import ParsedField
from campaigns.core.presenters.graphics import Grid
from campaigns.core.presenters.phrases import Part, severity_tag
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_named
from rules.ruleset import HIGHEST_DC, LONGEST_TEXT, MOST_COLUMNS, MOST_LEVELS, Ruleset, Severity
from rules.units.clock import DAY, format_span, parse_span


def grid_of(title: str, header: list[str], rows: Iterable[Iterable[Part]]) -> Grid:
    return Grid(title, header, [[[part] for part in row] for row in rows])


def exposure_grid(rules: Ruleset) -> Grid:
    rows: list[list[Part]] = [
        [level.name, *(severity_tag(rules, cell) for cell in level.cells)] for level in rules.levels
    ]
    return grid_of("Exposure", ["Level", *map(format_span, rules.columns)], rows)


def sickness_grid(
    rules: Ruleset, header: list[str], results: Callable[[Severity], Sequence[str]]
) -> Grid:
    rows: list[list[Part]] = [
        [severity_tag(rules, row.key), str(row.dc), *results(row)] for row in rules.severities
    ]
    return grid_of("Sickness", ["Severity", "DC", *header], rows)


def symptom_grid(rules: Ruleset) -> Grid:
    told = [row for row in rules.severities if row.folk_name or row.symptoms]
    rows = ((severity_tag(rules, row.key), row.folk_name, row.symptoms) for row in told)
    return grid_of("Symptoms", ["Severity", "Folk name", "To narrate"], rows)


def severity_scale(draft: Draft) -> Ruleset:
    """Returns a ruleset of only the draft's severities, to give them their names and colours."""
    rows = draft.tables["severities"]
    severities = tuple(Severity(row["key"], row.get("name") or "Unnamed", dc=0) for row in rows)
    return Ruleset("", draft.mechanic, columns=(), levels=(), severities=severities)


def _read_column(text: str) -> int:
    rounds = parse_span(text)
    if rounds > DAY:
        raise RuleError("At most 1 day, since totals start again each day.")
    return rounds


class ColumnTable(Table):
    def clean(self) -> None:
        spans = [(form, form.cleaned_data["span"]) for form in self.forms_with("span")]
        for (_, before), (form, span) in pairwise(spans):
            if span <= before:
                message = f"Must be longer than the column before it ({format_span(before)})."
                form.add_error("span", message)


class ColumnForm(RowForm):
    noun = "column"
    named_by = "span"
    span = ParsedField(
        _read_column,
        label="Time",
        error_messages={"required": "Give a time, such as “10 minutes”."},
    )

    def fit_fields(self) -> None:
        self.fields["span"].widget.attrs["aria-label"] = f"Time of column {self.place + 1}"


class LevelForm(RowForm):
    noun = "level"
    name = NameField()
    creep = DiceField(initial="0")
    source = forms.BooleanField(required=False)

    def fit_fields(self) -> None:
        if "creep" not in mechanic_named(self.draft.mechanic).level_fields:
            del self.fields["creep"]
        scale = severity_scale(self.draft)
        for name, column in zip(self.cell_names, self.draft.tables["columns"], strict=True):
            label = column.get("span") or "new column"
            chosen = self.initial.get(name, "")
            self.fields[name] = SeverityField(scale, chosen, label=label, required=False)
        # In a grid, the headings stand in for labels.
        for field in self.visible_fields():
            field.field.widget.attrs["aria-label"] = f"{self.title}, {field.label}"

    @cached_property
    def cell_names(self) -> list[str]:
        return [cell_name(key) for key in self.draft.keys("columns")]

    @property
    def cells(self) -> list[forms.BoundField]:
        return [self[name] for name in self.cell_names]

    @property
    def values(self) -> Row:
        others = {name: v for name, v in super().values.items() if name not in self.cell_names}
        return others | {"cells": [self.cleaned_data[name] for name in self.cell_names]}


class SeverityForm(RowForm):
    noun = "severity"
    name = NameField()
    dc = NumberField(1, HIGHEST_DC, label="DC")
    folk_name = forms.CharField(max_length=LONGEST_TEXT, required=False)
    symptoms = ProseField(label="Symptoms to narrate")

    def fit_fields(self) -> None:
        prose = ("folk_name", "symptoms")
        self.order_fields([name for name in self.fields if name not in prose])
        self.fields["name"].widget.attrs["data-names"] = self.initial["key"]

    @property
    def tone_class(self) -> str:
        return f"tone-{severity_scale(self.draft).tone(self.initial['key'])}"


GRID_TABLES = {
    "columns": table(ColumnForm, MOST_COLUMNS, least=1, base=ColumnTable),
    "levels": table(LevelForm, MOST_LEVELS, least=1),
}
