"""The home page, where campaigns start."""

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.access import Request
from campaigns.forms.campaign import NewCampaignForm
from campaigns.models import Campaign, Membership
from campaigns.services.campaigns import create_campaign
from campaigns.services.examples import EXAMPLES, load_example
from rules.clock import format_clock


@login_required
@require_http_methods(["GET", "POST"])
def home(request: Request) -> HttpResponse:
    if request.method == "POST" and not request.user.runs_games:
        return _players_only(request)
    form = NewCampaignForm(request.user, request.POST or None)
    if form.is_valid():
        return redirect(create_campaign(request.user, **form.cleaned_data))
    running = Campaign.objects.filter(
        memberships__user=request.user, memberships__role=Membership.Role.GM
    ).select_related("ruleset")
    characters = request.user.characters.filter(state__isnull=False).select_related("campaign")
    context = {
        "form": form,
        "campaigns": [(one, format_clock(one.clock)) for one in running.order_by("name")],
        "characters": sorted(characters, key=str),
        "examples": EXAMPLES,
    }
    return render(request, "campaigns/home.html", context)


@login_required
@require_POST
def example(request: Request, ruleset: str) -> HttpResponse:
    if ruleset not in EXAMPLES:
        raise Http404
    if not request.user.runs_games:
        return _players_only(request)
    return redirect(load_example(request.user, ruleset))


def _players_only(request: Request) -> HttpResponse:
    return render(request, "accounts/players_only.html", status=403)
