"""These show the home page, and a campaign's settings and rules."""

from functools import partial

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from campaigns.archive.map_pictures import lost_pictures
from campaigns.core.access import (
    Request,
    campaign_as_gm,
    campaign_as_member,
    form_view,
    page_view,
    post_view,
)
from campaigns.core.commit.play import configure
from campaigns.core.commit.transactions import Submission, started_once
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.views import receipt_key, render_for_gm
from campaigns.home.forms import NewCampaignForm, SettingsForm
from campaigns.home.starting import EXAMPLES, create_campaign, load_example
from campaigns.homebrew.rulebook import SampleForm, grids
from campaigns.models import Campaign, Membership, random_id
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.units.clock import FIRST_MORNING, format_clock


@form_view
def home(request: Request) -> HttpResponse:
    if request.method == "POST" and not request.user.runs_games:
        return _players_only(request)
    form = NewCampaignForm(request.user, request.POST or None)
    if form.is_valid():
        key = receipt_key(request, request.POST)
        name, ruleset, dice = (form.cleaned_data[field] for field in ("name", "ruleset", "dice"))
        start = partial(create_campaign, request.user, name, ruleset, dice, key, FIRST_MORNING)
        return redirect(started_once(key, start))
    running = Campaign.objects.filter(
        memberships__user=request.user, memberships__role=Membership.Role.GM
    ).select_related("ruleset")
    characters = request.user.characters.select_related("campaign")
    playing = request.user.memberships.filter(role=Membership.Role.PLAYER)
    waiting = playing.exclude(campaign__in=[one.campaign_id for one in characters])
    context = {
        "form": form,
        "campaigns": [(one, format_clock(one.clock)) for one in running.order_by("name")],
        "characters": sorted(characters, key=str),
        "waiting": waiting.select_related("campaign"),
        "examples": EXAMPLES,
        "key": random_id(),
    }
    return render(request, "home/page.html", context)


@post_view
def example(request: Request, name: str) -> HttpResponse:
    if name not in EXAMPLES:
        raise Http404
    if not request.user.runs_games:
        return _players_only(request)
    key = receipt_key(request, request.POST)
    return redirect(load_example(request.user, name, key))


def _players_only(request: Request) -> HttpResponse:
    return render(request, "accounts/players_only.html", status=403)


@form_view
def settings(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = SettingsForm(Scene(campaign), request.POST or None)
    if form.is_valid():
        try:
            configure(Submission(campaign.pk, request.user), *form.split())
        except RuleError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "Settings saved.")
            return redirect(campaign)
    context = {"form": form, "lost": lost_pictures(campaign)}
    return render_for_gm(request, campaign, "home/settings.html", context)


@page_view
def rulebook(request: Request, campaign_id: str) -> HttpResponse:
    membership = campaign_as_member(request, campaign_id)
    scene = Scene(membership.campaign)
    is_gm = membership.role == Membership.Role.GM
    display = display_of(scene.rules).tables
    # With the tables, a symptom would give its severity and DC away.
    is_open = is_gm or not scene.campaign.hidden
    context = {
        "campaign": scene.campaign,
        "is_gm": is_gm,
        "rules": {"name": scene.rules.name, "source": scene.rules.source},
        "rulings_template": display.rulings_template,
        "empty_tables": [n for n in mechanic_of(scene.rules).tables if not getattr(scene.rules, n)],
        "grids": grids(scene.rules) if is_open else [],
        "rulings": SettingsForm(scene).rulings()
        + (display.rulings(scene.rules) if is_open else []),
        "left_to_table": display.left_to_table(scene.rules) if is_open else "",
        "sample": SampleForm(scene.rules, request.GET) if is_gm else None,
    }
    return render(request, "home/rulebook.html", context)
