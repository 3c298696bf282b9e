"""These pages list a campaign's spells and gear, and let a GM choose them."""

from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Page, Paginator
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from campaigns.core.access import Request, campaign_as_gm, campaign_as_member
from campaigns.core.labels import labels_of
from campaigns.homebrew.catalogue.cards import card, ticks
from campaigns.homebrew.catalogue.forms import ChooseForm, SearchForm
from campaigns.homebrew.catalogue.services import set_ticks
from campaigns.models import Gear, Membership, Spell

CARDS_PER_PAGE = 48


@login_required
@require_safe
def catalogue(request: Request, campaign_id: str) -> HttpResponse:
    membership = campaign_as_member(request, campaign_id)
    campaign = membership.campaign
    spells = list(campaign.spells.order_by("level", "name", "pk"))
    gear = list(campaign.gear.order_by("name", "pk"))
    labels = labels_of(spells) | labels_of(gear)
    form = SearchForm(request.GET)
    page = _page(form.matching([*spells, *gear]), request.GET)
    is_gm = membership.role == Membership.Role.GM
    discreet = campaign.hidden and not is_gm
    context = {
        "campaign": campaign,
        "is_gm": is_gm,
        "form": form,
        "has_spells": bool(spells),
        "page": page,
        "cards": [replace(card(row, discreet=discreet), name=labels[row.pk]) for row in page],
    }
    return render(request, "homebrew/catalogue.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def choose(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    form = ChooseForm(campaign, request.POST if request.method == "POST" else None)
    if form.is_valid():
        set_ticks(campaign.pk, form.ticks("spells"), form.ticks("gear"))
        messages.success(request, "Spells and gear saved.")
        return redirect("catalogue", campaign.pk)
    groups = {name: ticks(form.offers(name)) for name in ("spells", "gear")}
    context = {"campaign": campaign, "is_gm": True, "form": form, "groups": groups}
    return render(request, "homebrew/choose.html", context)


def _page(rows: list[Spell | Gear], query: QueryDict) -> "Page[Spell | Gear]":
    """Returns the page asked for by number, or the one with the card to `show`, or `all`."""
    size = max(len(rows), 1) if query.get("page") == "all" else CARDS_PER_PAGE
    shown = next((at for at, row in enumerate(rows) if row.pk == query.get("show")), 0)
    return Paginator(rows, size).get_page(query.get("page", shown // size + 1))
