"""One small form for each kind of row. Fields are named as in `rules.ruleset`."""

from functools import cached_property

from django import forms

from campaigns.admin.editor.draft import Draft, Row, cell_name
from campaigns.admin.editor.fields import (
    ColumnField,
    DiceField,
    NameField,
    NumberField,
    ProseField,
    ReadableField,
    SeverityField,
    Swatch,
)
from rules.homebrew.validation import HIGHEST_DC, LONGEST_TEXT
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset, Severity


def swatches(draft: Draft) -> list[Swatch]:
    rows = draft.tables["severities"]
    severities = tuple(Severity(row["key"], row.get("name") or "Unnamed", dc=0) for row in rows)
    scale = Ruleset("", draft.mechanic, columns=(), levels=(), severities=severities)
    return [Swatch(each.key, each.name, scale.tone(each.key)) for each in severities]


class AboutForm(forms.Form):
    bound_field_class = ReadableField
    name = NameField()
    source = ProseField(label="Source and credits")

    @property
    def heading_fields(self) -> list[forms.BoundField]:
        """Those at the top of the page. A mechanic's template places any that it adds."""
        return [self["name"], self["source"]]

    @property
    def values(self) -> Row:
        """None for a field that is wrong."""
        return {name: self.cleaned_data.get(name) for name in self.fields}


class RowForm(forms.Form):
    bound_field_class = ReadableField
    noun: str
    named_by = "name"
    """The field that tells this row from the others in its table."""
    key = forms.CharField(widget=forms.HiddenInput, strip=False)

    def __init__(self, draft: Draft, table: str, place: int, *, bound: bool) -> None:
        self.draft, self.table, self.place = draft, table, place
        self.row = draft.tables[table][place]
        prefix = f"{table}-{place}"
        data = {f"{prefix}-{name}": value for name, value in self.row.items()}
        super().__init__(data if bound else None, prefix=prefix, initial=self.row)
        self.fit_fields()

    def fit_fields(self) -> None:
        """Add or change the fields that depend on the rest of the draft."""

    @property
    def title(self) -> str:
        name = self.row.get(self.named_by, "")
        return f"new {self.noun}" if name == "" else f"{self.noun} {name}"

    @property
    def values(self) -> Row:
        """None for a field that is wrong."""
        return {name: self.cleaned_data.get(name) for name in self.fields if name != "key"}


class ColumnForm(RowForm):
    noun = "column"
    named_by = "span"
    span = ColumnField(label="Time")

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
        offered = swatches(self.draft)
        for name, column in zip(self.cell_names, self.draft.tables["columns"], strict=True):
            label = column.get("span") or "new column"
            chosen = self.row.get(name, "")
            self.fields[name] = SeverityField(offered, chosen, label=label, required=False)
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
        self.fields["name"].widget.attrs["data-names"] = self.row["key"]

    @property
    def tone_class(self) -> str:
        return f"tone-{swatches(self.draft)[self.place].tone}"
