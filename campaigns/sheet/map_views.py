"""This page shows the maps that have been shared, as one character's player sees them."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render

from campaigns.core.access import (
    Request,
    character_as_player,
    get_view,
    or_waiting,
    page_view,
    post_view,
)
from campaigns.core.caching import digest
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import Drawn, poll_as_player
from campaigns.core.scene import party_maps
from campaigns.core.secrets import PlayersScene
from campaigns.core.views import REFUSED, submit
from campaigns.exposure.meter import meter_of, others_meter
from campaigns.maps import drawing
from campaigns.models import Character, random_id
from campaigns.places.links import crossing_text
from campaigns.requests.forms import DismissCommand, RouteForm, WithdrawCommand
from campaigns.requests.presenters import estimate, of_player
from campaigns.requests.standing import waiting_requests
from campaigns.requests.stored import RouteRequest
from campaigns.sheet.rolls import owing_beside
from rules.engine.crossings import last_map
from rules.errors import RuleError
from rules.units.clock import format_clock

FORMS = {form.slug: form for form in (RouteForm, WithdrawCommand, DismissCommand)}


@page_view
@or_waiting
def page(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    _, respond = _draw(request, PlayersScene(row.campaign), row)
    return respond()


@get_view
def poll(request: Request, character_id: str) -> HttpResponse:
    page = f"map-{request.GET.get('map', '')[:16]}-{request.GET.get('stood', '')[:16]}"
    return poll_as_player(request, character_id, page, partial(_draw, request))


@post_view
def act(request: Request, character_id: str, slug: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    if slug not in FORMS:
        raise Http404
    result = submit(request, row.campaign_id, FORMS[slug], player_of=row.pk)
    if not request.htmx:
        messages.info(request, result.message or "")
        return redirect("sheet-map", character_id)
    with snapshot():
        row = character_as_player(request, character_id)
        scene = PlayersScene(row.campaign)
        _, respond = _draw(request, scene, row, notice=result.message, failed=not result.done)
        return respond()


@page_view
def estimate_route(request: Request, character_id: str) -> HttpResponse:
    """Tells the distance and time of the route that is being tapped out."""
    row = character_as_player(request, character_id)
    given = request.GET.copy()
    given["character"] = row.pk
    try:
        form = RouteForm(PlayersScene(row.campaign), given, bound=True)
        if form.is_valid():
            context = {"estimate": estimate(form.scene, form.subject, form.request())}
        else:
            typos = form.errors.get("path", ()) if given.get("path") else ()
            context = {"problem": " ".join(map(str, typos))}
    except RuleError as error:
        context = {"problem": str(error)}
    return render(request, "sheet/route.html#estimate", context)


def _draw(
    request: Request,
    scene: PlayersScene,
    row: Character,
    notice: str | None = None,
    *,
    failed: bool = False,
) -> Drawn:
    view = _view(scene, row, request.POST if request.method == "POST" else request.GET)
    mark = digest(view)
    context = view | {
        "mark": mark,
        "row": row,
        "board_url": f"{row.get_absolute_url()}map/",
        "key": random_id(),
        "notice": notice,
        "failed": failed,
    }
    if view["may_propose"]:
        given = QueryDict(f"character={row.pk}&on={view['map_id']}")
        context["form"] = RouteForm(scene, given, bound=False)
    template = "sheet/map.html" + ("#board" if request.htmx else "")
    return mark, partial(render, request, template, context, status=REFUSED if failed else 200)


def _view(scene: PlayersScene, row: Character, given: QueryDict) -> dict[str, Any]:
    """Shows the map that the character is on, or one that was asked for since they came to it."""
    character = scene.world.characters[row.pk]
    shared = {game_map.id: game_map for game_map in drawing.shared_maps(scene)}
    own = last_map(scene.world, character)
    stood = own if own in shared else ""
    asked = given.get("map", "") if given.get("stood", stood) == stood else ""
    wanted = (asked, stood, *(game_map.id for game_map in party_maps(scene.world)), *shared)
    game_map = next((shared[key] for key in wanted if key in shared), None)
    meter = meter_of(scene, character)
    has_route = any(isinstance(one, RouteRequest) for one in waiting_requests(scene, character))
    is_here = game_map is not None and character.active and character.map == game_map.id
    return {
        "asked": asked if asked in shared else "",
        "stood": stood,
        "choices": [(other.id, other.name, other is game_map) for other in shared.values()],
        "map_id": game_map.id if game_map else "",
        "name": game_map.name if game_map else "",
        "drawing": drawing.for_player(scene, game_map, row.pk) if game_map else "",
        "clock": format_clock(scene.clock),
        "journey": crossing_text(scene, [character]),
        "meter": meter,
        "others_meter": [] if meter else others_meter(scene),
        "requests": of_player(scene, row),
        "may_propose": is_here and not has_route,
        "owing": owing_beside(scene, row),
    }
