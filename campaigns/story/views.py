"""These pages read the story back to the GM: the journal by chapter, and the recap."""

from functools import partial
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponse

from campaigns.core.access import Request, campaign_as_gm, get_view
from campaigns.core.commit.transactions import snapshot
from campaigns.core.forms.fields import ParsedField
from campaigns.core.presenters.markdown import render_markdown
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.core.views import render_for_gm
from campaigns.models import Character
from campaigns.story.chapters import WHOLE, Chapter, Position, chapters_of
from campaigns.story.discord.views import post_button
from campaigns.story.recap.scope import Span
from campaigns.story.recap.tellings import Tellings
from campaigns.story.recap.text import write_recap
from campaigns.story.search.pages import read_page
from campaigns.story.search.query import Query
from campaigns.story.search.texts import catch_up
from rules.units.clock import format_clock, parse_clock, parse_last_round

NEVER = 2**62


class ChapterChoiceForm(forms.Form):
    """Takes the chapter that is named, or else the latest, unless something else narrows it."""

    def __init__(self, scene: Scene, given: dict[str, str], *, is_narrowed: bool) -> None:
        self.scene = scene
        self.chapters = chapters_of(scene)
        usual = WHOLE if is_narrowed else list(self.chapters)[-1]
        super().__init__({"chapter": usual} | given)
        self.fields["chapter"] = forms.ChoiceField(
            choices=[(key, chapter.title) for key, chapter in self.chapters.items()],
            error_messages={"invalid_choice": "That chapter is no longer in the journal."},
        )

    def clean_chapter(self) -> Chapter:
        return self.chapters[self.cleaned_data["chapter"]]


class SearchForm(ChapterChoiceForm):
    q = forms.CharField(
        label="Search",
        required=False,
        max_length=100,
        widget=forms.SearchInput({"placeholder": "Any words"}),
    )
    after = forms.IntegerField(required=False, min_value=0, max_value=NEVER)
    order = forms.IntegerField(required=False, min_value=-1, max_value=NEVER)

    def __init__(self, scene: Scene, given: dict[str, str]) -> None:
        if given.get("q", "").strip() and given.get("chapter", WHOLE) == given.get("opened_on"):
            # The GM never chose that chapter, so it must not narrow their search.
            given = given | {"chapter": WHOLE}
        super().__init__(scene, given, is_narrowed="q" in given)

    def past(self) -> Position | None:
        """Returns where the page before this one ended."""
        after = self.cleaned_data["after"] or 0
        order = self.cleaned_data["order"]
        position = Position(after) if order is None else Position(after, order)
        return None if position == Position(0) else position


class RecapForm(ChapterChoiceForm):
    def __init__(self, scene: Scene, given: dict[str, str]) -> None:
        super().__init__(scene, given, is_narrowed="start" in given or "end" in given)
        first, last = (partial(read, now=scene.clock) for read in (parse_clock, parse_last_round))
        self.fields["start"] = ParsedField(
            first, "The chapter’s start", label="From", required=False
        )
        self.fields["end"] = ParsedField(last, "The chapter’s end", label="To", required=False)
        self.fields["reader"] = forms.ChoiceField(
            label="Who it is for",
            required=False,
            choices=[("", "The whole table"), *((c.id, c.name) for c in scene.world.party)],
            help_text="Everyone gets what all may know. One player gets what their sheet says.",
        )

    @property
    def shows_extras(self) -> bool:
        return any(self.data.get(name) for name in ("start", "end", "reader"))

    def clean_reader(self) -> Character | None:
        key = self.cleaned_data["reader"]
        return self.scene.row(key) if key else None

    def clean(self) -> dict[str, Any]:
        start = self.cleaned_data.get("start")
        end = self.cleaned_data.get("end")
        if start is not None and end is not None and end < start:
            self.add_error("end", "The end comes before the start.")
        if not self.errors and self.span().misses_chapter:
            # The chapter is only the one that the page opened on, and the times were typed.
            self.cleaned_data["chapter"] = self.chapters[WHOLE]
            self.data = {**self.data, "chapter": WHOLE}
            if self.span().misses_chapter:
                first, last = map(format_clock, self.chapters[WHOLE].times)
                self.add_error("start", f"The campaign runs from {first} to {last}.")
        return self.cleaned_data

    def span(self) -> Span:
        chapter, start, end = (self.cleaned_data[name] for name in ("chapter", "start", "end"))
        if start is None and end is None:
            return Span(chapter)
        return Span(chapter, (start or 0, NEVER if end is None else end))


@get_view
def journal(request: Request, campaign_id: str) -> HttpResponse:
    if request.GET.get("q"):
        # A snapshot can only read.
        catch_up(campaign_as_gm(request, campaign_id))
    with snapshot():
        return _journal_page(request, campaign_id)


def _journal_page(request: Request, campaign_id: str) -> HttpResponse:
    scene = Scene(campaign_as_gm(request, campaign_id))
    form = SearchForm(scene, request.GET.dict())
    context = {"form": form, "board_url": scene.url}
    if form.is_valid():
        chapter = form.cleaned_data["chapter"]
        query = Query(form.cleaned_data["q"])
        context |= {"chapter": chapter, "is_later": bool(form.past())}
        context["query"] = "" if query.is_blank else form.cleaned_data["q"]
        context["found"], context["read_to"] = read_page(chapter, query, form.past())
    return render_for_gm(request, scene.campaign, "story/journal.html", context)


@get_view
def recap(request: Request, campaign_id: str) -> HttpResponse:
    with snapshot():
        tellings = Tellings(PlayersScene(campaign_as_gm(request, campaign_id)))
        response = _recap_page(request, tellings)
    tellings.save()
    return response


def _recap_page(request: Request, tellings: Tellings) -> HttpResponse:
    scene = tellings.scene
    form = RecapForm(scene, request.GET.dict())
    context = {"form": form, "text": ""}
    if form.is_valid():
        span = form.span()
        reader = form.cleaned_data["reader"]
        # One player's recap holds no notes.
        page = Paginator([span] if reader else span.pages(), 1).get_page(request.GET.get("page"))
        text = write_recap(tellings, page[0], reader)
        context |= {"text": text, "prose": render_markdown(text), "reader": reader, "page": page}
        context["is_part_of_chapter"] = bool(span.times) and span.chapter.id != WHOLE
        context["discord"] = post_button(scene.campaign, f"Recap · {span.chapter.title}", text)
    return render_for_gm(request, scene.campaign, "story/recap.html", context)
