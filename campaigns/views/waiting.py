"""Where a player waits while they have no character in a campaign."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.core.access import Request, campaign_as_member
from campaigns.core.submitting import NOTHING_NEW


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
