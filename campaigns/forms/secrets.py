"""What the GM keeps from players, and what they let out. None of it is a game action."""

from typing import Any

from django import forms

from campaigns.forms.base import Command, Tool
from campaigns.forms.fields import ParsedField
from campaigns.models import Character
from campaigns.queries import Scene
from campaigns.services import campaigns
from campaigns.services.store import Submission
from rules.clock import format_clock, parse_clock

LONGEST_NOTES = 10_000


class NotesForm(Tool):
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
        self.initial["notes"] = self.scene.row(self.subject.id).notes

    def submit(self, submission: Submission) -> str:
        campaigns.annotate(submission, self.subject.id, notes=self.cleaned_data["notes"])
        return "Notes saved."


class DiagnoseCommand(Command):
    slug = "diagnose"
    on = forms.BooleanField(required=False)

    def submit(self, submission: Submission) -> str:
        on = self.cleaned_data["on"]
        campaigns.annotate(submission, self.subject.id, diagnosed=on)
        return f"{self.subject.name}’s sheet shows {'everything' if on else 'only what they feel'}."


class SecretRollsCommand(Command):
    slug = "secret"
    on = forms.BooleanField(required=False)

    def submit(self, submission: Submission) -> str:
        on = self.cleaned_data["on"]
        campaigns.configure(submission, {"secret_rolls": on}, {})
        return "The app now rolls every die, unseen." if on else "Saves are rolled as usual again."


class RecapForm(forms.Form):
    start = ParsedField(parse_clock, label="From")
    end = ParsedField(parse_clock, label="To")

    def __init__(self, scene: Scene, given: dict[str, str]) -> None:
        whole = {"start": format_clock(0), "end": format_clock(scene.clock)}
        super().__init__(whole | given, label_suffix="")
        self.scene = scene
        self.fields["reader"] = forms.ChoiceField(
            label="For",
            required=False,
            choices=[("", "The whole table"), *((c.id, c.name) for c in scene.world.party)],
            help_text="The table gets what anyone could see; a player, what their sheet tells.",
        )

    def clean_reader(self) -> Character | None:
        key = self.cleaned_data["reader"]
        return self.scene.row(key) if key else None

    def clean(self) -> dict[str, Any]:
        start, end = self.cleaned_data.get("start"), self.cleaned_data.get("end")
        if start is not None and end is not None and end < start:
            self.add_error("end", "The end comes before the start.")
        return self.cleaned_data
