"""Here the GM sees who holds each character and who runs the campaign, and lets people in."""

from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache

from campaigns.accounts import seats
from campaigns.accounts.admitting import ANSWERS, door_of
from campaigns.accounts.knocks import code_of
from campaigns.accounts.links import SharedLink, is_loopback, open_links, shared, site_url
from campaigns.core.access import Request, campaign_as_gm, form_view, page_view, post_view
from campaigns.core.caching import digest
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import NothingNew, access_watches, account_watch, campaign_watch
from campaigns.core.tunnel import current_tunnel
from campaigns.core.views import REFUSED, render_for_gm, submit
from campaigns.models import Campaign, Character, Membership, random_id
from campaigns.requests.stored import requests_of
from rules.errors import RuleError
from rules.units.words import listed


@page_view
@never_cache
def people(request: Request, campaign_id: str) -> HttpResponse:
    return _render(request, campaign_as_gm(request, campaign_id))


def _render(request: Request, campaign: Campaign, **extras: Any) -> HttpResponse:
    """Draws the page, with `extras` that tell what came of an answer to a knock."""
    site = site_url(request)
    members = list(campaign.memberships.select_related("user").order_by("user__username"))
    found = _people(campaign, members, site)
    door = door_of(campaign)
    names = [member.user.display_name for member in members]
    # A row's repr has its name or its id.
    mark = digest((found, door, names, site, current_tunnel()))
    if request.GET.get("seen") == mark:
        accounts = (account_watch(member.user) for member in members)
        revision = campaign_watch(campaign.pk, campaign.revision)
        return NothingNew(revision, *accounts, *access_watches(request))
    context = {
        "people": found,
        "mark": mark,
        "loopback": is_loopback(site),
        "shown": request.GET.get("show"),
        "door": door,
        "board_url": reverse("people", args=[campaign.pk]),
        "key": random_id(),
        "notice": None,
    } | extras
    template = "accounts/people.html" + ("#board" if request.htmx else "")
    status = REFUSED if extras.get("failed") else 200
    return render_for_gm(request, campaign, template, context, status)


def _people(campaign: Campaign, members: list[Membership], site: str) -> dict[str, object]:
    by_user: dict[int | None, Membership] = {member.user_id: member for member in members}
    links = {one.character_id: shared(one, site) for one in open_links().filter(campaign=campaign)}
    # A crowd would fill the page. One of its members is listed once they are not the GM's own.
    in_the_crowd = ~Q(crowd="") & Q(gms_own=True, player=None)
    laid_to_rest = Q(dead=True, presence=Character.Presence.ARCHIVED, player=None)
    party = Character.objects.filter(campaign=campaign, foe=False)
    rows = party.exclude(in_the_crowd | laid_to_rest)
    characters = sorted(rows, key=lambda one: str(one).casefold())
    gms = [member for member in members if member.role == Membership.Role.GM]
    players = {one.player_id for one in characters}
    token = campaign.screen_token
    return {
        "seats": [(one, by_user.get(one.player_id), links.get(one.pk)) for one in characters],
        "unheld": [one for one in characters if one.player_id not in by_user],
        "unseated": [one for one in members if one not in gms and one.user_id not in players],
        "gms": gms,
        "code": code_of(campaign, site),
        "code_on_screen": campaign.code_on_screen,
        "co_gm_link": links.get(None),
        "screen_link": token and SharedLink("screen", site + reverse("screen", args=[token]), None),
    }


@post_view
def issue_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    character = _named_character(request, campaign)
    link = seats.issue_link(request.user, campaign, character)
    anchor = f"character-{character.pk}" if character else "gms"
    return redirect(reverse("people", args=[campaign.pk], query={"show": link.pk}, fragment=anchor))


@post_view
def revoke_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    character = _named_character(request, campaign)
    whose = f"The link for {character or 'a co-GM'}"
    if joined := seats.revoke_link(campaign, character):
        text = f"{whose} has already been used. To shut {joined.name_in_sentence} out, remove them."
        messages.warning(request, text)
    else:
        messages.success(request, f"{whose} no longer works.")
    return redirect("people", campaign.pk)


@post_view
def screen_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    if "revoke" in request.POST:
        seats.revoke_screen(campaign)
        messages.success(request, "The link to the table’s screen no longer works.")
        return redirect("people", campaign.pk)
    seats.open_screen(campaign)
    url = reverse("people", args=[campaign.pk], query={"show": "screen"}, fragment="screen")
    return redirect(url)


@post_view
def code_link(request: Request, campaign_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    match request.POST.get("do"):
        case "revoke":
            seats.revoke_code(campaign)
            messages.success(request, "The code no longer works. Whoever has a seat keeps it.")
        case "show" | "hide" as choice:
            seats.put_code_on_screen(campaign, is_shown=choice == "show")
        case _:
            seats.open_code(campaign)
    return redirect("people", campaign.pk)


@post_view
def answer_knocks(request: Request, campaign_id: str, slug: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    if slug not in ANSWERS:
        raise Http404
    result = submit(request, campaign.pk, ANSWERS[slug])
    if not request.htmx:
        messages.info(request, result.message or "")
        return redirect("people", campaign.pk)
    with snapshot():
        campaign = campaign_as_gm(request, campaign_id)
        return _render(request, campaign, notice=result.message, failed=not result.done)


@post_view
def seat(request: Request, campaign_id: str, membership_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    member = get_object_or_404(campaign.memberships, pk=membership_id)
    try:
        if character := _named_character(request, campaign):
            seats.seat(member, character)
            messages.success(request, f"{member.user.display_name} now plays {character}.")
    except RuleError as error:
        messages.error(request, str(error))
    return redirect("people", campaign.pk)


@form_view
def remove_member(request: Request, campaign_id: str, membership_id: str) -> HttpResponse:
    campaign = campaign_as_gm(request, campaign_id)
    member = get_object_or_404(campaign.memberships, pk=membership_id)
    held = member.user.characters.filter(campaign=campaign)
    context: dict[str, object] = {"member": member, "held": held}
    context["whom"] = member.user.name_in_sentence
    if member.user.is_nameless and held:
        context["whom"] = f"the player of {listed(sorted(row.name for row in held))}"
    context["reissued"] = [link.character for link in open_links().filter(character__in=held)]
    context["has_requests"] = any(one.is_waiting for row in held for one in requests_of(row))
    ends_screen = member.role == member.Role.GM and bool(campaign.screen_token)
    context["ends_screen"] = ends_screen
    if request.method == "GET":
        return render_for_gm(request, campaign, "accounts/remove_member.html", context)
    try:
        seats.remove_member(member)
    except RuleError as error:
        context["error"] = error
        return render_for_gm(request, campaign, "accounts/remove_member.html", context)
    messages.success(request, f"{member.user.display_name} is no longer in {campaign}.")
    if ends_screen:
        messages.warning(request, "The table’s screen has stopped, and needs a new link.")
    if member.role == member.Role.GM and campaign.code_token:
        messages.warning(request, "The table’s code no longer works.")
    return redirect("home") if member.user == request.user else redirect("people", campaign.pk)


def _named_character(request: Request, campaign: Campaign) -> Character | None:
    """Returns the character that a form names. A co-GM's link names none."""
    if "character" not in request.POST:
        return None
    characters = Character.objects.filter(campaign=campaign)
    return get_object_or_404(characters, pk=request.POST["character"])
