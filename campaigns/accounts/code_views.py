"""These are the pages of a phone that has scanned the table's code. They name the player
characters, and tell nothing else about the campaign."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.accounts import knocks, seats
from campaigns.accounts.credentials import address_of
from campaigns.accounts.link_views import opens_link, visitor_of
from campaigns.accounts.views import sign_in
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import NothingNew, access_watches, campaign_watch
from campaigns.core.views import REFUSED
from campaigns.models import Campaign, Knock, random_id
from rules.errors import RuleError

NOT_LISTED = "That character is no longer on the list."


@never_cache
@opens_link
def names(request: HttpRequest, token: str) -> HttpResponse:
    """Lists the characters, and takes a tap on one as a knock."""
    own = knocks.latest_from(_browser(request, token))
    # Scanning again must not lose a seat that this phone has yet to collect.
    if own and not request.user.is_authenticated and _is_seated(request, own):
        return redirect("code-wait", token)
    campaign = Campaign.objects.filter(code_token=token).first()
    if not campaign:
        return _dead_code(request)
    if request.method == "POST" and not seats.is_gm(visitor_of(request), campaign):
        return _knock(request, campaign, token)
    if own and _is_waiting(own, campaign):
        return redirect("code-wait", token)
    return _list(request, campaign)


@never_cache
@opens_link
def wait(request: HttpRequest, token: str) -> HttpResponse:
    """Shows what has come of this browser's knock. A POST withdraws it."""
    campaign = Campaign.objects.filter(code_token=token).first()
    if campaign and request.method == "POST":
        knocks.withdraw(campaign, _browser(request, token))
    own = knocks.latest_from(_browser(request, token))
    if own and campaign and _is_waiting(own, campaign):
        return render(request, "accounts/code_wait.html", {"knock": own, "token": token})
    # The answer may have come since it was read.
    own = knocks.latest_from(_browser(request, token))
    if own and own.account and _is_seated(request, own):
        # A signed-in browser has another mark, so this is the guest that its own knock made.
        if not request.user.is_authenticated:
            sign_in(request, own.account)
        return redirect(own.character)
    if not campaign:
        return _dead_code(request)
    if not own:
        return redirect("code", token)
    return _list(request, campaign, news=_why_over(own, campaign))


@never_cache
@require_safe
@snapshot()
def poll(request: HttpRequest, token: str) -> HttpResponse:
    """Has the page loaded again once its knock is over, since a held answer cannot sign in."""
    campaign = Campaign.objects.filter(code_token=token).first()
    own = knocks.latest_from(_browser(request, token))
    if campaign and own and own.pk == request.GET.get("seen") and _is_waiting(own, campaign):
        return NothingNew(campaign_watch(campaign.pk, campaign.revision), *access_watches(request))
    return HttpResponseClientRedirect(reverse("code-wait", args=[token]))


def _knock(request: HttpRequest, campaign: Campaign, token: str) -> HttpResponse:
    visitor = visitor_of(request)
    browser = _browser(request, token)
    chosen = request.POST.get("character", "")
    character = knocks.player_characters(campaign).filter(pk=chosen).first()
    if not character:
        return _list(request, campaign, refusal=NOT_LISTED)
    if visitor and character.player_id == visitor.pk:
        knocks.withdraw(campaign, browser)
        return redirect(character)
    knock = Knock(campaign=campaign, character=character, account=visitor, browser=browser)
    knock.address = _hashed(address_of(request))
    try:
        knocks.send(knock)
    except RuleError as error:
        return _list(request, campaign, refusal=str(error))
    return redirect("code-wait", token)


def _list(
    request: HttpRequest, campaign: Campaign, news: str = "", refusal: str = ""
) -> HttpResponse:
    listed = knocks.player_characters(campaign).values_list("pk", "name")
    context = {
        "token": campaign.code_token,
        "names": sorted(listed, key=lambda one: one[1].casefold()),
        "runs": campaign.pk if seats.is_gm(visitor_of(request), campaign) else "",
        "news": news,
        "refusal": refusal,
    }
    status = REFUSED if refusal else HTTPStatus.OK
    return render(request, "accounts/code.html", context, status=status)


def _dead_code(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/dead_code.html", status=HTTPStatus.NOT_FOUND)


def _is_waiting(knock: Knock, campaign: Campaign) -> bool:
    return knocks.waiting(campaign).filter(pk=knock.pk).exists()


def _is_seated(request: HttpRequest, knock: Knock) -> bool:
    """Says whether it was let in, to an account that is still in the campaign."""
    account = knock.account
    if knock.state != Knock.State.LET_IN or not account or not account.is_active:
        return False
    if account.has_usable_password() and account != request.user:
        return False
    return account.memberships.filter(campaign=knock.campaign_id).exists()


def _why_over(knock: Knock, campaign: Campaign) -> str:
    if knock.state == Knock.State.TURNED_AWAY:
        return "The GM did not let this phone in. If you tapped the wrong name, choose again."
    if knock.state == Knock.State.LET_IN:
        return "You were let in, but this phone has since lost the seat."
    if not knocks.player_characters(campaign).filter(pk=knock.character_id).exists():
        return NOT_LISTED
    return "The GM did not answer in time. Tap your character to knock again."


def _browser(request: HttpRequest, token: str) -> str:
    """Marks this browser at this code. Signing in or out changes the mark."""
    secret = request.META.get("CSRF_COOKIE") or random_id()
    return _hashed(f"{token} {secret} {request.user.pk}")


def _hashed(text: str) -> str:
    return salted_hmac("knock", text, algorithm="sha256").hexdigest()
