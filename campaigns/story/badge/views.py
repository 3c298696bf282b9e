"""A character's film badge. A GM gets what the player does, and can look ahead or develop it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from campaigns.core.access import Request, character_as_player, check_gm, is_gm_of, or_waiting
from campaigns.core.scene import Scene
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import submit
from campaigns.models import random_id
from campaigns.story.badge import reading
from campaigns.story.badge.as_text import as_markdown
from campaigns.story.discord.views import sharing
from campaigns.story.tools import DevelopCommand


@login_required
@require_safe
@snapshot()
@or_waiting
def badge(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    campaign, is_gm = row.campaign, is_gm_of(request, row.campaign_id)
    is_private = is_gm and "undeveloped" in request.GET
    context: dict[str, Any] = {"row": row, "campaign": campaign, "is_gm": is_gm}
    if is_private:
        shown = reading.private_badge(Scene(campaign), row)
    else:
        shown = reading.players_badge(PlayersScene(campaign), row)
    if shown.read_on and not is_private:
        context["text"] = text = as_markdown(shown)
        context |= sharing(campaign, f"Film badge · {row}", text) if is_gm else {}
    context |= {"badge": shown, "is_private": is_private, "key": random_id()}
    return render(request, "story/badge.html", context)


@login_required
@require_POST
def develop(request: Request, character_id: str) -> HttpResponse:
    row = character_as_player(request, character_id)
    check_gm(request, row.campaign_id)
    result = submit(request, row.campaign_id, DevelopCommand)
    messages.info(request, result.message or "")
    return redirect("badge", row.pk)
