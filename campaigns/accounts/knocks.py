"""A phone that has the table's code knocks for a character, and waits for a GM's answer."""

import secrets
from contextlib import suppress
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from campaigns.accounts.credentials import address_of
from campaigns.accounts.links import SharedLink
from campaigns.accounts.words import WORDS
from campaigns.core.commit.transactions import changing
from campaigns.core.secrets import PlayersScene
from campaigns.models import Campaign, Character, Knock, random_id
from rules.errors import RuleError

LIFETIME = timedelta(minutes=15)
KEPT = timedelta(hours=1)
"""A phone that slept through the answer can still collect it for this long after its knock."""
MOST_WAITING = 20
MOST_WAITING_AT_ONE_ADDRESS = 12
"""A whole table can share an address, and one address must leave room for the others."""
LATELY = timedelta(minutes=5)
MOST_LATELY = 90
MOST_LATELY_AT_ONE_ADDRESS = 30
MOST_LATELY_FROM_ONE_BROWSER = 8
"""One restless phone must not use up the knocks of the table whose address it shares."""

TOO_MANY = "Too many phones are waiting. Ask your GM to answer them, then try again."
TOO_OFTEN = (
    "There have been too many knocks. Try again in five minutes, or ask your GM for a new code."
)
TOO_OFTEN_FROM_HERE = "This phone has knocked too often. Try again in five minutes."
REVOKED = "This code no longer works."


def code_of(campaign: Campaign, site: str) -> SharedLink | None:
    token = campaign.code_token
    return SharedLink("code", site + reverse("code", args=[token]), None) if token else None


def names_at_code(campaign: Campaign) -> dict[str, str]:
    """Returns the player characters' names by id, as players know them. The dead are among them."""
    party = PlayersScene(campaign).world.party
    listed = [one for one in party if one.is_player_character and one.presence != "archived"]
    return {one.id: one.name for one in listed}


def browser_mark(request: HttpRequest, token: str | None) -> str:
    """Marks this browser at this code. Signing in or out changes the mark.

    The CSRF cookie is there before the tap, so a double tap is one knock.
    """
    secret = request.META.get("CSRF_COOKIE") or random_id()
    return _hashed(f"{token} {secret} {request.user.pk}")


def address_mark(request: HttpRequest) -> str:
    return _hashed(address_of(request))


def _hashed(text: str) -> str:
    return salted_hmac("knock", text, algorithm="sha256").hexdigest()


def is_unanswered(knock: Knock) -> bool:
    return knock.state == Knock.State.WAITING and knock.made > timezone.now() - LIFETIME


def unanswered(campaign: Campaign) -> QuerySet[Knock]:
    return campaign.knocks.filter(state=Knock.State.WAITING, made__gt=timezone.now() - LIFETIME)


def waiting(campaign: Campaign) -> QuerySet[Knock]:
    """Finds the knocks that a GM can let in, oldest first."""
    party = Character.objects.filter(campaign=campaign, foe=False, gms_own=False)
    listed = party.exclude(presence=Character.Presence.ARCHIVED)
    knocks = unanswered(campaign).filter(character__in=listed)
    return knocks.filter(Q(account=None) | Q(account__is_active=True)).order_by("made", "pk")


def latest_from(browser: str) -> Knock | None:
    kept = Knock.objects.filter(browser=browser, made__gt=timezone.now() - KEPT)
    return kept.exclude(state=Knock.State.WITHDRAWN).order_by("made").last()


def send(knock: Knock) -> None:
    """Stores a new knock in place of its browser's last. A repeat changes nothing."""
    token = knock.campaign.code_token
    # A knock that is refused should not keep the GM's taps waiting for the lock.
    if _is_repeat(knock):
        return
    _check_limits(knock)
    with changing(knock.campaign_id) as scene:
        campaign = scene.campaign
        if campaign.code_token != token:
            raise RuleError(REVOKED)
        if _is_repeat(knock):
            return
        _check_limits(knock)
        campaign.knocks.filter(made__lte=timezone.now() - KEPT).delete()
        taken = unanswered(campaign).values_list("word", flat=True)
        knock.word = secrets.choice(sorted(WORDS.difference(taken)))
        campaign.knocks.filter(browser=knock.browser).update(state=Knock.State.WITHDRAWN)
        knock.save()
        campaign.last_knock = timezone.now()


def withdraw(campaign: Campaign, browser: str) -> None:
    own = unanswered(campaign).filter(browser=browser)
    if own.exists():
        with changing(campaign.pk):
            own.update(state=Knock.State.WITHDRAWN)


def withdraw_everywhere(request: HttpRequest) -> None:
    """Withdraws the knocks of a browser that is about to sign in. It will have another mark, so
    a seat that one of them won would go to nobody."""
    for campaign in Campaign.objects.filter(last_knock__gt=timezone.now() - LIFETIME):
        # The campaign may have just been deleted.
        with suppress(RuleError):
            withdraw(campaign, browser_mark(request, campaign.code_token))


def _is_repeat(knock: Knock) -> bool:
    own = unanswered(knock.campaign).filter(browser=knock.browser)
    return own.filter(character=knock.character_id).exists()


def _check_limits(knock: Knock) -> None:
    others = unanswered(knock.campaign).exclude(browser=knock.browser)
    if _is_full(others, knock.address, MOST_WAITING, MOST_WAITING_AT_ONE_ADDRESS):
        raise RuleError(TOO_MANY)
    recent = knock.campaign.knocks.filter(made__gt=timezone.now() - LATELY)
    if recent.filter(browser=knock.browser).count() >= MOST_LATELY_FROM_ONE_BROWSER:
        raise RuleError(TOO_OFTEN_FROM_HERE)
    if _is_full(recent, knock.address, MOST_LATELY, MOST_LATELY_AT_ONE_ADDRESS):
        raise RuleError(TOO_OFTEN)


def _is_full(knocks: QuerySet[Knock], address: str, most: int, most_at_address: int) -> bool:
    addresses = list(knocks.values_list("address", flat=True))
    return len(addresses) >= most or addresses.count(address) >= most_at_address
