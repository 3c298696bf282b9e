"""The maps that have been shared, as one character's player sees them."""

import hashlib
from functools import lru_cache
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import Request, character_as_player, revision_as_player
from campaigns.models import Character
from campaigns.presenters import maps
from campaigns.presenters.secrets import PlayersScene
from campaigns.snapshots import snapshot
from campaigns.views.submitting import NOTHING_NEW
from rules.clock import format_clock


@login_required
@require_safe
@snapshot()
def page(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    view = _view(row, request.GET.get("map", ""))
    context = view | {"mark": _digest(view), "row": row, "sheet_url": row.get_absolute_url()}
    return render(request, "sheet/map.html" + ("#board" if request.htmx else ""), context)


@login_required
@require_safe
def poll(request: Request, character_id: str) -> HttpResponse:
    revision = revision_as_player(request, character_id)
    if request.GET.get("seen") == _mark(character_id, request.GET.get("map", "")[:16], revision):
        return HttpResponse(status=NOTHING_NEW)
    return page(request, character_id)


@lru_cache(maxsize=4096)
@snapshot()
def _mark(character_id: str, asked: str, _revision: int) -> str:
    row = Character.objects.select_related("campaign__ruleset").get(pk=character_id)
    return _digest(_view(row, asked)) if row.state else ""


def _digest(view: dict[str, Any]) -> str:
    return hashlib.sha256(repr(view).encode()).hexdigest()[:16]


def _view(row: Character, asked: str) -> dict[str, Any]:
    """The map that was asked for, or else the one that the character is on."""
    scene = PlayersScene(row.campaign)
    shared = {sheet.id: sheet for sheet in maps.shared_maps(scene)}
    wanted = (asked, scene.world.characters[row.pk].map, *shared)
    sheet = next((shared[key] for key in wanted if key in shared), None)
    return {
        "asked": asked if asked in shared else "",
        "choices": [(other.id, other.name, other is sheet) for other in shared.values()],
        "name": sheet.name if sheet else "",
        "drawing": maps.for_player(scene, sheet, row.pk) if sheet else "",
        "clock": format_clock(scene.clock),
        "owes": bool(scene.asks(row.pk)),
    }
