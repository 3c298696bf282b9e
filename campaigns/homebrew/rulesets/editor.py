"""An editor serves one visit to a ruleset's page, and does what each of its buttons asks."""

import re
from functools import cached_property
from typing import Any

from django.core.exceptions import BadRequest
from django.http import QueryDict

from campaigns import models
from campaigns.core.forms.editor_tables import Draft
from campaigns.core.scene import rules_at
from campaigns.homebrew.rulesets.editor_form import Problem, ReplacementsForm, RulesetForm
from campaigns.homebrew.rulesets.services import StaleEditError, save_ruleset, users_of
from rules.actions.correction import Replace
from rules.errors import RuleError
from rules.homebrew.validation import oddities
from rules.ruleset import Ruleset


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
        return list(oddities(self.playable)) if self.playable else []

    def check(self, saved: Ruleset | None = None) -> Ruleset | None:
        """Returns the draft's rules, or marks on the page what is wrong with them."""
        self.form = RulesetForm(self.draft, bound=True)
        return self.form.playable_rules(saved)

    def arrange(self, command: str) -> None:
        """Adds, moves or removes a row, for a button such as “add levels” or “remove levels-2”."""
        if command == "check":
            return
        match = re.fullmatch(r"(add|remove|earlier|later) ([a-z]+)(?:-([0-9]{1,2}))?", command)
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
