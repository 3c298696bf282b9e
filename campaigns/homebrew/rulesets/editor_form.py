"""These forms check a whole draft of a ruleset. They know nothing of the database."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django import forms
from django.utils.text import capfirst, slugify

from campaigns.core.forms.editor_tables import NEW, Draft, Row, RowForm, cell_name
from campaigns.core.registry import display_named
from rules.homebrew.library import load_ruleset
from rules.homebrew.validation import problems
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset
from rules.units.words import listed


@dataclass(frozen=True)
class Problem:
    message: str
    where: str = ""
    field_id: str = ""


class RulesetForm:
    """Bound, it checks the draft and shows what is wrong; unbound, it only shows it."""

    def __init__(self, draft: Draft, *, bound: bool = False) -> None:
        self.draft = draft
        self.display = display_named(draft.mechanic).tables
        self.about = self.display.about_form(draft.about if bound else None, initial=draft.about)
        self.tables = {
            name: self.display.editor_tables[name](draft, name, bound=bound)
            for name in draft.tables
        }
        self.problems: list[Problem] = []
        self.final_keys: dict[str, dict[str, str]] = {}
        """By table, this gives the key that each drafted row has in the playable rules."""

    def playable_rules(self, saved: Ruleset | None = None) -> Ruleset | None:
        """Returns the rules that are to replace `saved`, or None with the causes in `problems`."""
        for table in self.tables.values():
            table.full_clean()
        self.problems = list(self._field_problems())
        if self.problems:
            return None
        rules = self._build(saved)
        self.problems = [Problem(message) for message in problems(rules)]
        return None if self.problems else rules

    def _field_problems(self) -> Iterator[Problem]:
        for form in chain([self.about], *self.tables.values()):
            for field in form:
                row = (
                    f"{capfirst(form.noun)} {form.place + 1}, " if isinstance(form, RowForm) else ""
                )
                for message in field.errors:
                    yield Problem(str(message), f"{row}{field.label}", field.auto_id)
        for name, table in self.tables.items():
            for message in table.non_form_errors():
                yield Problem(str(message), name.capitalize(), f"add-{name}")

    def as_far_as_read(self) -> Row:
        """Returns the record that `playable_rules` read, with None for whatever is wrong."""
        tables = {
            name: [{"key": form.initial["key"]} | form.values for form in table]
            for name, table in self.tables.items()
        }
        return self.about.values | {"mechanic": self.draft.mechanic} | tables

    @property
    def has_creep(self) -> bool:
        return "creep" in mechanic_named(self.draft.mechanic).level_fields

    def _build(self, saved: Ruleset | None) -> Ruleset:
        parts = {name: table.values() for name, table in self.tables.items()}
        keyed = (table for table in ("levels", "severities") if table in parts)
        self.final_keys = {table: self._give_keys(table, parts[table], saved) for table in keyed}
        record = self.about.values | {"mechanic": self.draft.mechanic} | parts
        if "columns" in parts:
            severity_keys = self.final_keys["severities"]
            for level in parts["levels"]:
                level["cells"] = [severity_keys.get(cell) for cell in level["cells"]]
            for band in parts.get("bands", []):
                band["severity"] = severity_keys[band["severity"]]
            record["columns"] = [column["span"] for column in parts["columns"]]
        return load_ruleset(record)

    def _give_keys(self, table: str, rows: list[Row], saved: Ruleset | None) -> dict[str, str]:
        """Old rows keep their keys and new ones get a slug. Returns drafted key → final key."""
        drafted = self.draft.keys(table)
        taken = set(drafted)
        for key, row in zip(drafted, rows, strict=True):
            # A removed row's key passes only to a row of its name, as campaigns may still hold it.
            retired = {old.key for old in getattr(saved, table, ()) if old.name != row["name"]}
            stem = slugify(row["name"], allow_unicode=True) or self.tables[table].noun
            row["key"] = _unique(stem, taken | retired) if key.startswith(NEW) else key
            taken.add(row["key"])
        return {key: row["key"] for key, row in zip(drafted, rows, strict=True)}


def _unique(stem: str, taken: set[str]) -> str:
    keys = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(key for key in keys if key not in taken)


class ReplacementsForm(forms.Form):
    """Asks what is to take the place of each level or severity that is removed while in use."""

    def __init__(
        self, saved: Ruleset, draft: Draft, users: dict[tuple[str, str], list[str]], **options: Any
    ) -> None:
        super().__init__(**options)
        for table, noun in (("levels", "level"), ("severities", "severity")):
            offered = [
                (row["key"], row.get("name") or f"New {noun}")
                for row in draft.tables.get(table, [])
            ]
            for old in getattr(saved, table):
                givers = _rows_giving(draft, old.key) if table == "severities" else []
                names = [*users.get((table, old.key), []), *givers]
                if names and old.key not in draft.keys(table):
                    self.fields[f"replace:{table}:{old.key}"] = forms.ChoiceField(
                        label=f"The {noun} {old.name} is used by {listed(names)}. Replace it with",
                        choices=[("", "Choose…"), *offered],
                        error_messages=dict.fromkeys(
                            ("required", "invalid_choice"), f"Choose a {noun}."
                        ),
                    )

    def chosen(self, table: str) -> dict[str, str]:
        """Maps the removed keys to the draft's keys, once the form is valid."""
        prefix = f"replace:{table}:"
        answers = self.cleaned_data.items()
        return {name.removeprefix(prefix): key for name, key in answers if name.startswith(prefix)}


def _rows_giving(draft: Draft, severity: str) -> list[str]:
    """Names the levels and damage bands that give a severity."""
    cells = [cell_name(key) for key in draft.keys("columns")]
    levels = [
        level.get("name") or "a new level"
        for level in draft.tables["levels"]
        if any(level.get(cell) == severity for cell in cells)
    ]
    banded = any(band.get("severity") == severity for band in draft.tables.get("bands", []))
    return [*levels, "a damage band"] if banded else levels
