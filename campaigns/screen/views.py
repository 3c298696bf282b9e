"""Anyone who has its link can watch the table's screen."""

from functools import partial

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from campaigns.accounts.knocks import code_of
from campaigns.accounts.links import is_loopback, site_url
from campaigns.core.access import Request, campaign_on_screen
from campaigns.core.caching import digest
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import Drawn, poll_by_digest
from campaigns.core.presenters.status import as_they_look, in_company
from campaigns.core.scene import party_maps
from campaigns.core.secrets import PlayersScene
from campaigns.exposure.meter import party_meter
from campaigns.maps.drawing import for_player, shared_maps
from campaigns.maps.views import picture_file
from campaigns.models import Map
from campaigns.places.links import crossing_text
from rules.units.clock import format_clock
from rules.units.words import listed


@never_cache
@require_safe
@snapshot()
def page(request: Request, token: str) -> HttpResponse:
    _, respond = _draw(request, token, PlayersScene(campaign_on_screen(token)))
    return respond()


@require_safe
@snapshot()
def poll(request: Request, token: str) -> HttpResponse:
    campaign = campaign_on_screen(token)
    draw = partial(_draw, request, token)
    # The table's code holds the site's address, which can change with no new revision.
    name = f"screen-{campaign.pk}-{digest(site_url(request))}"
    return poll_by_digest(request, name, campaign.pk, campaign.revision, draw)


@require_safe
@cache_control(private=True, max_age=24 * 3600)
def picture(request: Request, token: str, map_id: str, version: str) -> FileResponse:
    row = get_object_or_404(Map, campaign=campaign_on_screen(token), shared=True, pk=map_id)
    return picture_file(row, version)


def _draw(request: Request, token: str, scene: PlayersScene) -> Drawn:
    shared = (one for one in (*party_maps(scene.world), *shared_maps(scene)) if one.shared)
    game_map = next(shared, None)
    asked = {ask.who for ask in scene.asked_of_players}
    rolling = [character.name for character in scene.world.party if character.id in asked]
    campaign = scene.campaign
    site = site_url(request)
    shows_code = campaign.code_on_screen and not is_loopback(site)
    shown = {
        "name": campaign.name,
        "clock": format_clock(scene.clock),
        "map_name": game_map.name if game_map else "",
        "drawing": for_player(scene, game_map, "", token) if game_map else "",
        "journey": crossing_text(scene, scene.world.party),
        "meter": party_meter(scene),
        "looks": as_they_look(scene, in_company(scene)),
        "rolling": listed(rolling) if rolling else "",
        "code": code_of(campaign, site) if shows_code else None,
    }
    mark = digest(shown)
    context = shown | {"mark": mark, "token": token, "owing": []}
    template = "screen/page.html" + ("#board" if request.htmx else "")
    return mark, partial(render, request, template, context)
