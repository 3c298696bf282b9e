"""Going back on the last action."""

from functools import partial

from django import forms

from campaigns import queries
from campaigns.forms.base import NOT_HERE, Chip, Command, Tool, chips
from campaigns.presenters.journal import entry_title
from campaigns.presenters.titles import title
from campaigns.services import play
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.amending import Groups, groups_of, with_groups
from rules.actions.time import Spend
from rules.errors import RuleError


class UndoCommand(Command):
    slug = "undo"

    def submit(self, submission: Submission) -> str:
        return f"Undone: {entry_title(play.undo(submission, self.given.get('entry', '')))}"


class RedoCommand(Command):
    slug = "redo"

    def submit(self, submission: Submission) -> str:
        return f"Redone: {entry_title(play.redo(submission, self.given.get('entry', '')))}"


class StopCommand(Command):
    slug = "stop"

    def submit(self, submission: Submission) -> str:
        play.stop_here(submission, self.given.get("entry", ""))
        return "Time stops here once these dice are in."


class RegroupForm(Tool):
    slug, layout = "regroup", "tools/regroup.html"
    title, button = "Change who took part", "Change"

    def prepare(self) -> None:
        entry = play.last_entry(self.scene, self.carry("entry"))
        action, rules = queries.action_of(entry), queries.rules_at(entry.version_id)
        self.entry_id, self.old = entry.pk, groups_of(action)
        if not self.old:
            raise RuleError("That action has no list of characters to change.")
        parts = (
            [Spend((group,)) for group in action.groups] if isinstance(action, Spend) else [action]
        )
        party = [(c.id, c.name) for c in self.scene.world.party if c.presence == "present"]
        for index, (part, who) in enumerate(zip(parts, self.old, strict=True)):
            self.fields[f"group-{index}"] = forms.MultipleChoiceField(
                label=title(rules, part),
                choices=party,
                initial=who,
                required=False,
                error_messages={"invalid_choice": NOT_HERE},
            )

    @property
    def groups(self) -> list[tuple[forms.BoundField, list[Chip]]]:
        return [(field, chips(field)) for field in self.visible_fields()]

    def submit(self, submission: Submission) -> None:
        new = [tuple(self.cleaned_data[field.name]) for field in self.visible_fields()]
        play.amend(submission, self.entry_id, partial(self._regrouped, new))

    def _regrouped(self, new: Groups, action: Action) -> Action:
        if groups_of(action) != self.old:
            raise RuleError(play.MOVED_ON)
        return with_groups(action, new)
