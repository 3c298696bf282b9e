"""One visit to a stored ruleset's page: what each of its buttons does."""

import re
from functools import cached_property

from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.utils.text import get_text_list

from campaigns import models
from campaigns.admin.editor.draft import Draft
from campaigns.admin.editor.form import Problem, RulesetForm
from campaigns.admin.editor.tables import kinds
from campaigns.queries import rules_at
from campaigns.services.rulesets import StaleEditError, save_ruleset, still_in_use
from rules.errors import RuleError

_STEPS = {"earlier": -1, "later": 1}
_COMMAND = re.compile(r"(add|remove|earlier|later) ([a-z]+)(?:-([0-9]{1,2}))?")


class Editing:
    def __init__(self, ruleset: models.Ruleset, *, editable: bool) -> None:
        self.ruleset, self.editable = ruleset, editable
        self.saved = rules_at(ruleset.version_id)
        self.based_on = ruleset.version_id
        self.unsaved = self.changed = False
        self.focus = ""
        """The command of the button that takes the focus, so that the keyboard keeps its place."""
        self.refusals: list[str] = []
        self.refused_row = ""

    @cached_property
    def form(self) -> RulesetForm:
        return RulesetForm.starting_from(self.saved)

    def submit(self, data: QueryDict, author: models.User) -> bool:
        """Returns whether the draft is now the stored ruleset."""
        draft = Draft.read(self.saved.mechanic, data)
        self.based_on, self.unsaved = data.get("based_on", ""), True
        if "arrange" not in data:
            return self._save(draft, author)
        self._arrange(draft, data.get("arrange", ""))
        return False

    def _save(self, draft: Draft, author: models.User) -> bool:
        self.form = RulesetForm(draft, bound=True)
        rules = self.form.playable_rules(self.saved)
        if rules is None:
            return False
        try:
            self.changed = save_ruleset(self.ruleset.pk, rules, author, self.based_on)
        except StaleEditError as error:
            self.form.problems.append(Problem(f"{error} Save again to replace their version."))
            self.based_on = self.ruleset.version_id
        except RuleError as error:
            self.form.problems.append(Problem(str(error)))
        self.ruleset.refresh_from_db()
        return not self.form.problems

    def _arrange(self, draft: Draft, command: str) -> None:
        """Add, move or remove a row of the draft, which stays unsaved."""
        verb, table, place = _read_command(draft, command)
        if verb == "add":
            self._add(draft, table)
        elif verb == "remove":
            self._remove(draft, table, place)
        else:
            self._move(draft, verb, table, place)

    def _add(self, draft: Draft, table: str) -> None:
        if len(draft.tables[table]) < kinds(draft)[table].most:
            draft.add(table)
        self.form = RulesetForm(draft)
        first_field = self.form.tables[table].forms[-1].visible_fields()[0]
        first_field.field.widget.attrs["autofocus"] = True

    def _move(self, draft: Draft, verb: str, table: str, place: int) -> None:
        place = draft.move(table, place, _STEPS[verb])
        # At either end, the button that was pressed is disabled and cannot take the focus.
        verb = {0: "later", len(draft.tables[table]) - 1: "earlier"}.get(place, verb)
        self.form, self.focus = RulesetForm(draft), f"{verb} {table}-{place}"

    def _remove(self, draft: Draft, table: str, place: int) -> None:
        self.refusals = self._reasons_to_keep(draft, table, place)
        if self.refusals:
            self.refused_row = f"{table}-{place}"
            self.focus = f"remove {self.refused_row}"
        else:
            del draft.tables[table][place]
            self.focus = f"add {table}"
        self.form = RulesetForm(draft)

    def _reasons_to_keep(self, draft: Draft, table: str, place: int) -> list[str]:
        row = draft.tables[table][place]
        levels = {level.key for level in self.saved.levels}
        severities = {severity.key for severity in self.saved.severities}
        if table == "levels":
            return still_in_use(self.ruleset, levels - {row["key"]}, severities)
        if table != "severities":
            return []
        reasons = still_in_use(self.ruleset, levels, severities - {row["key"]})
        if givers := draft.givers_of(row["key"]):
            names = get_text_list([*givers], "and")
            reasons.append(f"This severity cannot be removed while it is given by {names}.")
        return reasons


def _read_command(draft: Draft, command: str) -> tuple[str, str, int]:
    """Buttons send “add levels” or “remove levels-2”."""
    match = _COMMAND.fullmatch(command)
    if match and match[2] in draft.tables:
        verb, table, place = match[1], match[2], int(match[3] or 0)
        if verb == "add" or place < len(draft.tables[table]):
            return verb, table, place
    raise BadRequest("The form has no such button.")
