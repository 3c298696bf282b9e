"""Answers a live page's poll, or says which rows to watch until there may be news.

A view never waits. The server holds back its `NothingNew`, and asks again when one of those rows
changes. Under `runserver` the answer goes out at once, and the page asks again a second later.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

from django.contrib.sessions.models import Session
from django.core.cache import caches
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase

from campaigns.core.access import Request, revision_as_player
from campaigns.core.commit.transactions import snapshot
from campaigns.core.scene import campaign_by_id
from campaigns.core.secrets import PlayersScene
from campaigns.models import Campaign, Character, User

Drawn = tuple[str, Callable[[], HttpResponse]]
"""This is a digest of what a page shows, and a way to render it."""


@dataclass(frozen=True, eq=False)
class Columns:
    """These columns of a table can be watched, and are read at this interval in seconds."""

    model: type[Model]
    names: tuple[str, ...]
    interval: float


REVISIONS = Columns(Campaign, ("revision",), 0.2)
ACCOUNTS = Columns(User, ("password", "is_active", "username", "first_name"), 0.5)
SIGN_INS = Columns(Session, (), 0.5)


class Watch(NamedTuple):
    """A page is up to date for as long as this row exists and holds these values."""

    columns: Columns
    key: object
    values: tuple[Any, ...]


def campaign_watch(campaign_id: str, revision: int) -> Watch:
    """Watches a campaign, whose revision rises with whatever changes its pages or its members."""
    return Watch(REVISIONS, campaign_id, (revision,))


def account_watch(user: User) -> Watch:
    return Watch(ACCOUNTS, user.pk, tuple(getattr(user, name) for name in ACCOUNTS.names))


def access_watches(request: HttpRequest) -> list[Watch]:
    if not request.user.is_authenticated:
        return []
    return [account_watch(request.user), Watch(SIGN_INS, request.session.session_key, ())]


class NothingNew(HttpResponse):
    """This says that the page is up to date, and stays so until one of its watches fails.

    A page that `may_be_slow` to draw is drawn again apart from the others."""

    status_code = HTTPStatus.NO_CONTENT

    def __init__(self, *watches: Watch, may_be_slow: bool = False) -> None:
        super().__init__()
        self.watches = watches
        self.may_be_slow = may_be_slow


class Promise(NamedTuple):
    """A poll that has seen this mark would get nothing new, unless one of these watches fails."""

    mark: str
    watches: tuple[Watch, ...]


def promise_of(response: HttpResponseBase) -> Promise | None:
    return getattr(response, "promise", None)


def with_promise(response: HttpResponse, promise: Promise) -> HttpResponse:
    response.promise = promise  # type: ignore[attr-defined]
    return response


@snapshot()
def poll_as_player(
    request: Request, character_id: str, page: str, draw: Callable[[PlayersScene, Character], Drawn]
) -> HttpResponse:
    campaign_id, revision = revision_as_player(request, character_id)
    return poll_by_digest(
        request,
        f"{character_id}-{quote(page)}",
        campaign_id,
        revision,
        lambda scene: draw(scene, scene.row(character_id)),
    )


def poll_by_digest(
    request: HttpRequest,
    page: str,
    campaign_id: str,
    revision: int,
    draw: Callable[[PlayersScene], Drawn],
) -> HttpResponse:
    """Answers a poll, within the snapshot from which the revision was read."""
    seen = request.GET.get("seen", "")
    watches = campaign_watch(campaign_id, revision), *access_watches(request)
    # The page need not be drawn if its digest at this revision is known.
    if (revision, seen) != caches["marks"].get(page):
        mark, respond = draw(_shared_scene(campaign_id, revision))
        caches["marks"].set(page, (revision, mark))
        if mark != seen:
            return with_promise(respond(), Promise(mark, watches))
    return with_promise(NothingNew(*watches), Promise(seen, watches))


@lru_cache(maxsize=32)
def _shared_scene(campaign_id: str, _revision: int) -> PlayersScene:
    """Reads a campaign once for all the phones that one change wakes."""
    return PlayersScene(campaign_by_id(campaign_id))
