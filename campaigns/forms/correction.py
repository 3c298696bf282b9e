"""Correcting a character's numbers by hand."""

from functools import partial
from typing import Any

from django import forms

from campaigns.forms.base import Tool
from campaigns.forms.editing import EditForm
from campaigns.forms.fields import ParsedField, WholeNumberField
from campaigns.presenters.working import NUMBER_NAMES
from rules.actions import Action
from rules.actions.correction import Correct, Course, Number
from rules.engine.state import FATAL_EXHAUSTION
from rules.errors import RuleError
from rules.units.clock import DAY, HOUR, format_span, parse_span

_NUMBERS: dict[str, dict[Number, int]] = {
    "disease": {"damage": 999, "drain": 999, "creep": 99_999},
    "exhaustion": {
        "from_radiation": FATAL_EXHAUSTION,
        "other_exhaustion": FATAL_EXHAUSTION,
        "hp_lost": 9_999_999,
    },
}
_COURSE = ("severity", "due_in", "incubating", "passes")


class CorrectForm(EditForm, Tool):
    slug, button, layout = "correct", "Correct", "tools/correct.html"

    def prepare(self) -> None:
        character, mechanic = self.subject, self.scene.rules.mechanic
        self.title = f"Correct {character.name}"
        self.values: dict[str, Any] = {}
        for name, most in _NUMBERS[mechanic].items():
            self._add(
                name, WholeNumberField(0, most, label=NUMBER_NAMES[name]), getattr(character, name)
            )
        if mechanic == "disease":
            self._add_sickness()
        else:
            lines = forms.Textarea({"rows": 2})
            field = forms.CharField(
                widget=lines, max_length=2000, required=False, help_text="One a line."
            )
            self._add("injuries", field, "\n".join(character.injuries))
        totals = character.day.totals if character.day else {}
        for key in sorted(totals, key=self.scene.rules.level_rank):
            label = f"Rounds today at {self.scene.rules.level(key).name}"
            rounds = WholeNumberField(0, DAY, label=label, required=False)
            self._add(f"today-{key}", rounds, totals[key])
        self._add("dead", forms.BooleanField(required=False), character.dead)
        self.fields["note"] = forms.CharField(
            max_length=200, required=False, help_text="For the journal."
        )
        due_in = self.values.get("due_in")
        self.start_from(self.values, **({"due_in": format_span(due_in)} if due_in else {}))

    def _add(self, name: str, field: forms.Field, value: object) -> None:
        self.fields[name], self.values[name] = field, value

    def _add_sickness(self) -> None:
        character, sickness = self.subject, self.subject.sickness
        left = sickness.due - character.now(self.scene.campaign.clock) if sickness else DAY
        choices = [("", "None"), *((row.key, row.name) for row in self.scene.rules.severities)]
        severity = forms.ChoiceField(label="Sickness", choices=choices, required=False)
        self._add("severity", severity, sickness.severity if sickness else "")
        due = ParsedField(partial(parse_span, unit=HOUR), label="Onset or next save in")
        self._add("due_in", due, max(1, left))
        passes = WholeNumberField(0, 1, label="Passes in a row")
        self._add("passes", passes, sickness.passes if sickness else 0)
        incubating = forms.BooleanField(label="Still incubating", required=False)
        self._add("incubating", incubating, bool(sickness and sickness.incubating))
        if character.pending:
            label = "Cancel damage that has not landed"
            self._add("drop_pending", forms.BooleanField(label=label, required=False), False)

    def action(self) -> Action:
        values = self.cleaned_data
        changed = {name: values[name] for name in self.changed_data}
        if not changed and not values["note"]:
            raise RuleError("Nothing was changed.")
        injuries = [
            line.strip() for line in changed.get("injuries", "").splitlines() if line.strip()
        ]
        return Correct(
            self.subject.id,
            values["note"],
            numbers={n: changed[n] for n in _NUMBERS[self.scene.rules.mechanic] if n in changed},
            totals=_totals(changed),
            course=self._course() if changed.keys() & _COURSE else None,
            drop_pending=changed.get("drop_pending", False),
            injuries=injuries if "injuries" in changed else None,
            dead=changed.get("dead"),
        )

    def _course(self) -> Course:
        severity, *rest = (self.cleaned_data[name] for name in _COURSE)
        return Course(severity or None, *rest)


def _totals(changed: dict[str, Any]) -> dict[str, int]:
    return {
        name.removeprefix("today-"): rounds
        for name, rounds in changed.items()
        if name.startswith("today-") and rounds is not None
    }
