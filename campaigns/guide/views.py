"""These views show the guide to anyone, and to a campaign's members with their way back to it."""

from typing import Any

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from campaigns.core.access import Request, campaign_as_member, get_view
from campaigns.guide.pages import CONTENTS, address_of, anchor_for, page_named, pictures, titles
from campaigns.models import Membership


@require_safe
def start(request: HttpRequest) -> HttpResponse:
    runs_games = getattr(request.user, "runs_games", False)
    return redirect("guide", "gm-guide" if runs_games else "players")


@require_safe
def guide(request: HttpRequest, page: str) -> HttpResponse:
    return _render(request, page, back=reverse("home"))


@get_view
def campaign_guide(request: Request, campaign_id: str, page: str) -> HttpResponse:
    membership = campaign_as_member(request, campaign_id)
    is_gm = membership.role == Membership.Role.GM
    # The waiting page sends a player who has a character on to their sheet.
    back = reverse("dashboard" if is_gm else "waiting", args=[campaign_id])
    return _render(request, page, back=back, campaign=membership.campaign, is_gm=is_gm)


@require_safe
@cache_control(max_age=3600)
def picture(request: HttpRequest, picture: str) -> FileResponse:
    if picture not in pictures():
        raise Http404
    return FileResponse(pictures()[picture].open("rb"))


def _render(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    if name not in titles():
        raise Http404
    context |= {
        "title": titles()[name],
        "anchor": anchor_for(titles()[name]),
        "page": page_named(name),
        "contents": {
            part: [(address_of(one), titles()[one]) for one in names]
            for part, names in CONTENTS.items()
        },
    }
    return render(request, "guide/page.html", context)
