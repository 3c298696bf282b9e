"""Chapters and story notes. They are not game actions, so they can be edited at any time."""

from typing import ClassVar

from django import forms

from campaigns.core.commit import play
from campaigns.core.commit.settings import annotate
from campaigns.core.commit.store import Submission
from campaigns.core.forms.chips import Chip, chips
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.tools import Command, Tool
from campaigns.models import Passage
from campaigns.story import services
from rules.errors import RuleError


class PassageForm(EditForm, Tool):
    """It edits the passage that its link names, or else adds one."""

    layout = "story/note_tool.html"
    titles: ClassVar[tuple[str, str]]
    """For adding and for editing."""
    kinds: ClassVar[tuple[str, ...]]

    def prepare(self) -> None:
        self.passage_id = self.carry("passage")
        self.before_id = self.carry("before")
        self.title = self.titles[bool(self.passage_id)]
        if self.passage_id:
            found = self.scene.campaign.passages.filter(pk=self.passage_id, kind__in=self.kinds)
            current = found.values("text", "kind").first()
            if not current:
                raise RuleError(services.GONE)
            self.start_from(current)

    def save_as(self, submission: Submission, kind: str) -> None:
        text = self.cleaned_data["text"]
        if self.passage_id:
            services.change(submission, self.passage_id, kind, text)
        else:
            services.add(submission, kind, text, self.before_id)


class ChapterStartForm(PassageForm):
    slug, titles, kinds = "chapter", ("Begin a chapter", "Rename the chapter"), ("chapter",)
    text = forms.CharField(
        label="Name",
        max_length=services.LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "off", "data-first": True}),
        error_messages={"required": "Give the chapter a name."},
        help_text="Players see it in the recap. You can rename it later.",
    )

    def submit(self, submission: Submission) -> str:
        self.save_as(submission, Passage.Kind.CHAPTER)
        name = self.cleaned_data["text"]
        return f"The chapter is now “{name}”." if self.passage_id else f"“{name}” has begun."


class StoryNoteForm(PassageForm):
    slug, titles, kinds = "note", ("Add a story note", "Edit the note"), ("public", "private")
    text = forms.CharField(
        label="Note",
        max_length=services.LONGEST_NOTE,
        widget=forms.Textarea({"rows": 5, "data-first": True}),
        error_messages={"required": "Write the note first."},
    )
    kind = forms.ChoiceField(
        label="Who may read it",
        initial="private",
        choices=[("private", "Only GMs"), ("public", "Everyone, in the recap")],
    )

    @property
    def kind_chips(self) -> list[Chip]:
        return chips(self["kind"])

    def submit(self, submission: Submission) -> str:
        kind = self.cleaned_data["kind"]
        self.save_as(submission, kind)
        return f"Saved as a {kind} note."


class DeletePassageCommand(Command):
    slug, then, agree = "delete-passage", "", "Delete"

    def cautions(self) -> list[str]:
        passage = self.scene.campaign.passages.filter(pk=self.given.get("passage", "")).first()
        if passage and passage.is_chapter:
            return [f"All that is in “{passage}” will join the chapter before it."]
        return ["Undo cannot bring a note back."] if passage else []

    def submit(self, submission: Submission) -> str:
        services.delete(submission, self.given.get("passage", ""))
        return "Deleted."


class DevelopCommand(Command):
    """A film badge shows the journal as far as it has come, and nothing that follows."""

    slug = "develop"
    on = forms.BooleanField(required=False)
    read_at = forms.IntegerField(required=False)
    """The campaign's revision, if the GM has read the badge in private."""

    def submit(self, submission: Submission) -> str:
        name = self.subject.name
        if not self.cleaned_data["on"]:
            annotate(submission, self.subject.id, developed=None)
            return f"{name}’s badge is blank again."
        play.refuse_if_owed(self.scene)
        if self.cleaned_data["read_at"] not in (None, self.scene.campaign.revision):
            raise RuleError("The game has changed since you read the badge, so read it again.")
        annotate(submission, self.subject.id, developed=self.scene.campaign.cursor)
        return f"{name}’s badge is developed, and their player can read it."
