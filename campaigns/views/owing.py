"""The poll of a player's pages that have none of their own, for their rolls and requests."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.core.access import Request
from campaigns.core.storage.snapshots import snapshot
from campaigns.presenters.owing import owing_of
from campaigns.requests import presenters


@login_required
@never_cache
@require_safe
@snapshot()
def owing(request: Request) -> HttpResponse:
    context = {"owing": owing_of(request.user), "requests": presenters.of_user(request.user)}
    return render(request, "core/owing_and_requests.html", context)
