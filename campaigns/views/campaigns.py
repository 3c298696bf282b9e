"""A campaign's pages other than its dashboard."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.archive.map_pictures import lost_pictures
from campaigns.core.access import Request, campaign_as_gm, campaign_as_member
from campaigns.core.commit.settings import configure
from campaigns.core.commit.store import Submission
from campaigns.core.registry import display_of
from campaigns.core.scene import Scene
from campaigns.core.storage.snapshots import snapshot
from campaigns.forms.campaigns import SettingsForm
from campaigns.homebrew.rulebook import SampleForm, grids
from campaigns.models import Membership
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of


@login_required
@require_http_methods(["GET", "POST"])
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
    context = {"campaign": campaign, "is_gm": True, "form": form, "lost": lost_pictures(campaign)}
    return render(request, "campaigns/settings.html", context)


@login_required
@require_safe
@snapshot()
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
    return render(request, "campaigns/rulebook.html", context)
