"""These are the pages of a phone that has scanned the table's code. They name the player
characters, and tell nothing else about the campaign."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRedirect

from campaigns.accounts import knocks, seats
from campaigns.accounts.link_views import opens_link, visitor_of
from campaigns.accounts.views import sign_in
from campaigns.core.commit.transactions import snapshot
from campaigns.core.polling import NothingNew, access_watches, campaign_watch
from campaigns.core.views import REFUSED
from campaigns.models import Campaign, Knock
from rules.errors import RuleError

NOT_LISTED = "That character is no longer on the list."


class Visit:
    """A visit is what one browser finds at a code, all read at one instant."""

    def __init__(self, request: HttpRequest, token: str) -> None:
        self.request = request
        self.token = token
        self.browser = knocks.browser_mark(request, token)
        with snapshot():
            self.campaign = Campaign.objects.filter(code_token=token).first()
            self.names = knocks.names_at_code(self.campaign) if self.campaign else {}
            self.knock = knocks.latest_from(self.browser)
            self.is_seated = self._is_seated()

    @property
    def waiting(self) -> Knock | None:
        knock = self.knock
        is_waiting = knock and knocks.is_unanswered(knock) and knock.character_id in self.names
        return knock if is_waiting else None

    @property
    def news(self) -> str:
        """Says why its knock is over, if that did not end in a seat."""
        if not self.knock:
            return ""
        if self.knock.state == Knock.State.TURNED_AWAY:
            return "The GM did not let this phone in. If you tapped the wrong name, choose again."
        if self.knock.state == Knock.State.LET_IN:
            return "You were let in, but this phone has since lost the seat."
        if self.knock.character_id not in self.names:
            return NOT_LISTED
        return "The GM did not answer in time. Tap your character to knock again."

    def _is_seated(self) -> bool:
        """Says whether it was let in, to an account that is still in the campaign."""
        knock = self.knock
        if not knock or knock.state != Knock.State.LET_IN or not knock.account:
            return False
        account = knock.account
        if account.has_usable_password() and account != self.request.user:
            return False
        return account.is_active and account.memberships.filter(campaign=knock.campaign_id).exists()


@never_cache
@opens_link
def names(request: HttpRequest, token: str) -> HttpResponse:
    """Lists the characters, and takes a tap on one as a knock."""
    visit = Visit(request, token)
    # Scanning again must not lose a seat that this phone has yet to collect.
    if visit.is_seated and not request.user.is_authenticated:
        return redirect("code-wait", token)
    campaign = visit.campaign
    if campaign and request.method == "POST" and not seats.is_gm(visitor_of(request), campaign):
        return _knock(visit, campaign)
    return redirect("code-wait", token) if visit.waiting else _list(visit)


@never_cache
@opens_link
def wait(request: HttpRequest, token: str) -> HttpResponse:
    """Shows what has come of this browser's knock. A POST withdraws it."""
    visit = Visit(request, token)
    if visit.campaign and request.method == "POST":
        knocks.withdraw(visit.campaign, visit.browser)
        return redirect("code", token)
    if knock := visit.waiting:
        context = {"knock": knock, "name": visit.names[knock.character_id], "token": token}
        return render(request, "accounts/code_wait.html", context)
    if not visit.knock:
        # Another tab may have collected the seat.
        visitor = visitor_of(request)
        held = visitor.characters.filter(pk__in=visit.names).first() if visitor else None
        return redirect(held) if held else redirect("code", token)
    if not visit.is_seated:
        return _list(visit, news=visit.news)
    # A signed-in browser has another mark, so this is the guest that its own knock made.
    if visit.knock.account and not request.user.is_authenticated:
        sign_in(request, visit.knock.account)
    return redirect("sheet", visit.knock.character_id)


@never_cache
@require_safe
def poll(request: HttpRequest, token: str) -> HttpResponse:
    """Has the page loaded again once its knock is over, since a held answer cannot sign in."""
    visit = Visit(request, token)
    campaign = visit.campaign
    if campaign and visit.waiting and visit.waiting.pk == request.GET.get("seen"):
        return NothingNew(campaign_watch(campaign.pk, campaign.revision), *access_watches(request))
    return HttpResponseClientRedirect(reverse("code-wait", args=[token]))


def _knock(visit: Visit, campaign: Campaign) -> HttpResponse:
    visitor = visitor_of(visit.request)
    chosen = visit.request.POST.get("character", "")
    if chosen not in visit.names:
        return _list(visit, refusal=NOT_LISTED)
    if visitor and visitor.characters.filter(pk=chosen).exists():
        knocks.withdraw(campaign, visit.browser)
        return redirect("sheet", chosen)
    knock = Knock(campaign=campaign, character_id=chosen, account=visitor, browser=visit.browser)
    knock.address = knocks.address_mark(visit.request)
    try:
        knocks.send(knock)
    except RuleError as error:
        return _list(visit, refusal=str(error))
    return redirect("code-wait", visit.token)


def _list(visit: Visit, news: str = "", refusal: str = "") -> HttpResponse:
    request = visit.request
    campaign = visit.campaign
    if not campaign:
        return render(request, "accounts/dead_code.html", status=HTTPStatus.NOT_FOUND)
    context = {
        "token": visit.token,
        "names": sorted(visit.names.items(), key=lambda one: one[1].casefold()),
        "runs": campaign.pk if seats.is_gm(visitor_of(request), campaign) else "",
        "news": news,
        "refusal": refusal,
    }
    status = REFUSED if refusal else HTTPStatus.OK
    return render(request, "accounts/code.html", context, status=status)
