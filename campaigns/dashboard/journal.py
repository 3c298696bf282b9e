"""This draws a page of the dashboard's journal."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns import models
from campaigns.core.access import Request
from campaigns.core.caching import remembered
from campaigns.core.scene import Scene
from campaigns.core.storage import history
from campaigns.journal import entries
from campaigns.models import Entry
from campaigns.story.chapters import Position, chapters_and_notes_between, position_by_id

ENTRIES_A_PAGE = 10
NOTES_A_PAGE = 30


def journal_context(request: Request, scene: Scene) -> dict[str, Any]:
    # A link's own value comes before the one that htmx adds from the page.
    who = next(iter((request.POST or request.GET).getlist("journal_who")), "")
    before = next(iter(request.GET.getlist("journal_before")), "") if not request.POST else ""
    if who in scene.world.characters:
        items, older = entries.of_character(scene, who, before)
        drawn = [_draw(scene, item) for item in items]
    else:
        drawn, older = _of_everyone(scene, before)
    return {
        "journal": drawn,
        "older": older,
        "journal_who": who,
        "journal_of": scene.name(who),
        "journal_before": before,
    }


def _of_everyone(scene: Scene, before: str) -> tuple[list[SafeString], str]:
    """Returns a page of entries, with the chapters and notes between them, and the next's key.
    Each entry is cached, since an action changes only the top of the page."""
    end = (position_by_id(scene.campaign, before) or Position(0)) if before else None
    found = entries_page(scene.campaign, end)
    page = found[:ENTRIES_A_PAGE]
    older, first, _ = page[-1] if len(found) > len(page) else ("", 0, 0)
    notes = chapters_and_notes_between(scene.campaign, first, end, NOTES_A_PAGE + 1)
    if len(notes) > NOTES_A_PAGE:
        notes.pop()
        older = notes[-1].pk
        page = [(key, number, played) for key, number, played in page if number > notes[-1].after]
    setting = scene.url, [(character.name, character.crowd) for character in scene.world.everyone]
    rows = cache(lambda: history.LIGHT_ENTRIES.in_bulk([key for key, _, _ in page]))

    def draw_earlier(key: str) -> SafeString:
        events = history.newest_events(rows()[key], scene.crowded)
        return _draw(scene, entries.item(scene, rows()[key], events, whole=True))

    parts = [(one.after, _draw_chapter_or_note(scene, one)) for one in notes]
    for key, number, played in page:
        if scene.last_entry and scene.last_entry.pk == key:
            drawn = _draw_last(scene, scene.last_entry, setting)
        else:
            drawn = remembered(("entry", key, played, setting), partial(draw_earlier, key))
        parts.append((number, drawn))
    # The sort is stable, so a chapter or note stands above the entry that it follows.
    parts.sort(key=lambda part: part[0], reverse=True)
    return [drawn for _, drawn in parts], older


def _draw_chapter_or_note(scene: Scene, passage: models.Passage) -> SafeString:
    context = {"passage": passage, "board_url": scene.url}
    return render_to_string("story/chapter_or_note.html", context)


def _draw_last(scene: Scene, entry: Entry, setting: object) -> SafeString:
    """Draws the last entry, which alone has links for changing it."""

    def draw() -> SafeString:
        item = entries.item(scene, entry, scene.last_events, whole=True)
        # The next action will need it without them, and its events are at hand now.
        plain = partial(_draw, scene, replace(item, is_last=False))
        remembered(("entry", entry.pk, entry.played, setting), plain)
        return _draw(scene, item)

    return remembered(("last entry", entry.pk, entry.played, setting), draw)


def _draw(scene: Scene, item: entries.Item) -> SafeString:
    context = {"item": item, "board_url": scene.url, "campaign_id": scene.campaign.pk}
    context["map"] = scene.map
    return render_to_string("journal/item.html", context)


def entries_page(campaign: models.Campaign, end: Position | None) -> list[tuple[str, int, int]]:
    """Returns the newest entries before that position, and one more if there are older.
    Each is given as its id, its number and the revision that it was last played at."""
    last = min(campaign.cursor, end.last_entry_before) if end else campaign.cursor
    entries = models.Entry.objects.filter(campaign=campaign.pk, number__lte=last)
    newest = entries.order_by("-number").values_list("id", "number", "played")
    return list(newest[: ENTRIES_A_PAGE + 1])
