from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns import queries
from campaigns.access import Request, character_as_player
from campaigns.presenters import sheet as presenter

EVENTS_A_PAGE = 100


@login_required
@require_safe
def sheet(request: Request, character_id: str) -> HttpResponse:
    character = character_as_player(request, character_id)
    view = presenter.sheet(queries.Scene(character.campaign), character.pk)
    return render(request, "sheet/page.html", {"sheet": view, "campaign_id": character.campaign_id})


@login_required
@require_safe
def history(request: Request, character_id: str) -> HttpResponse:
    character = character_as_player(request, character_id)
    page = Paginator(queries.history(character.pk), EVENTS_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "name": str(character),
        "sheet_url": character.get_absolute_url(),
        "history": presenter.history_lines(list(page)[::-1]),
        "page": page,
    }
    return render(request, "sheet/history.html", context)
