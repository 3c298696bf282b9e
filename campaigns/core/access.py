"""Fetches a thing and checks who is asking, in one call. To outsiders, nothing exists."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from django.contrib.auth.decorators import login_required
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.middleware import HtmxDetails

from campaigns.core.commit.transactions import snapshot
from campaigns.core.scene import Scene
from campaigns.core.storage.replacements import predecessors, stand_ins
from campaigns.models import Campaign, Character, Map, Membership, User

View = TypeVar("View", bound=Callable[..., HttpResponseBase])
_GM = Membership.Role.GM
_CAMPAIGNS = Campaign.objects.select_related("ruleset")
_WATCHERS = Character.objects.values_list(
    "campaign",
    "campaign__revision",
    "player",
    "campaign__memberships__user",
    "campaign__memberships__role",
)
"""This has a row for each member of a character's campaign."""


class Request(HttpRequest):
    """This request has passed `login_required`."""

    user: User
    htmx: HtmxDetails


def get_view(view: View) -> View:
    """Lets through only a GET or a HEAD from someone who is signed in."""
    return login_required(require_safe(view))


def page_view(view: View) -> View:
    """Answers a signed-in GET from one snapshot of the database."""
    return get_view(snapshot()(view))


def post_view(view: View) -> View:
    return login_required(require_POST(view))


def form_view(view: View) -> View:
    return login_required(require_http_methods(["GET", "POST"])(view))


def campaign_as_gm(request: Request, campaign_id: str) -> Campaign:
    is_gm = Q(memberships__user=request.user.pk, memberships__role=_GM)
    return get_object_or_404(_CAMPAIGNS, is_gm, pk=campaign_id)


def scene_as_gm(request: Request, campaign_id: str, map_id: str = "") -> Scene:
    scene = Scene(campaign_as_gm(request, campaign_id), map_id)
    if map_id and not scene.map:
        raise Http404
    return scene


def revision_as_gm(request: Request, campaign_id: str) -> int:
    for (revision,) in _gm_membership(request, campaign_id).values_list("campaign__revision"):
        return revision
    raise Http404


def is_gm_of(request: Request, campaign_id: str) -> bool:
    return _gm_membership(request, campaign_id).exists()


def check_gm(request: Request, campaign_id: str, map_id: str = "") -> None:
    """Checks what `scene_as_gm` does, for a caller that reads the campaign later."""
    if not is_gm_of(request, campaign_id):
        raise Http404
    if map_id and not Map.objects.filter(campaign=campaign_id, pk=map_id).exists():
        raise Http404


def campaign_as_member(request: Request, campaign_id: str) -> Membership:
    memberships = Membership.objects.select_related("campaign__ruleset")
    return get_object_or_404(memberships, campaign=campaign_id, user=request.user)


def character_as_player(request: Request, character_id: str) -> Character:
    """Fetches a character for its player, or for a GM who is looking over their shoulder."""
    row = get_object_or_404(Character.objects.select_related("campaign__ruleset"), pk=character_id)
    if row.player_id != request.user.pk:
        check_gm(request, row.campaign_id)
    return row


def character_as_player_or_heir(request: Request, character_id: str) -> Character:
    """Also fetches a dead character for the player of whoever took their place."""
    row = get_object_or_404(Character.objects.select_related("campaign__ruleset"), pk=character_id)
    if row.player_id == request.user.pk or is_gm_of(request, row.campaign_id):
        return row
    theirs = request.user.characters.filter(campaign=row.campaign_id)
    if not any(row in predecessors(heir) for heir in theirs):
        raise Http404
    return row


def revision_as_player(request: Request, character_id: str) -> tuple[str, int]:
    """Returns the id and the revision of the character's campaign."""
    # As `character_as_player` decides it, with the least for the ORM to build on every poll.
    for campaign_id, revision, player, member, role in _WATCHERS.filter(pk=character_id):
        if request.user.pk == player or (request.user.pk == member and role == _GM):
            return campaign_id, revision
    raise Http404


def campaign_on_screen(token: str) -> Campaign:
    """Fetches a campaign for whoever has the link to its screen, signed in or not."""
    return get_object_or_404(_CAMPAIGNS, screen_token=token)


def map_as_viewer(request: Request, map_id: str) -> Map:
    member = Membership.objects.filter(campaign=OuterRef("campaign"), user=request.user)
    allowed = Q(Exists(member.filter(role=_GM))) | Q(Exists(member), shared=True)
    return get_object_or_404(Map, allowed, pk=map_id)


def _gm_membership(request: Request, campaign_id: str) -> QuerySet[Membership]:
    return Membership.objects.filter(campaign=campaign_id, user=request.user.pk, role=_GM)


def or_waiting(page: Callable[[Request, str], HttpResponse]) -> Callable[..., HttpResponse]:
    """Sends a player whose character was replaced, or whose creation was undone, to the sheet
    that took its place, or else to wait for one."""

    @wraps(page)
    def guarded(request: Request, character_id: str) -> HttpResponse:
        try:
            return page(request, character_id)
        except Http404:
            return _elsewhere(request.user, character_id)

    return guarded


def _elsewhere(user: User, character_id: str) -> HttpResponse:
    row = get_object_or_404(
        Character.with_undone, pk=character_id, campaign__memberships__user=user
    )
    theirs = Character.objects.filter(campaign=row.campaign_id, player=user).in_bulk()
    for key in stand_ins(row):
        if key in theirs:
            return redirect(theirs[key])
    # An undone replacement leaves no trace once the journal has gone on without it.
    is_forgotten = row.player_id is None and bool(theirs)
    if row.in_play or not (row.player_id == user.pk or is_forgotten):
        raise Http404
    return redirect("waiting", row.campaign_id)
