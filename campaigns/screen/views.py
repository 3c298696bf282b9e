"""The table's screen, which anyone who has its link can watch, and the GM's care of that link."""

from dataclasses import dataclass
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
from campaigns.core.caching import digest
from campaigns.core.polling import Drawn, poll_by_mark
from campaigns.core.scene import partys_maps
from campaigns.core.secrets import PlayersScene, as_they_look
from campaigns.core.storage.snapshots import snapshot
from campaigns.exposure.meter import Meter, party_meter
from campaigns.maps import drawing as maps
from campaigns.maps.views import picture_file
from campaigns.models import Campaign, Map
from rules.units.clock import format_clock
from rules.units.words import listed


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
    view = screen(PlayersScene(campaign), token)
    context = {"screen": view, "drawing": view.drawing, "token": token, "owing": []}
    template = "screen/page.html" + ("#board" if request.htmx else "")
    return view.mark, partial(render, request, template, context)


@dataclass(frozen=True)
class Screen:
    campaign: str
    clock: str
    map: str
    drawing: str
    meter: Meter | None
    looks: list[tuple[str, str]]
    owing: str

    @property
    def mark(self) -> str:
        return digest(self)


def screen(scene: PlayersScene, token: str) -> Screen:
    shared = (one for one in (*partys_maps(scene.world), *maps.shared_maps(scene)) if one.shared)
    game_map = next(shared, None)
    asked = {ask.who for ask in scene.asked_of_players}
    owing = [character.name for character in scene.world.party if character.id in asked]
    return Screen(
        campaign=scene.campaign.name,
        clock=format_clock(scene.clock),
        map=game_map.name if game_map else "",
        drawing=maps.for_player(scene, game_map, "", token) if game_map else "",
        meter=party_meter(scene),
        looks=as_they_look(scene.rules, scene.world.party),
        owing=listed(owing) if owing else "",
    )
