"""These open a link. A GET only asks, so a chat app's preview changes nothing."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaigns.accounts import links, seats
from campaigns.accounts.credentials import NameForm
from campaigns.accounts.views import choose_credentials, dead_link, sign_in
from campaigns.models import Campaign, Link, User

opens_link = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@opens_link
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.filter(token=token).first()
    if not link or not link.campaign or (link.character and not link.character.in_play):
        return dead_link(request)
    offer = partial(_offer_place, request, link, link.campaign)
    return _follow(request, link, links.open_links(), offer)


@never_cache
@opens_link
def admin_link(request: HttpRequest, token: str, kind: str) -> HttpResponse:
    link = Link.objects.filter(token=token, kind=kind).first()
    if not link:
        return dead_link(request)
    offer = _offer_games if kind == Link.Kind.INVITE else _offer_credentials
    return _follow(request, link, links.admin_links(kind), partial(offer, request, link))


def _follow(
    request: HttpRequest, link: Link, usable: QuerySet[Link], offer: Callable[[], HttpResponse]
) -> HttpResponse:
    """Makes the offer. A link that its visitor has already used takes them where it did then."""
    if usable.filter(pk=link.pk).exists():
        with suppress(links.DeadLinkError):
            return offer()
    user = links.used_by(link, visitor_of(request), _browser(request))
    return _arrive(request, user, link) if user else dead_link(request)


def _arrive(request: HttpRequest, user: User, link: Link) -> HttpResponse:
    if request.user != user:
        sign_in(request, user)
    if link.campaign:
        return redirect(link.character or link.campaign)
    return redirect("home" if user.has_usable_password() else "account")


def _offer_place(request: HttpRequest, link: Link, campaign: Campaign) -> HttpResponse:
    visitor = visitor_of(request)
    # A GM who tries out a link must not use it up.
    runs_it = seats.is_gm(visitor, campaign)
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and not runs_it:
        user = seats.join(link, campaign, visitor, form.cleaned_data["name"], _browser(request))
        return _arrive(request, user, link)
    context = {"form": form, "game": campaign, "character": link.character, "runs_it": runs_it}
    return render(request, "accounts/join.html", context)


def _offer_games(request: HttpRequest, link: Link) -> HttpResponse:
    visitor = visitor_of(request)
    if not visitor:
        return _offer_credentials(request, link)
    if request.method != "POST" or visitor.runs_games:
        return render(request, "accounts/invite.html")
    links.accept_invite(link, visitor)
    messages.success(request, "You can now start campaigns of your own.")
    return _arrive(request, visitor, link)


def _offer_credentials(request: HttpRequest, link: Link) -> HttpResponse:
    redeem = partial(links.redeem, link, _browser(request))
    response = choose_credentials(request, redeem, f"accounts/{link.kind}.html", link.account)
    if response.status_code == 200 and not links.open_links().filter(pk=link.pk).exists():
        # The username may look taken only because the first of two taps has just taken it.
        raise links.DeadLinkError
    return response


def visitor_of(request: HttpRequest) -> User | None:
    return request.user if request.user.is_authenticated else None


def _browser(request: HttpRequest) -> str:
    """Tells one signed-out browser's POSTs from another's. Signing in changes it."""
    secret = request.META.get("CSRF_COOKIE")
    if request.method != "POST" or not secret:
        return ""
    return salted_hmac("join", secret, algorithm="sha256").hexdigest()
