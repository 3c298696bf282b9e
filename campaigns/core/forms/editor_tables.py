"""A mechanic builds its tables in the ruleset editor from these forms and formsets."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, Self, cast

from django import forms
from django.http import QueryDict

from campaigns.core.forms.editor_fields import NameField, ProseField, ReadableField
from rules.homebrew.layout import rows_of
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset

Row = dict[str, Any]

NEW = "new:"
"""This starts the key of a row that has never been saved. No slug has a colon."""


def cell_name(column_key: str) -> str:
    """Names a cell by its column's key and not its place, so that it moves with its column."""
    return f"cell-{column_key}"


@dataclass
class Draft:
    """A draft is a ruleset as it is being typed. It need not be playable, or even readable."""

    mechanic: str
    about: Row
    tables: dict[str, list[Row]]

    @classmethod
    def of(cls, rules: Ruleset) -> Self:
        settings, tables = rows_of(rules)
        return cls(rules.mechanic, {"name": rules.name, "source": rules.source} | settings, tables)

    @classmethod
    def read(cls, mechanic: str, data: QueryDict) -> Self:
        """Gathers posted fields, which are named like “levels-2-name”."""
        found: dict[str, dict[int, Row]] = defaultdict(lambda: defaultdict(dict))
        for name, value in data.items():
            if match := re.fullmatch(r"([a-z]+)-([0-9]{1,3})-(.+)", name):
                found[match[1]][int(match[2])][match[3]] = value
        tables = {
            name: [{"key": ""} | row for _, row in sorted(found[name].items())]
            for name in mechanic_named(mechanic).tables
        }
        return cls(mechanic, data.dict(), tables)

    def keys(self, table: str) -> list[str]:
        return [row["key"] for row in self.tables.get(table, [])]

    def add(self, table: str) -> None:
        keys = (f"{NEW}{number}" for number in count(1))
        row = {"key": next(key for key in keys if key not in self.keys(table))}
        if table == "columns":
            # Longer stays already read the last column, so the new one starts out the same.
            last = cell_name(self.keys(table)[-1]) if self.tables[table] else ""
            for level in self.tables["levels"]:
                level[cell_name(row["key"])] = level.get(last, "")
        self.tables[table].append(row)

    def replace_severities(self, keys: Mapping[str, str]) -> None:
        names = ["severity", *map(cell_name, self.keys("columns"))]
        for row in self.tables["levels"] + self.tables.get("bands", []):
            row.update({name: keys[row[name]] for name in names if row.get(name) in keys})


class _EditorForm(forms.Form):
    bound_field_class = ReadableField

    @property
    def values(self) -> Row:
        """Returns what was read, with None for a field that is wrong."""
        return {name: self.cleaned_data.get(name) for name in self.fields if name != "key"}


class AboutForm(_EditorForm):
    """Holds what a ruleset has beside its tables. A mechanic may add its own settings."""

    name = NameField()
    source = ProseField(label="Source and credits")

    @property
    def heading_fields(self) -> list[forms.BoundField]:
        return [self["name"], self["source"]]


class RowForm(_EditorForm):
    """Holds one row of a table. Its fields are named as in `rules.ruleset`."""

    noun: str
    named_by = "name"
    """This field tells the row from the others in its table."""
    sorted_by: str | None = None
    """This number orders the rows. Without one, they are ordered by hand."""
    key = forms.CharField(widget=forms.HiddenInput, strip=False)

    def __init__(self, *, draft: Draft, place: int, **options: Any) -> None:
        super().__init__(**options)
        self.draft = draft
        self.place = place
        self.fit_fields()

    def fit_fields(self) -> None:
        """Adds or changes the fields that depend on the rest of the draft."""

    @property
    def title(self) -> str:
        name = self.initial.get(self.named_by, "")
        return f"new {self.noun}" if name == "" else f"{self.noun} {name}"


class Table(forms.BaseFormSet[RowForm]):
    """Shows one table of a draft, so that rows from a file are checked just as posted ones are."""

    form: type[RowForm]
    min_num: int
    max_num: int

    def __init__(self, draft: Draft, name: str, *, bound: bool) -> None:
        self.draft = draft
        self.noun = self.form.noun
        self.sorted_by = self.form.sorted_by
        rows = draft.tables[name]
        data = {f"{name}-TOTAL_FORMS": len(rows), f"{name}-INITIAL_FORMS": len(rows)}
        for place, row in enumerate(rows):
            data |= {f"{name}-{place}-{field}": value for field, value in row.items()}
        messages = {"too_few_forms": f"Add a {self.noun}."}
        super().__init__(
            data if bound else None, prefix=name, initial=rows, error_messages=messages
        )

    def total_form_count(self) -> int:
        # Django would fill a short table with blank rows, which have no key.
        return self.initial_form_count()

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"draft": self.draft, "place": index, "use_required_attribute": True}

    def clean(self) -> None:
        field = self.sorted_by or "name"
        seen = set()
        for form in self.forms_with(field):
            value = str(form.cleaned_data[field])
            if value.casefold() in seen:
                clash = f"is called “{value}”" if field == "name" else f"starts at {value}"
                form.add_error(field, f"Another {self.noun} {clash}.")
            seen.add(value.casefold())

    def forms_with(self, field: str) -> list[RowForm]:
        """Returns the rows in which that field could be read."""
        return [form for form in self.forms if field in form.cleaned_data]

    def values(self) -> list[Row]:
        values = [form.values for form in self.forms]
        number = self.sorted_by
        return sorted(values, key=lambda row: row[number]) if number else values


def table(form: type[RowForm], most: int, least: int = 0, base: type[Table] = Table) -> type[Table]:
    made = forms.formset_factory(form, base, min_num=least, max_num=most, validate_min=True)
    return cast(type[Table], made)
