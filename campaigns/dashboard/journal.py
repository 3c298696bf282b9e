"""Draws a page of the dashboard's journal."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from campaigns.core.access import Request
from campaigns.core.caching import remembered
from campaigns.core.scene import Scene
from campaigns.core.storage import history
from campaigns.journal import entries as journal
from campaigns.models import Campaign, Entry, Passage

PASSAGES_A_PAGE = 30


def journal_context(request: Request, scene: Scene) -> dict[str, Any]:
    # A link's own value comes before the one that htmx adds from the page.
    who = next(iter((request.POST or request.GET).getlist("journal_who")), "")
    before = next(iter(request.GET.getlist("journal_before")), "") if not request.POST else ""
    if who in scene.world.characters:
        items, older = journal.of_character(scene, who, before)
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
    """A page of entries, and what to ask for to get the next, if there is one.
    Each is cached, since an action changes only the top of the page."""
    found = history.entries_page(scene.campaign, before)
    page, last = found[: history.ENTRIES_A_PAGE], scene.last_entry
    shown, has_older = {key: played for key, _, played in page}, len(found) > len(page)
    setting = scene.url, [(character.name, character.crowd) for character in scene.world.everyone]

    @cache
    def entries() -> dict[str, Entry]:
        return history.LIGHT_ENTRIES.in_bulk(shown)

    def draw_earlier(key: str) -> SafeString:
        entry = entries()[key]
        return _draw(
            scene,
            journal.item(scene, entry, history.newest_events(entry, scene.crowded), whole=True),
        )

    drawn = [
        _draw_last(scene, last, setting)
        if last and last.pk == key
        else remembered(("entry", key, played, setting), partial(draw_earlier, key))
        for key, played in shown.items()
    ]
    numbers = [number for _, number, _ in page]
    first = numbers[-1] if has_older else 0
    passages = _passages(scene.campaign, first, max(numbers, default=0) if before else math.inf)
    return _among(scene, drawn, numbers, passages), list(shown)[-1] if has_older else ""


def _passages(campaign: Campaign, first: int, last: float) -> Iterable[Passage]:
    """Those that follow the entries so numbered. Most pages have none, and need no query."""
    places = remembered(
        ("passages", campaign.pk, campaign.passages_stamp),
        lambda: list(campaign.passages.values_list("after", flat=True)),
    )
    on_page = [place for place in places if first <= place <= last]
    if not on_page:
        return ()
    found = campaign.passages.filter(after__range=(on_page[0], on_page[-1]))
    return found.reverse()[:PASSAGES_A_PAGE]


def _among(
    scene: Scene, entries: list[SafeString], numbers: list[int], passages: Iterable[Passage]
) -> list[SafeString]:
    """Entries with the chapters and notes that come between them, newest first."""
    parts = [((number, 0), drawn) for number, drawn in zip(numbers, entries, strict=True)]
    for passage in passages:
        context = {"passage": passage, "board_url": scene.url}
        parts.append(((passage.after, 1), render_to_string("story/heading_or_note.html", context)))
    return [drawn for _, drawn in sorted(parts, key=lambda part: part[0], reverse=True)]


def _draw_last(scene: Scene, entry: Entry, setting: object) -> SafeString:
    """Only the last entry has links for changing it."""

    def draw() -> SafeString:
        item = journal.item(scene, entry, scene.last_events, whole=True)
        # The next action will need it without them, and its events are at hand now.
        plain = partial(_draw, scene, replace(item, is_last=False))
        remembered(("entry", entry.pk, entry.played, setting), plain)
        return _draw(scene, item)

    return remembered(("last entry", entry.pk, entry.played, setting), draw)


def _draw(scene: Scene, item: journal.Item) -> SafeString:
    context = {"item": item, "board_url": scene.url, "campaign_id": scene.campaign.pk}
    context["map"] = scene.map
    return render_to_string("journal/item.html", context)
