"""The poll of a player's pages that have none of their own, for a roll that they owe."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from campaigns.access import Request
from campaigns.presenters.owing import owing_of


@login_required
@never_cache
@require_safe
def owing(request: Request) -> HttpResponse:
    return render(request, "parts/owing.html", {"owing": owing_of(request.user)})
