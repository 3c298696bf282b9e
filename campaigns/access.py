"""Fetches a thing and checks who is asking, in one call. To outsiders, nothing exists."""

from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.middleware import HtmxDetails

from campaigns.models import Campaign, Character, Map, Membership, User
from campaigns.prepared import Prepared, columns_of
from campaigns.queries import CAMPAIGN_COLUMNS, Scene, campaign_by_id, with_ruleset

Found = TypeVar("Found")


class Request(HttpRequest):
    """A request that has passed `login_required`."""

    user: User
    htmx: HtmxDetails


def _run_by(campaign_id: str, user_id: int) -> QuerySet[Campaign]:
    gm = Q(memberships__user=user_id, memberships__role=Membership.Role.GM.value)
    return Campaign.objects.filter(gm, pk=campaign_id)


def _seen_by(character_id: str, user_id: int) -> QuerySet[Character]:
    gm = Membership.objects.filter(
        campaign=OuterRef("campaign"), user=user_id, role=Membership.Role.GM.value
    )
    return Character.objects.filter(
        Q(player=user_id) | Q(Exists(gm)), pk=character_id, state__isnull=False
    )


_CAMPAIGN = Prepared(_run_by, *CAMPAIGN_COLUMNS)
_CAMPAIGN_REVISION = Prepared(_run_by, "revision")
_CHARACTER = Prepared(_seen_by, *columns_of(Character, but=["notes"]))
_CHARACTER_REVISION = Prepared(_seen_by, "campaign__revision")


def campaign_as_gm(request: Request, campaign_id: str) -> Campaign:
    return with_ruleset(_one(_CAMPAIGN.models(campaign_id, request.user.pk)))


def scene_as_gm(request: Request, campaign_id: str, map_id: str = "") -> Scene:
    scene = Scene(campaign_as_gm(request, campaign_id), map_id)
    if map_id and not scene.map:
        raise Http404
    return scene


def revision_as_gm(request: Request, campaign_id: str) -> int:
    return int(_one(_CAMPAIGN_REVISION.rows(campaign_id, request.user.pk))[0])


def campaign_as_member(request: Request, campaign_id: str) -> Membership:
    memberships = Membership.objects.select_related("campaign__ruleset")
    return get_object_or_404(memberships, campaign=campaign_id, user=request.user)


def character_as_player(request: Request, character_id: str) -> Character:
    """A character, for its player or a GM who is looking over their shoulder."""
    row = _one(_CHARACTER.models(character_id, request.user.pk))
    row.campaign = campaign_by_id(row.campaign_id)
    return row


def revision_as_player(request: Request, character_id: str) -> int:
    return int(_one(_CHARACTER_REVISION.rows(character_id, request.user.pk))[0])


def map_as_viewer(request: Request, map_id: str) -> Map:
    member = Membership.objects.filter(campaign=OuterRef("campaign"), user=request.user)
    allowed = Q(Exists(member.filter(role=Membership.Role.GM))) | Q(
        Exists(member), state__shared=True
    )
    return get_object_or_404(Map, allowed, pk=map_id, state__isnull=False)


def _one(found: list[Found]) -> Found:
    if not found:
        raise Http404
    return found[0]
