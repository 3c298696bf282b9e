"""Correcting a character's numbers by hand."""

from typing import Any

from django import forms

from campaigns.core.commit.settings import annotate
from campaigns.core.commit.store import Submission
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import Command, CorrectionTool, PartyTool, Tool
from campaigns.core.registry import display_of
from rules.actions import Action
from rules.actions.correction import Correct
from rules.actions.health import Treat
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.units.clock import DAY

LONGEST_NOTES = 10_000


class CorrectForm(CorrectionTool):
    slug, button, layout = "correct", "Correct", "party/correct.html"

    def prepare(self) -> None:
        character, display = self.subject, display_of(self.scene.rules)
        self.title = f"Correct {character.name}"
        self.values = {}
        self.written = {}
        self.numbers = mechanic_of(self.scene.rules).correctable_numbers
        for name, most in self.numbers.items():
            field = WholeNumberField(0, most, label=display.journal.corrected_names[name])
            self.add(name, field, getattr(character, name))
        display.forms.add_correction_fields(self)
        totals = character.totals
        for key in sorted(totals, key=self.scene.rules.level_rank):
            label = f"Rounds today at {self.scene.rules.level(key).name}"
            rounds = WholeNumberField(0, DAY, label=label, required=False)
            self.add(f"today-{key}", rounds, totals[key])
        if len(totals) > 1:
            rounds.help_text = "The table counts a round at every level that reached them in it."
        self.add("dead", forms.BooleanField(required=False), character.dead)
        self.fields["note"] = forms.CharField(
            max_length=200, required=False, help_text="For the journal."
        )
        self.start_from(self.values, **self.written)

    def action(self) -> Action:
        values = self.cleaned_data
        changed = {name: values[name] for name in self.changed_data}
        if not changed and not values["note"]:
            raise RuleError("Nothing was changed.")
        return Correct(
            self.subject.id,
            values["note"],
            numbers={n: changed[n] for n in self.numbers if n in changed},
            totals=_totals(changed),
            dead=changed.get("dead"),
            **display_of(self.scene.rules).forms.correction(self),
        )


def _totals(changed: dict[str, Any]) -> dict[str, int]:
    return {
        name.removeprefix("today-"): rounds
        for name, rounds in changed.items()
        if name.startswith("today-") and rounds is not None
    }


class NotesForm(EditForm, Tool):
    slug = "notes"
    notes = forms.CharField(
        label="Private notes",
        max_length=LONGEST_NOTES,
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text="Only GMs see these.",
    )

    def prepare(self) -> None:
        self.title = f"Notes on {self.subject.name}"
        self.start_from({"notes": self.scene.row(self.subject.id).notes})

    def submit(self, submission: Submission) -> str:
        annotate(submission, self.subject.id, notes=self.cleaned_data["notes"])
        return "Notes saved."


class DiagnoseCommand(Command):
    slug = "diagnose"
    on = forms.BooleanField(required=False)

    def submit(self, submission: Submission) -> str:
        on = self.cleaned_data["on"]
        annotate(submission, self.subject.id, diagnosed=on)
        return f"{self.subject.name}’s sheet shows {'everything' if on else 'only what they feel'}."


class TreatForm(PartyTool):
    slug, tab = "treat", "Treat"
    tab_order = 50
    title, button = "Treat or cure", "Treat"

    def prepare(self) -> None:
        super().prepare()
        display = display_of(self.scene.rules).forms
        self.layout, self.treatments = display.treat_layout, display.treat_fields(self.scene.rules)
        self.fields.update(self.treatments)

    def action(self) -> Action:
        given = {name: value for name in self.treatments if (value := self.cleaned_data.get(name))}
        if not given:
            raise RuleError("Tick the cure, or type an amount to heal.", "points")
        return Treat(self.chosen, **given)
