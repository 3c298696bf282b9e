"""Where a player waits while they have no character in a campaign."""

from collections.abc import Callable
from functools import wraps

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.access import Request, campaign_as_member
from campaigns.models import Character
from campaigns.views.submitting import NOTHING_NEW

SheetPage = Callable[[Request, str], HttpResponse]


def or_waiting(page: SheetPage) -> Callable[..., HttpResponse]:
    """Sends the player of a character whose creation was undone to wait for it, or another."""

    @wraps(page)
    def guarded(request: Request, character_id: str) -> HttpResponse:
        try:
            return page(request, character_id)
        except Http404:
            theirs = Character.with_undone.filter(player=request.user)
            undone = theirs.filter(pk=character_id, in_play=False).first()
            if not undone:
                raise
            return redirect("waiting", undone.campaign_id)

    return guarded


@login_required
@require_safe
def waiting(request: Request, campaign_id: str) -> HttpResponse:
    """It is its own poll, which leaves for their sheet as soon as they have one."""
    campaign = campaign_as_member(request, campaign_id).campaign
    own = request.user.characters.filter(campaign=campaign).first()
    if own:
        url = own.get_absolute_url()
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    if request.htmx:
        return HttpResponse(status=NOTHING_NEW)
    return render(request, "sheet/waiting.html", {"campaign": campaign})
