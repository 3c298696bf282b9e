"""Bringing a ruleset in from a file: first into the grid, and only then into the database."""

from typing import Any

import msgspec
from django import forms
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import QueryDict

from campaigns import models
from campaigns.admin.editor.draft import Draft
from campaigns.admin.editor.editing import Editor
from campaigns.admin.editor.form import Problem, RulesetForm
from campaigns.queries import rules_at
from campaigns.services.importing import save_import
from rules.errors import RuleError
from rules.gear import Gear
from rules.importing.found import Found, borrow_severities
from rules.importing.text import LARGEST_FILE
from rules.ruleset import Mechanic
from rules.spells import Spell


class Cargo(msgspec.Struct):
    """What the grid has no place for, carried along in a hidden field."""

    mechanic: Mechanic
    spells: list[Spell] = []
    gear: list[Gear] = []


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Paste a document, a table or cells",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )
    file = forms.FileField(label="Or upload a file", required=False)

    def __init__(self, rulesets: QuerySet[models.Ruleset], *args: Any) -> None:
        super().__init__(*args)
        self.fields["borrow"] = forms.ModelChoiceField(
            rulesets,
            label="If it has only an exposure table, borrow severities from",
            required=False,
            empty_label="Choose…",
        )

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.found = self._read()
            except RuleError as error:
                self.add_error(error.field if error.field in self.fields else None, str(error))
        return self.cleaned_data

    def _read(self) -> Found:
        # Its readers are large, and most servers never use them.
        from rules.importing.tables import read_tables  # noqa: PLC0415

        text, upload, lender = (self.cleaned_data[name] for name in ("text", "file", "borrow"))
        if bool(text.strip()) == bool(upload):
            raise RuleError("Paste some text or choose a file, but not both.")
        found = (
            read_tables(upload.read(LARGEST_FILE + 1), upload.name) if upload else read_tables(text)
        )
        if found.mechanic:
            return found
        if not lender:
            again = " and the file again" * bool(upload)
            raise RuleError(
                f"It has an exposure table but no severities. Choose a ruleset{again}.", "borrow"
            )
        return borrow_severities(found, rules_at(lender.version_id))


class Importing(Editor):
    def __init__(self, draft: Draft, cargo: Cargo, notes: list[str], *, marked: bool) -> None:
        super().__init__(draft, marked=marked)
        self.cargo, self.notes, self.unsaved = cargo, notes, True

    @classmethod
    def of(cls, found: Found) -> "Importing":
        assert found.mechanic
        draft = Draft(found.mechanic, {"name": found.name, "source": found.source}, found.tables)
        return cls(draft, Cargo(found.mechanic, found.spells, found.gear), found.notes, marked=True)

    @classmethod
    def resumed(cls, data: QueryDict) -> "Importing":
        try:
            cargo = msgspec.json.decode(data.get("cargo", ""), type=Cargo)
        except msgspec.DecodeError as error:
            raise BadRequest("The form is damaged.") from error
        return cls(Draft.read(cargo.mechanic, data), cargo, [], marked=False)

    @property
    def packed(self) -> str:
        return msgspec.json.encode(self.cargo).decode()

    def save(self, data: QueryDict, author: models.User) -> bool:
        self.form = RulesetForm(self.draft, bound=True)
        if rules := self.form.playable_rules():
            try:
                self.ruleset = save_import(rules, self.cargo.spells, self.cargo.gear, author)
            except RuleError as error:
                self.form.problems.append(Problem(str(error)))
        return not self.form.problems
