"""A player's poll, which answers only when what they can see has changed."""

from collections.abc import Callable
from urllib.parse import quote

from django.core.cache import caches
from django.http import HttpResponse

from campaigns.access import Request, character_as_player, revision_as_player
from campaigns.models import Character
from campaigns.snapshots import snapshot
from campaigns.views.submitting import NOTHING_NEW

Drawn = tuple[str, Callable[[], HttpResponse]]
"""A digest of what a page shows, and a way to render it."""


def poll_as_player(
    request: Request, character_id: str, page: str, draw: Callable[[Character], Drawn]
) -> HttpResponse:
    seen, key = request.GET.get("seen"), f"mark-{character_id}-{quote(page)}"
    # Whatever changes a page raises the revision, so an idle poll need not draw it.
    if (revision_as_player(request, character_id), seen) == caches["marks"].get(key):
        return HttpResponse(status=NOTHING_NEW)
    with snapshot():
        row = character_as_player(request, character_id)
        mark, respond = draw(row)
        caches["marks"].set(key, (row.campaign.revision, mark))
        return HttpResponse(status=NOTHING_NEW) if seen == mark else respond()
