"""The maps that have been shared, as one character's player sees them."""

from functools import partial
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import Request, character_as_player
from campaigns.models import Character
from campaigns.presenters import maps
from campaigns.presenters.digests import digest
from campaigns.presenters.secrets import PlayersScene
from campaigns.snapshots import snapshot
from campaigns.views.polling import Drawn, poll_as_player
from campaigns.views.waiting import or_waiting
from rules.units.clock import format_clock


@login_required
@require_safe
@snapshot()
@or_waiting
def page(request: Request, character_id: str) -> HttpResponse:
    _, respond = _draw(request, character_as_player(request, character_id))
    return respond()


@login_required
@require_safe
def poll(request: Request, character_id: str) -> HttpResponse:
    page = f"map-{request.GET.get('map', '')[:16]}"
    return poll_as_player(request, character_id, page, partial(_draw, request))


def _draw(request: Request, row: Character) -> Drawn:
    view = _view(row, request.GET.get("map", ""))
    mark = digest(view)
    context = view | {"mark": mark, "row": row, "sheet_url": row.get_absolute_url()}
    template = "sheet/map.html" + ("#board" if request.htmx else "")
    return mark, partial(render, request, template, context)


def _view(row: Character, asked: str) -> dict[str, Any]:
    """The map that was asked for, or else the one that the character is on."""
    scene = PlayersScene(row.campaign)
    shared = {game_map.id: game_map for game_map in maps.shared_maps(scene)}
    wanted = (asked, scene.world.characters[row.pk].map, *shared)
    game_map = next((shared[key] for key in wanted if key in shared), None)
    return {
        "asked": asked if asked in shared else "",
        "choices": [(other.id, other.name, other is game_map) for other in shared.values()],
        "name": game_map.name if game_map else "",
        "drawing": maps.for_player(scene, game_map, row.pk) if game_map else "",
        "clock": format_clock(scene.clock),
        "owes": bool(scene.asks(row.pk)),
    }
