"""The table's screen, which anyone who has its link can watch, and the GM's care of that link."""

from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns.accounts import seats
from campaigns.core.access import Request, campaign_as_gm, campaign_on_screen
from campaigns.core.polling import Drawn, poll_by_mark
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.snapshots import snapshot
from campaigns.maps.views import picture_file
from campaigns.models import Campaign, Map
from campaigns.presenters import screen as presenter


@never_cache
@require_safe
@snapshot()
def page(request: Request, token: str) -> HttpResponse:
    _, respond = _draw(request, campaign_on_screen(token), token)
    return respond()


@require_safe
def poll(request: Request, token: str) -> HttpResponse:
    def redraw() -> tuple[int, Drawn]:
        campaign = campaign_on_screen(token)
        return campaign.revision, _draw(request, campaign, token)

    campaign = campaign_on_screen(token)
    return poll_by_mark(request, f"screen-{campaign.pk}", campaign.revision, redraw)


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def picture(request: Request, token: str, map_id: str, version: str) -> FileResponse:
    row = get_object_or_404(Map, campaign=campaign_on_screen(token), shared=True, pk=map_id)
    return picture_file(row, version)


@login_required
@require_POST
def link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    if "revoke" in request.POST:
        seats.revoke_screen(campaign)
        messages.success(request, "The link to the table’s screen no longer works.")
        return redirect("people", campaign.pk)
    seats.open_screen(campaign)
    return redirect(
        reverse("people", args=[campaign.pk], query={"show": "screen"}, fragment="screen")
    )


def _draw(request: Request, campaign: Campaign, token: str) -> Drawn:
    view = presenter.screen(PlayersScene(campaign), token)
    context = {"screen": view, "drawing": view.drawing, "token": token, "owing": []}
    template = "screen/page.html" + ("#board" if request.htmx else "")
    return view.mark, partial(render, request, template, context)
