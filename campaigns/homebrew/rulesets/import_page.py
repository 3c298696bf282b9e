"""Brings a ruleset in from a file: first into the editor, and only then into the database."""

from collections.abc import Sequence
from typing import Any, Self

import msgspec
from django import forms
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import QueryDict

from campaigns import models
from campaigns.core.forms.editor_tables import Draft
from campaigns.core.forms.fields import NamedChoiceField
from campaigns.core.scene import rules_at
from campaigns.homebrew.importing.items import ImportItem, compare
from campaigns.homebrew.importing.preview import (
    Line,
    grouped,
    held_choices,
    lines,
    pack,
    require_choices,
    take_choices,
    tally,
    unpack,
)
from campaigns.homebrew.importing.services import (
    extra_items,
    ruleset_items,
    save_import,
    with_checked_extras,
)
from campaigns.homebrew.rulesets.editor import Editor, Problem
from rules.errors import RuleError
from rules.gear import Gear
from rules.importing.files.reading import LARGEST_FILE
from rules.importing.rulesets.imported import ImportedRuleset, borrow_severities
from rules.mechanics.registry import all_mechanics
from rules.ruleset import Ruleset
from rules.spells.spell import Spell


class Extras(msgspec.Struct):
    """A hidden field carries what the editor has no place for."""

    mechanic: str
    made_up_name: str
    spells: list[Spell] = []
    gear: list[Gear] = []

    @property
    def contents(self) -> list[Spell | Gear]:
        return [*self.spells, *self.gear]


class SourceForm(forms.Form):
    text = forms.CharField(
        label="Paste a document, a table or cells",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 12, "spellcheck": "false"}),
    )
    file = forms.FileField(label="Or choose a file", required=False)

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

    def _read(self) -> ImportedRuleset:
        # Its readers are large, and most servers never use them.
        from rules.importing.rulesets.reading import read_tables  # noqa: PLC0415

        text = self.cleaned_data["text"]
        upload = self.cleaned_data["file"]
        lender = self.cleaned_data["borrow"]
        if bool(text.strip()) == bool(upload):
            raise RuleError("Paste some text or choose a file, but not both.")
        found = (
            read_tables(upload.read(LARGEST_FILE + 1), upload.name) if upload else read_tables(text)
        )
        if found.mechanic:
            return with_checked_extras(found)
        if not lender:
            again = " and the file again" if upload else ""
            raise RuleError(
                f"It has an exposure table but no severities. Choose a ruleset{again}.", "borrow"
            )
        return borrow_severities(found, rules_at(lender.version_id))


class ImportEditor(Editor):
    notes: Sequence[str] = ()
    choices: QueryDict = QueryDict()

    def __init__(self, draft: Draft, extras: Extras, owner: models.User) -> None:
        super().__init__(draft)
        self.extras = extras
        self.owner = owner

    @classmethod
    def of(cls, found: ImportedRuleset, owner: models.User) -> Self:
        assert found.mechanic
        made_up_name = found.name if found.is_untitled else ""
        extras = Extras(found.mechanic, made_up_name, found.spells, found.gear)
        editor = cls(Draft(found.mechanic, found.about, found.tables), extras, owner)
        editor.notes = found.notes
        editor.refusal = "Fix these before saving"
        editor.check()
        return editor

    @classmethod
    def resumed(cls, data: QueryDict, owner: models.User) -> Self:
        try:
            extras = unpack(data.get("cargo", ""), Extras)
        except RuleError as error:
            raise BadRequest(error) from error
        editor = cls(Draft.read(extras.mechanic, data), extras, owner)
        editor.choices = data
        return editor

    @property
    def packed(self) -> str:
        return pack(self.extras)

    def preview(self) -> dict[str, object]:
        """Lists the ruleset apart, since its line follows the draft while it is typed."""
        ruleset = self._lines(self._items(self.playable)[:1] if self.playable else [])
        catalogue_items = self._lines(extra_items(self.extras.contents))
        return {
            "ruleset": grouped(ruleset),
            "catalogue_items": grouped(catalogue_items),
            # The ruleset's choice outlasts any time in which its line is not on show.
            "held": held_choices(self.choices, [*ruleset, *catalogue_items]),
        }

    def save(self) -> bool:
        if rules := self.check():
            self.items = self._items(rules)
            try:
                save_import(self.items, rules.mechanic, self.owner, self._decide)
            except RuleError as error:
                self.form.problems.append(Problem(str(error)))
        return not self.form.problems

    def outcome(self) -> str:
        ruleset, *catalogue_items = self.items
        others = f" Spells and gear: {tally(catalogue_items)}." if catalogue_items else ""
        if not ruleset.wanted:
            return f"Left out “{ruleset.content.name}”.{others}"
        if ruleset.identical:
            return f"“{ruleset.identical}” is already here, and is identical.{others}"
        return f"Imported “{ruleset.to_store().name}”.{others}"

    def _items(self, rules: Ruleset) -> list[ImportItem]:
        is_untitled = rules.name == self.extras.made_up_name
        return ruleset_items(rules, self.extras.contents, is_untitled=is_untitled)

    def _lines(self, items: list[ImportItem]) -> list[Line]:
        compare(items, self.extras.mechanic, self.owner)
        take_choices(items, self.choices)
        return lines(items, self.owner)

    def _decide(self, items: list[ImportItem]) -> None:
        require_choices(items[:1], self.choices)
        require_choices(items[1:], self.choices)
