"""Fetches a thing and checks who is asking, in one call. To outsiders, nothing exists."""

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from campaigns.models import Campaign, Character, Membership, User


class Request(HttpRequest):
    """A request that has passed `login_required`."""

    user: User
    htmx: HtmxDetails


def campaign_as_gm(request: Request, campaign_id: str) -> Campaign:
    campaigns = Campaign.objects.select_related("ruleset")
    gm = Q(memberships__user=request.user, memberships__role=Membership.Role.GM)
    return get_object_or_404(campaigns, gm, pk=campaign_id)


def campaign_as_member(request: Request, campaign_id: str) -> Membership:
    memberships = Membership.objects.select_related("campaign__ruleset")
    return get_object_or_404(memberships, campaign=campaign_id, user=request.user)


def character_as_player(request: Request, character_id: str) -> Character:
    """A character, for its player or a GM who is looking over their shoulder."""
    gm = Membership.objects.filter(
        campaign=OuterRef("campaign"), user=request.user, role=Membership.Role.GM
    )
    characters = Character.objects.select_related("campaign__ruleset")
    allowed = Q(player=request.user) | Q(Exists(gm))
    return get_object_or_404(characters, allowed, pk=character_id, state__isnull=False)
