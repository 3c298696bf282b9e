"""Chapters divide the journal, and notes stand between its entries.

Neither is a game action, so both can be edited at any time. A chapter's start and a note are each
stored as a `Passage`, which follows the entry that it names by number.
"""

from dataclasses import dataclass
from itertools import zip_longest
from typing import ClassVar

from django import forms
from django.db.models import F, Max, Min, Q, QuerySet
from django.utils.functional import cached_property

from campaigns.core.caching import remembered
from campaigns.core.commit.transactions import Submission, attempted, changing_once
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.scene import Scene
from campaigns.models import Campaign, Entry, Passage, random_id
from rules.errors import RuleError

MOST_CHAPTERS_AND_NOTES = 5000
LONGEST_NAME = 80
LONGEST_NOTE = 4000
GONE = "That has been deleted from the journal."

WHOLE = "all"
OPENING = "opening"


@dataclass(frozen=True, order=True)
class Position:
    """Entries, chapters and notes sort by their positions into the journal's order."""

    after: int
    order: int = -1
    """An entry has only its number, and comes before all that follow it."""

    @property
    def earlier(self) -> Q:
        """Matches the chapters and notes that come before it."""
        return Q(after__lt=self.after) | Q(after=self.after, order__lt=self.order)

    @property
    def later(self) -> Q:
        return Q(after__gt=self.after) | Q(after=self.after, order__gt=self.order)

    @property
    def last_entry_before(self) -> int:
        return self.after - 1 if self.order < 0 else self.after


def position_of(passage: Passage) -> Position:
    return Position(passage.after, passage.order)


@dataclass(frozen=True)
class Chapter:
    """A chapter runs from its start to the next one's. With neither, it is the whole journal."""

    scene: Scene
    id: str
    title: str
    start: Passage | None = None
    next_start: Passage | None = None

    @property
    def after(self) -> int:
        """Returns the number of the last entry before it."""
        return self.start.after if self.start else 0

    @property
    def last(self) -> int:
        """Returns the number of its last entry in force."""
        cursor = self.scene.campaign.cursor
        return min(cursor, self.next_start.after) if self.next_start else cursor

    def entries(self) -> QuerySet[Entry]:
        return self.scene.campaign.entries.filter(number__gt=self.after, number__lte=self.last)

    def chapters_and_notes(self) -> QuerySet[Passage]:
        """Returns the notes in it, and the starts of chapters, its own included."""
        found = self.scene.campaign.passages.all()
        if self.start:
            found = found.filter(after__gte=self.after).exclude(position_of(self.start).earlier)
        if self.next_start:
            end = position_of(self.next_start)
            found = found.filter(end.earlier, after__lte=end.after)
        return found

    @cached_property
    def times(self) -> tuple[int, int]:
        """Returns the earliest and the latest, since the clock can be set back."""
        campaign = self.scene.campaign
        # A campaign that opens by setting its clock begins at that time.
        opening = campaign.entries.filter(number=1, undone=False, action__do="set-clock")
        clocks = clocks_after(self.scene, {self.after or int(opening.exists()), self.last})
        # The last entry may be paused at a secret time, so the scene's clock stands for it.
        earlier = self.entries().filter(number__lt=campaign.cursor)
        ends = earlier.aggregate(Min("ended"), Max("ended"))
        times = [time for time in (*clocks.values(), *ends.values()) if time is not None]
        return min(times), max(times)


def chapters_of(scene: Scene) -> dict[str, Chapter]:
    """Returns the chapters by id. The whole journal comes first, and the latest chapter last."""
    starts = list(scene.campaign.passages.filter(kind=Passage.Kind.CHAPTER))
    chapters = [Chapter(scene, WHOLE, "The whole campaign")]
    if starts and starts[0].after:
        chapters.append(Chapter(scene, OPENING, "Before the first chapter", None, starts[0]))
    for number, (start, next_start) in enumerate(zip_longest(starts, starts[1:]), 1):
        chapters.append(Chapter(scene, start.pk, f"Chapter {number}: {start}", start, next_start))
    return {chapter.id: chapter for chapter in chapters}


def position_by_id(campaign: Campaign, key: str) -> Position | None:
    """Finds the entry, chapter or note with that id."""
    for number in campaign.entries.filter(pk=key).values_list("number", flat=True):
        return Position(number)
    passage = campaign.passages.filter(pk=key).first()
    return position_of(passage) if passage else None


def chapters_and_notes_between(
    campaign: Campaign, first: int, end: Position | None, most: int
) -> list[Passage]:
    """Returns the latest from entry number `first` up to `end`. With none, it needs no query."""
    places = remembered(
        ("passages", campaign.pk, campaign.passages_stamp),
        lambda: list(campaign.passages.values_list("after", flat=True)),
    )
    on_page = [place for place in places if first <= place and (not end or place <= end.after)]
    if not on_page:
        return []
    found = campaign.passages.filter(after__range=(on_page[0], on_page[-1]))
    return list((found.filter(end.earlier) if end else found).reverse()[:most])


def clocks_after(scene: Scene, numbers: set[int]) -> dict[int, int]:
    """Returns the time at which the entry with each number left the game. 0 is its start."""
    cursor = scene.campaign.cursor
    earlier = scene.campaign.entries.filter(number__in=[n for n in numbers if 0 < n < cursor])
    ended = dict(earlier.values_list("number", "ended"))
    if 0 in numbers:
        # Before any entry, the clock stood where the first one found it.
        ended[0] = scene.campaign.entries.filter(number=1).aggregate(at=Min("started"))["at"]
    return {n: scene.clock if n >= cursor else ended[n] for n in numbers}


