"""Declares the story's tools and addresses, and keeps it in step with the journal."""

from collections.abc import Sequence

from django.urls import path

from campaigns.core.features import Feature
from campaigns.core.scene import Scene
from campaigns.models import Campaign, Character, Entry
from campaigns.story import chapters, views
from campaigns.story.discord.views import channel, post, send
from campaigns.story.medical_record.views import develop, medical_record
from campaigns.story.search import texts
from rules.engine.events import Event


class StoryFeature(Feature):
    tools = (chapters.ChapterForm, chapters.NoteForm, chapters.DeleteChapterOrNoteCommand)
    campaign_urls = (
        path("journal/", views.journal, name="journal"),
        path("recap/", views.recap, name="recap"),
        path("discord/", channel, name="discord"),
        path("discord/send/", send, name="discord-send"),
        path("discord/posts/<slug:post_id>/", post, name="discord-post"),
    )
    sheet_urls = (
        path("badge/", medical_record, name="badge"),
        path("badge/develop/", develop, name="develop"),
    )

    def entry_replayed(self, scene: Scene, entry: Entry) -> None:
        _hide_from_medical_records(scene.campaign, entry.number - 1)

    def entry_stored(self, entry: Entry, events: Sequence[Event]) -> None:
        texts.keep(entry, [event for event in events if not event.folded])

    def entry_extended(self, entry: Entry) -> None:
        texts.forget(entry)

    def entry_moved_on(self, campaign: Campaign, number: int) -> None:
        chapters.move_on(campaign, number)

    def discarding_entries(self, campaign: Campaign, last: int) -> None:
        chapters.move_back(campaign, last)
        _hide_from_medical_records(campaign, last)


def _hide_from_medical_records(campaign: Campaign, last: int) -> None:
    """Ends each developed record at that entry, since the GM has not seen what will follow it."""
    developed = Character.with_undone.filter(campaign=campaign, developed__gt=last)
    developed.update(developed=last)


FEATURE = StoryFeature()
