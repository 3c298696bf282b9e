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
from campaigns.admin.packing import pack, unpack
from campaigns.forms.arrivals import held_choices, require_choices, take_choices
from campaigns.forms.fields import NamedChoiceField
from campaigns.presenters.arrivals import Line, grouped, lines, tally
from campaigns.queries import rules_at
from campaigns.services.arrivals import Arrival, compare
from campaigns.services.importing import (
    cargo_arrivals,
    checked_cargo,
    ruleset_arrivals,
    save_import,
)
from rules.errors import RuleError
from rules.gear import Gear
from rules.importing.files.text import LARGEST_FILE
from rules.importing.rulesets.found import Found, borrow_severities
from rules.mechanics.registry import all_mechanics
from rules.ruleset import Ruleset
from rules.spells.spell import Spell


class Cargo(msgspec.Struct):
    """What the grid has no place for, carried along in a hidden field."""

    mechanic: str
    made_up_name: str
    spells: list[Spell] = []
    gear: list[Gear] = []

    @property
    def items(self) -> list[Spell | Gear]:
        return [*self.spells, *self.gear]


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
        self.fields["borrow"] = NamedChoiceField(
            rulesets.filter(mechanic__in=[one.key for one in all_mechanics() if one.book]),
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
        from rules.importing.rulesets.tables import read_tables  # noqa: PLC0415

        text, upload, lender = (self.cleaned_data[name] for name in ("text", "file", "borrow"))
        if bool(text.strip()) == bool(upload):
            raise RuleError("Paste some text or choose a file, but not both.")
        found = (
            read_tables(upload.read(LARGEST_FILE + 1), upload.name) if upload else read_tables(text)
        )
        if found.mechanic:
            return checked_cargo(found)
        if not lender:
            again = " and the file again" if upload else ""
            raise RuleError(
                f"It has an exposure table but no severities. Choose a ruleset{again}.", "borrow"
            )
        return borrow_severities(found, rules_at(lender.version_id))


class Importing(Editor):
    def __init__(
        self, draft: Draft, cargo: Cargo, notes: list[str], owner: models.User, *, marked: bool
    ) -> None:
        super().__init__(draft, marked=marked)
        self.cargo, self.notes, self.owner, self.unsaved = cargo, notes, owner, True
        self.choices: QueryDict = QueryDict()

    @classmethod
    def of(cls, found: Found, owner: models.User) -> "Importing":
        assert found.mechanic
        draft = Draft(found.mechanic, found.about, found.tables)
        made_up_name = found.name if found.is_untitled else ""
        cargo = Cargo(found.mechanic, made_up_name, found.spells, found.gear)
        return cls(draft, cargo, found.notes, owner, marked=True)

    @classmethod
    def resumed(cls, data: QueryDict, owner: models.User) -> "Importing":
        try:
            cargo = unpack(data.get("cargo", ""), Cargo)
        except RuleError as error:
            raise BadRequest(error) from error
        importing = cls(Draft.read(cargo.mechanic, data), cargo, [], owner, marked=False)
        importing.choices = data
        return importing

    @property
    def packed(self) -> str:
        return pack(self.cargo)

    def preview(self) -> dict[str, object]:
        """The ruleset stands apart, since its line follows the draft as it is typed."""
        ruleset = self._lines(self._arrivals(self.playable)[:1] if self.playable else [])
        catalogue_items = self._lines(cargo_arrivals(self.cargo.items))
        return {
            "ruleset": grouped(ruleset),
            "catalogue_items": grouped(catalogue_items),
            # The ruleset's choice outlasts any time in which its line is not on show.
            "held": held_choices(self.choices, [*ruleset, *catalogue_items]),
        }

    def save(self, data: QueryDict, author: models.User) -> bool:
        self.form = RulesetForm(self.draft, bound=True)
        if rules := self.form.playable_rules():
            self.arrivals = self._arrivals(rules)
            try:
                save_import(self.arrivals, rules.mechanic, author, self._decide)
            except RuleError as error:
                self.form.problems.append(Problem(str(error)))
        return not self.form.problems

    def outcome(self) -> str:
        ruleset, *catalogue_items = self.arrivals
        others = f" Spells and gear: {tally(catalogue_items)}." if catalogue_items else ""
        if not ruleset.wanted:
            return f"Left out “{ruleset.content.name}”.{others}"
        if ruleset.twin:
            return f"“{ruleset.twin}” is already here, and is identical.{others}"
        return f"Imported “{ruleset.to_store().name}”.{others}"

    def _arrivals(self, rules: Ruleset) -> list[Arrival]:
        is_untitled = rules.name == self.cargo.made_up_name
        return ruleset_arrivals(rules, self.cargo.items, is_untitled=is_untitled)

    def _lines(self, arrivals: list[Arrival]) -> list[Line]:
        compare(arrivals, self.cargo.mechanic, self.owner)
        take_choices(arrivals, self.choices)
        return lines(arrivals, self.owner)

    def _decide(self, arrivals: list[Arrival]) -> None:
        require_choices(arrivals[:1], self.choices)
        require_choices(arrivals[1:], self.choices)
