"""Fetches a thing and checks who is asking, in one call. To outsiders, nothing exists."""

from django.db import connection
from django.db.models import Exists, OuterRef, Q
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from campaigns.models import Campaign, Character, Map, Membership, User
from campaigns.queries import Scene

# Every browser polls once a second, and building these with the ORM costs more than running them.
_GM_POLL = """
    SELECT revision FROM campaigns_campaign c JOIN campaigns_membership m ON m.campaign_id = c.id
    WHERE c.id = %s AND m.user_id = %s AND m.role = 'gm'"""
_PLAYER_POLL = """
    SELECT revision FROM campaigns_campaign c JOIN campaigns_character h ON h.campaign_id = c.id
    WHERE h.id = %s AND h.state IS NOT NULL AND (h.player_id = %s OR EXISTS (
        SELECT 1 FROM campaigns_membership m
        WHERE m.campaign_id = c.id AND m.user_id = %s AND m.role = 'gm'))"""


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


def revision_as_gm(request: Request, campaign_id: str) -> int:
    return _revision(_GM_POLL, campaign_id, request.user.pk)


def revision_as_player(request: Request, character_id: str) -> int:
    return _revision(_PLAYER_POLL, character_id, request.user.pk, request.user.pk)


def _revision(query: str, *values: str | int) -> int:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        found = cursor.fetchone()
    if not found:
        raise Http404
    return int(found[0])


def scene_as_gm(request: Request, campaign_id: str, map_id: str = "") -> Scene:
    scene = Scene(campaign_as_gm(request, campaign_id), map_id)
    if map_id and not scene.map:
        raise Http404
    return scene


def map_as_viewer(request: Request, map_id: str) -> Map:
    member = Membership.objects.filter(campaign=OuterRef("campaign"), user=request.user)
    allowed = Q(Exists(member.filter(role=Membership.Role.GM))) | Q(Exists(member), shared=True)
    return get_object_or_404(Map, allowed, pk=map_id, state__isnull=False)
