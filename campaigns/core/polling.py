"""Answers the poll of a player's page or the table's screen only when that has changed."""

from collections.abc import Callable
from urllib.parse import quote

from django.core.cache import caches
from django.http import HttpRequest, HttpResponse

from campaigns.core.access import Request, character_as_player, revision_as_player
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import NOTHING_NEW
from campaigns.models import Character

Drawn = tuple[str, Callable[[], HttpResponse]]
"""This is a digest of what a page shows, and a way to render it."""


def poll_as_player(
    request: Request, character_id: str, page: str, draw: Callable[[Character], Drawn]
) -> HttpResponse:
    def redraw() -> tuple[int, Drawn]:
        row = character_as_player(request, character_id)
        return row.campaign.revision, draw(row)

    revision = revision_as_player(request, character_id)
    return poll_by_mark(request, f"{character_id}-{quote(page)}", revision, redraw)


def poll_by_mark(
    request: HttpRequest, page: str, revision: int, redraw: Callable[[], tuple[int, Drawn]]
) -> HttpResponse:
    """Answers a poll. `redraw` gives the page, with the revision that it was drawn from."""
    seen = request.GET.get("seen")
    # Whatever changes a page raises the revision, so an idle poll need not draw it.
    if (revision, seen) == caches["marks"].get(page):
        return HttpResponse(status=NOTHING_NEW)
    with snapshot():
        drawn_at, (mark, respond) = redraw()
        caches["marks"].set(page, (drawn_at, mark))
        return HttpResponse(status=NOTHING_NEW) if seen == mark else respond()