class ChapterOrNoteForm(EditForm, Tool):
    """Edits the chapter or note that its link names, or else adds one."""

    layout = "story/chapter_or_note_tool.html"
    editing_title: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]

    def prepare(self) -> None:
        self.edited_id = self.carry("passage")
        self.before_id = self.carry("before")
        if self.edited_id:
            self.title = self.editing_title
            found = self.scene.campaign.passages.filter(pk=self.edited_id, kind__in=self.kinds)
            current = found.values("text", "kind").first()
            if not current:
                raise RuleError(GONE)
            self.start_from(current)

    def save_as(self, submission: Submission, kind: str) -> None:
        text = self.cleaned_data["text"]
        if self.edited_id:
            _change(submission, self.edited_id, kind, text)
        else:
            add_chapter_or_note(submission, kind, text, self.before_id)


class ChapterForm(ChapterOrNoteForm):
    slug = "chapter"
    title = "Begin a chapter"
    editing_title = "Rename the chapter"
    kinds = ("chapter",)
    text = forms.CharField(
        label="Name",
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "off", "data-first": True}),
        error_messages={"required": "Give the chapter a name."},
        help_text="Players see it in the recap. You can rename it later.",
    )

    def submit(self, submission: Submission) -> str:
        self.save_as(submission, Passage.Kind.CHAPTER)
        name = self.cleaned_data["text"]
        return f"The chapter is now “{name}”." if self.edited_id else f"“{name}” has begun."


class NoteForm(ChapterOrNoteForm):
    slug = "note"
    title = "Add a story note"
    editing_title = "Edit the note"
    kinds = ("public", "private")
    text = forms.CharField(
        label="Note",
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 5, "data-first": True}),
        error_messages={"required": "Write the note first."},
    )
    kind = forms.ChoiceField(
        label="Who may read it",
        initial="private",
        choices=[("private", "Only GMs"), ("public", "Everyone, in the recap")],
    )

    def submit(self, submission: Submission) -> str:
        kind = self.cleaned_data["kind"]
        self.save_as(submission, kind)
        return f"Saved as a {kind} note."


class DeleteChapterOrNoteCommand(Command):
    slug = "delete-passage"
    then = ""
    agree = "Delete"

    def cautions(self) -> list[str]:
        found = self.scene.campaign.passages.filter(pk=self.given.get("passage", "")).first()
        if found and found.is_chapter:
            return [f"All that is in “{found}” will join the chapter before it."]
        return ["Undo cannot bring a note back."] if found else []

    def submit(self, submission: Submission) -> str:
        _delete(submission, self.given.get("passage", ""))
        return "Deleted."


@attempted
def add_chapter_or_note(submission: Submission, kind: str, text: str, before: str = "") -> None:
    """Adds it at the journal's end, or just `before` the entry, chapter or note with that id."""
    campaign = submission.scene.campaign
    if campaign.passages.count() >= MOST_CHAPTERS_AND_NOTES:
        raise RuleError(f"A journal holds at most {MOST_CHAPTERS_AND_NOTES:,} chapters and notes.")
    with changing_once(submission):
        after, order = _room_before(campaign, before) if before else _end(campaign)
        campaign.passages.create(kind=kind, text=text, after=after, order=order)
        campaign.passages_stamp = random_id()


@attempted
def _change(submission: Submission, key: str, kind: str, text: str) -> None:
    with changing_once(submission) as scene:
        if not scene.campaign.passages.filter(pk=key).update(kind=kind, text=text):
            raise RuleError(GONE)


@attempted
def _delete(submission: Submission, key: str) -> None:
    with changing_once(submission) as scene:
        scene.campaign.passages.filter(pk=key).delete()


def move_back(campaign: Campaign, last: int) -> None:
    """Makes the chapters and notes beyond the `last` entry follow it, in order."""
    moving = list(campaign.passages.filter(after__gt=last).only("campaign"))
    if not moving:
        return
    for order, moved in enumerate(moving, _next_order(campaign, last)):
        moved.after = last
        moved.order = order
    Passage.objects.bulk_update(moving, ["after", "order"], batch_size=200)
    campaign.passages_stamp = random_id()


def move_on(campaign: Campaign, number: int) -> None:
    """Keeps chapters and notes behind the entry that gives up this number for the next."""
    if campaign.passages.filter(after__gte=number).update(after=F("after") + 1):
        campaign.passages_stamp = random_id()


def _next_order(campaign: Campaign, after: int) -> int:
    last: int = campaign.passages.filter(after=after).aggregate(n=Max("order", default=0))["n"]
    return last + 1


def _end(campaign: Campaign) -> tuple[int, int]:
    # Those that follow undone entries are shown at the end, and Redo puts them back.
    furthest = campaign.passages.aggregate(n=Max("after", default=0))["n"]
    after = max(campaign.cursor, furthest)
    return after, _next_order(campaign, after)


def _room_before(campaign: Campaign, key: str) -> tuple[int, int]:
    if found := campaign.passages.filter(pk=key).first():
        later = campaign.passages.filter(after=found.after, order__gte=found.order)
        later.update(order=F("order") + 1)
        return found.after, found.order
    number = campaign.entries.filter(pk=key, undone=False).values_list("number", flat=True).first()
    if number is None:
        raise RuleError("That has been undone or deleted, so choose another place.")
    return number - 1, _next_order(campaign, number - 1)
