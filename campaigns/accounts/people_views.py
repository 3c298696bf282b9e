"""The GM's page of players, co-GMs and their links."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaigns.accounts import people as presenter
from campaigns.accounts import seats as service
from campaigns.accounts.links import is_loopback, open_links, site_url
from campaigns.core.access import Request, campaign_as_gm
from campaigns.core.storage.snapshots import snapshot
from campaigns.core.submitting import NOTHING_NEW
from campaigns.models import Campaign, Character
from campaigns.requests.stored import requests_of
from rules.errors import RuleError
from rules.units.words import listed


@login_required
@never_cache
@require_safe
@snapshot()
def people(request: Request, campaign_id: str) -> HttpResponse:
    campaign, site = campaign_as_gm(request, campaign_id), site_url(request)
    found = presenter.people(campaign, site)
    if request.GET.get("seen") == found.mark:
        return HttpResponse(status=NOTHING_NEW)
    context = {
        "campaign": campaign,
        "is_gm": True,
        "people": found,
        "loopback": is_loopback(site),
        "shown": request.GET.get("show"),
    }
    return render(request, "accounts/people.html" + ("#board" if request.htmx else ""), context)


@login_required
@require_POST
def issue_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    character = _named_character(request, campaign)
    link = service.issue_link(request.user, campaign, character)
    anchor = f"character-{character.pk}" if character else "gms"
    return redirect(reverse("people", args=[campaign.pk], query={"show": link.pk}, fragment=anchor))


@login_required
@require_POST
def revoke_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    character = _named_character(request, campaign)
    whose = f"The link for {character or 'a co-GM'}"
    if joined := service.revoke_link(campaign, character):
        text = f"{whose} has already been used. To shut {joined.name_in_sentence} out, remove them."
        messages.warning(request, text)
    else:
        messages.success(request, f"{whose} no longer works.")
    return redirect("people", campaign.pk)


@login_required
@require_POST
def seat(request: Request, campaign_id: str, membership_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    member = get_object_or_404(campaign.memberships, pk=membership_id)
    try:
        if character := _named_character(request, campaign):
            service.seat(member, character)
            messages.success(request, f"{member.user.display_name} now plays {character}.")
    except RuleError as error:
        messages.error(request, str(error))
    return redirect("people", campaign.pk)


@login_required
@require_http_methods(["GET", "POST"])
def remove_member(request: Request, campaign_id: str, membership_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    member = get_object_or_404(campaign.memberships, pk=membership_id)
    held = member.user.characters.filter(campaign=campaign)
    context = {"campaign": campaign, "is_gm": True, "member": member, "held": held}
    context["whom"] = member.user.name_in_sentence
    if member.user.is_nameless and held:
        context["whom"] = f"the player of {listed(sorted(row.name for row in held))}"
    context["reissued"] = [link.character for link in open_links().filter(character__in=held)]
    context["has_requests"] = any(one.is_waiting for row in held for one in requests_of(row))
    ends_screen = member.role == member.Role.GM and bool(campaign.screen_token)
    context["ends_screen"] = ends_screen
    if request.method == "GET":
        return render(request, "accounts/remove_member.html", context)
    try:
        service.remove_member(member)
    except RuleError as error:
        return render(request, "accounts/remove_member.html", context | {"error": error})
    messages.success(request, f"{member.user.display_name} is no longer in {campaign}.")
    if ends_screen:
        messages.warning(request, "The table’s screen has stopped, and needs a new link.")
    return redirect("home") if member.user == request.user else redirect("people", campaign.pk)


def _named_character(request: Request, campaign: Campaign) -> Character | None:
    """The character that a form names. A co-GM's link names none."""
    if "character" not in request.POST:
        return None
    characters = Character.objects.filter(campaign=campaign)
    return get_object_or_404(characters, pk=request.POST["character"])
