"""Opening a link. A GET only asks, so a chat app's preview changes nothing."""

from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaigns.forms.accounts import CredentialsForm, JoinForm
from campaigns.models import Campaign, Link, User
from campaigns.services import links, people
from campaigns.views.accounts import dead_link, sign_in
from rules.errors import RuleError

opens_link = require_http_methods(["GET", "HEAD", "POST"])


@never_cache
@opens_link
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.filter(token=token).first()
    if not link or not link.campaign or (link.character and not link.character.state):
        return dead_link(request)
    if links.open_links().filter(pk=link.pk).exists():
        with suppress(links.DeadLinkError):
            return _offer(request, link, link.campaign)
    user = people.already_joined(token, _visitor(request), _browser(request))
    return _arrive(request, user, link, link.campaign) if user else dead_link(request)


@never_cache
@opens_link
def invite(request: HttpRequest, token: str) -> HttpResponse:
    link = links.admin_links(Link.Kind.INVITE).filter(token=token).first()
    if not link:
        return dead_link(request)
    visitor = _visitor(request)
    if not visitor:
        return _choose_credentials(request, link, "accounts/invite.html")
    if request.method != "POST" or visitor.runs_games:
        return render(request, "accounts/invite.html")
    try:
        links.accept_invite(link, visitor)
    except links.DeadLinkError:
        return dead_link(request)
    messages.success(request, "You can now start campaigns of your own.")
    return redirect("home" if visitor.has_usable_password() else "account")


@never_cache
@opens_link
def reset(request: HttpRequest, token: str) -> HttpResponse:
    link = links.admin_links(Link.Kind.RESET).filter(token=token).first()
    return _choose_credentials(request, link, "accounts/reset.html") if link else dead_link(request)


def _offer(request: HttpRequest, link: Link, campaign: Campaign) -> HttpResponse:
    visitor = _visitor(request)
    # A GM who tries out a link must not use it up.
    runs_it = people.is_gm(visitor, campaign)
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid() and not runs_it:
        user = people.join(link, campaign, visitor, form.cleaned_data["name"], _browser(request))
        return _arrive(request, user, link, campaign)
    context = {"form": form, "game": campaign, "character": link.character, "runs_it": runs_it}
    return render(request, "accounts/join.html", context)


def _arrive(request: HttpRequest, user: User, link: Link, campaign: Campaign) -> HttpResponse:
    if not request.user.is_authenticated:
        sign_in(request, user)
    return redirect(link.character or campaign)


def _choose_credentials(request: HttpRequest, link: Link, template: str) -> HttpResponse:
    form = CredentialsForm(request.POST or None, instance=link.account)
    if form.is_valid():
        try:
            sign_in(request, links.redeem(link, form))
        except links.DeadLinkError:
            return dead_link(request)
        except RuleError as error:
            form.add_error(None, str(error))
        else:
            return redirect("home")
    return render(request, template, {"form": form})


def _visitor(request: HttpRequest) -> User | None:
    return request.user if request.user.is_authenticated else None


def _browser(request: HttpRequest) -> str:
    """Tells one signed-out browser's POSTs from another's. Signing in changes it."""
    secret = request.META.get("CSRF_COOKIE")
    if request.method != "POST" or not secret:
        return ""
    return salted_hmac("join", secret, algorithm="sha256").hexdigest()
