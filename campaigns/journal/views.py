"""Shows one entry of the journal in full."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from campaigns.core.access import Request, campaign_as_gm, page_view
from campaigns.core.scene import Scene
from campaigns.core.storage.history import HEAVY_FIELDS
from campaigns.core.views import render_for_gm
from campaigns.journal import entries

EVENTS_A_PAGE = 300


@page_view
def entry(request: Request, campaign_id: str, entry_id: str) -> HttpResponse:
    """Shows all its events or, with `of`, those of one character that are folded."""
    scene = Scene(campaign_as_gm(request, campaign_id), request.GET.get("map", ""))
    found = get_object_or_404(
        scene.campaign.entries.defer(*HEAVY_FIELDS), pk=entry_id, undone=False
    )
    who = request.GET.get("of", "")
    is_folded = "of" in request.GET
    events = found.events.filter(folded=is_folded).order_by("position")
    events = events.filter(character=who) if is_folded else events
    page = Paginator(events, EVENTS_A_PAGE).get_page(request.GET.get("page"))
    typed = [row.typed for row in page]
    context: dict[str, object] = {"page": page, "board_url": scene.url}
    if is_folded and request.htmx:
        is_last = found.number == scene.campaign.cursor
        context |= {"who": who, "entry_id": found.pk, "retypable_in": found.pk if is_last else ""}
        context["lines"] = entries.ticks(found, typed)
        return render_for_gm(request, scene.campaign, "journal/run.html", context)
    context["item"] = entries.item(scene, found, typed)
    return render_for_gm(request, scene.campaign, "journal/entry.html", context)
