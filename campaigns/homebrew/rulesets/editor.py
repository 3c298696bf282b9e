"""The ruleset editor checks a draft with its forms, and does what each of its buttons asks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.text import capfirst, slugify

from campaigns import models
from campaigns.core.forms.editor_tables import NEW, Draft, Row, RowForm, cell_name
from campaigns.core.registry import display_named
from campaigns.core.scene import rules_at
from campaigns.homebrew.rulesets.services import StaleEditError, save_ruleset, users_of
from rules.actions.correction import Replace
from rules.errors import RuleError
from rules.homebrew.library import load_ruleset
from rules.mechanics.registry import mechanic_named, mechanic_of
from rules.ruleset import Ruleset, problems
from rules.units.words import listed


@dataclass(frozen=True)
class Problem:
    message: str
    where: str = ""
    field_id: str = ""


class RulesetForm:
    """It shows a draft and, if bound, what is wrong with it. It needs no database."""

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


class Editor:
    """Edits a draft, whether it came from the database or from a file."""

    editable = True
    refusal = "Nothing was saved"
    """This heads the form's problems."""
    unsaved = True
    focus = ""
    """The button with this command takes the focus, so that the keyboard keeps its place."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.form = RulesetForm(draft)

    @cached_property
    def playable(self) -> Ruleset | None:
        return RulesetForm(self.draft, bound=True).playable_rules()

    @property
    def oddities(self) -> list[str]:
        rules = self.playable
        return list(mechanic_of(rules).oddities(rules)) if rules else []

    def check(self, saved: Ruleset | None = None) -> Ruleset | None:
        """Returns the draft's rules, or marks on the page what is wrong with them."""
        self.form = RulesetForm(self.draft, bound=True)
        return self.form.playable_rules(saved)

    def arrange(self, command: str) -> None:
        """Adds, moves or removes a row, for a button such as “add levels” or “remove levels-2”."""
        if command == "check":
            return
        match = re.fullmatch(r"(add|remove|earlier|later) ([a-z]+)(?:-([0-9]{1,3}))?", command)
        if not match or match[2] not in self.draft.tables:
            raise BadRequest("The form has no such button.")
        verb, table, number = match.groups("0")
        place = int(number)
        rows = self.draft.tables[table]
        if verb == "add":
            if len(rows) < self.form.tables[table].max_num:
                self.draft.add(table)
        elif place >= len(rows):
            raise BadRequest("The form has no such button.")
        elif verb == "remove":
            del rows[place]
            self.focus = f"add {table}"
        else:
            target = max(place - 1, 0) if verb == "earlier" else min(place + 1, len(rows) - 1)
            rows.insert(target, rows.pop(place))
            # At either end, the button that was pressed is disabled and cannot take the focus.
            turned = {0: "later", len(rows) - 1: "earlier"}.get(target, verb)
            self.focus = f"{turned} {table}-{target}"
        self.form = RulesetForm(self.draft)
        if verb == "add":
            first_field = self.form.tables[table].forms[-1].visible_fields()[0]
            first_field.field.widget.attrs["autofocus"] = True


class StoredEditor(Editor):
    """Edits a stored ruleset, starting from what was posted or else from one of its versions."""

    def __init__(
        self, ruleset: models.Ruleset, viewer: models.User, start: str, data: QueryDict | None
    ) -> None:
        self.ruleset = ruleset
        self.viewer = viewer
        self.data = data
        self.saved = rules_at(ruleset.version_id)
        if data is None:
            super().__init__(Draft.of(rules_at(start)))
            self.based_on = ruleset.version_id
            self.unsaved = start != ruleset.version_id
            self.replacements = self._ask()
        else:
            super().__init__(Draft.read(ruleset.mechanic, data))
            self.based_on = data.get("based_on", "")

    def arrange(self, command: str) -> None:
        super().arrange(command)
        self.replacements = self._ask(initial=self.data)
        self.unsaved = self.playable != self.saved

    def _ask(self, **options: Any) -> ReplacementsForm:
        users = users_of(self.ruleset, self.viewer) if self.unsaved else {}
        return ReplacementsForm(self.saved, self.draft, users, **options)

    def to_export(self) -> Ruleset | None:
        """Returns the tables as they stand on the page, or None with the causes in the form."""
        self.refusal = "Nothing was exported"
        self.replacements = self._ask(initial=self.data)
        # What campaigns use needs no replacement in a file.
        return self._with_replacements(ReplacementsForm(self.saved, self.draft, {}, data=self.data))

    def save(self) -> bool:
        """Returns whether a new version was stored. A refusal leaves its causes in the form."""
        self.replacements = self._ask(data=self.data)
        rules = self._with_replacements(self.replacements)
        if not rules:
            return False
        replace = Replace(self._replaced("levels"), self._replaced("severities"))
        is_changed = False
        try:
            is_changed = save_ruleset(self.ruleset.pk, rules, self.viewer, self.based_on, replace)
        except StaleEditError as error:
            self.form.problems.append(Problem(f"{error} Save again to replace their version."))
            self.based_on = self.ruleset.version_id
        except RuleError as error:
            self.form.problems.append(Problem(str(error)))
        self.ruleset.refresh_from_db()
        return is_changed

    def _with_replacements(self, asked: ReplacementsForm) -> Ruleset | None:
        if not asked.is_valid():
            self.form.problems = [
                Problem(str(f.errors[0]), str(f.label), f.auto_id) for f in asked if f.errors
            ]
            return None
        self.draft.replace_severities(asked.chosen("severities"))
        return self.check(self.saved)

    def _replaced(self, table: str) -> dict[str, str]:
        chosen = self.replacements.chosen(table)
        return {old: self.form.final_keys[table][new] for old, new in chosen.items()}
