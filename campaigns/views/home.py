"""The home page, where campaigns start."""

from functools import partial

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from campaigns.core.access import Request
from campaigns.core.commit.store import started_once
from campaigns.core.submitting import receipt_key
from campaigns.forms.campaigns import NewCampaignForm
from campaigns.models import Campaign, Membership, random_id
from campaigns.services.campaigns import create_campaign
from campaigns.services.examples import EXAMPLES, load_example
from rules.units.clock import format_clock


@login_required
@require_http_methods(["GET", "POST"])
def home(request: Request) -> HttpResponse:
    if request.method == "POST" and not request.user.runs_games:
        return _players_only(request)
    form = NewCampaignForm(request.user, request.POST or None)
    if form.is_valid():
        key = receipt_key(request, request.POST)
        name, ruleset, dice = (form.cleaned_data[field] for field in ("name", "ruleset", "dice"))
        start = partial(create_campaign, request.user, name, ruleset, dice, key)
        return redirect(started_once(key, start))
    running = Campaign.objects.filter(
        memberships__user=request.user, memberships__role=Membership.Role.GM
    ).select_related("ruleset")
    characters = request.user.characters.select_related("campaign")
    playing = request.user.memberships.filter(role=Membership.Role.PLAYER).select_related(
        "campaign"
    )
    context = {
        "form": form,
        "campaigns": [(one, format_clock(one.clock)) for one in running.order_by("name")],
        "characters": sorted(characters, key=str),
        "waiting": playing.exclude(campaign__in=[one.campaign_id for one in characters]),
        "examples": EXAMPLES,
        "key": random_id(),
    }
    return render(request, "campaigns/home.html", context)


@login_required
@require_POST
def example(request: Request, name: str) -> HttpResponse:
    if name not in EXAMPLES:
        raise Http404
    if not request.user.runs_games:
        return _players_only(request)
    key = receipt_key(request, request.POST)
    return redirect(started_once(key, partial(load_example, request.user, name, key)))


def _players_only(request: Request) -> HttpResponse:
    return render(request, "accounts/players_only.html", status=403)
