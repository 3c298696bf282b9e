"""Answers a live page's poll, or says which rows to watch until there may be news.

A view never waits. The server holds back its `NothingNew`, and asks again when one of those rows
changes. Under `runserver` the answer goes out at once, and the page asks again a second later.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import quote

from django.contrib.sessions.models import Session
from django.core.cache import caches
from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from campaigns.core.access import Request, character_as_player, revision_as_player
from campaigns.core.commit.transactions import snapshot
from campaigns.models import Campaign, Character, User

Drawn = tuple[str, Callable[[], HttpResponse]]
"""This is a digest of what a page shows, and a way to render it."""


@dataclass(frozen=True, eq=False)
class Columns:
    """These columns of a table can be watched, and are read at this interval in seconds."""

    model: type[Model]
    names: tuple[str, ...]
    interval: float

    def read(self, keys: Collection[object]) -> dict[object, tuple[Any, ...]]:
        rows = self.model._default_manager.filter(pk__in=keys).values_list("pk", *self.names)
        return {row[0]: row[1:] for row in rows}


REVISIONS = Columns(Campaign, ("revision",), 0.1)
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


class NothingNew(HttpResponse):
    """This says that the page is up to date, and stays so until one of its watches fails.

    A page that `may_be_slow` to draw is drawn again apart from the others."""

    status_code = HTTPStatus.NO_CONTENT

    def __init__(self, request: HttpRequest, *watches: Watch, may_be_slow: bool = False) -> None:
        super().__init__()
        self.may_be_slow = may_be_slow
        self.watches = list(watches)
        if request.user.is_authenticated:
            self.watches.append(account_watch(request.user))
            self.watches.append(Watch(SIGN_INS, request.session.session_key, ()))


def poll_as_player(
    request: Request, character_id: str, page: str, draw: Callable[[Character], Drawn]
) -> HttpResponse:
    def redraw() -> tuple[Campaign, Drawn]:
        row = character_as_player(request, character_id)
        return row.campaign, draw(row)

    present = campaign_watch(*revision_as_player(request, character_id))
    return poll_by_digest(request, f"{character_id}-{quote(page)}", present, redraw)


def poll_by_digest(
    request: HttpRequest, page: str, present: Watch, redraw: Callable[[], tuple[Campaign, Drawn]]
) -> HttpResponse:
    """Answers a poll. `redraw` gives the page, with the campaign that it was drawn from."""
    seen = request.GET.get("seen")
    # The page need not be drawn if its digest at this revision is known.
    if (present.values, seen) == caches["marks"].get(page):
        return NothingNew(request, present)
    with snapshot():
        campaign, (mark, respond) = redraw()
        drawn_at = campaign_watch(campaign.pk, campaign.revision)
        caches["marks"].set(page, (drawn_at.values, mark))
        return NothingNew(request, drawn_at) if seen == mark else respond()
