"""A table of row forms, and the checks that compare one row with another."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from campaigns.admin.editor import rows
from campaigns.admin.editor.draft import Draft, Row
from campaigns.mechanics.registry import display_named
from rules.homebrew.validation import MOST_COLUMNS, MOST_LEVELS
from rules.units.clock import format_span


@dataclass(frozen=True)
class Kind:
    form: type[rows.RowForm]
    most: int
    least: int = 0
    sorted_by: str | None = None
    """The number that orders the rows. Without one, they are ordered by hand."""


def kinds(draft: Draft) -> dict[str, Kind]:
    return {
        "columns": Kind(rows.ColumnForm, MOST_COLUMNS, least=1),
        "levels": Kind(rows.LevelForm, MOST_LEVELS, least=1),
        **display_named(draft.mechanic).tables.editor_tables,
    }


class TableEditor:
    def __init__(self, draft: Draft, name: str, *, bound: bool) -> None:
        self.name, self.kind = name, kinds(draft)[name]
        self.noun = self.kind.form.noun
        places = range(len(draft.tables[name]))
        self.forms = [self.kind.form(draft, name, place, bound=bound) for place in places]

    def __iter__(self) -> Iterator[rows.RowForm]:
        return iter(self.forms)

    @property
    def can_add(self) -> bool:
        return len(self.forms) < self.kind.most

    @property
    def can_remove(self) -> bool:
        return len(self.forms) > self.kind.least

    def check(self) -> None:
        """Validate each row, then mark those that clash with another."""
        for form in self.forms:
            form.full_clean()
        if self.name == "columns":
            self._check_rising()
        else:
            self._check_distinct(self.kind.sorted_by or "name")
        if self.name == "injuries":
            self._check_d20_covered()

    def values(self) -> list[Row]:
        values, number = [form.values for form in self.forms], self.kind.sorted_by
        return sorted(values, key=lambda row: row[number]) if number else values

    def _readable(self, field: str) -> list[rows.RowForm]:
        return [form for form in self.forms if field in form.cleaned_data]

    def _check_rising(self) -> None:
        spans = [(form, form.cleaned_data["span"]) for form in self._readable("span")]
        for (_, before), (form, span) in pairwise(spans):
            if span <= before:
                message = f"Must be longer than the column before it ({format_span(before)})."
                form.add_error("span", message)

    def _check_distinct(self, field: str) -> None:
        seen = set()
        for form in self._readable(field):
            value = str(form.cleaned_data[field])
            if value.casefold() in seen:
                clash = f"is called “{value}”" if field == "name" else f"starts at {value}"
                form.add_error(field, f"Another {self.noun} {clash}.")
            seen.add(value.casefold())

    def _check_d20_covered(self) -> None:
        if self.forms and self._readable("start") == self.forms:
            lowest = min(self.forms, key=lambda form: form.cleaned_data["start"])
            if lowest.cleaned_data["start"] != 1:
                lowest.add_error("start", "One injury must start at 1, to cover the d20.")
