"""A phone that has the table's code knocks for a character, and waits for a GM's answer."""

import secrets
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from campaigns.accounts.links import SharedLink
from campaigns.accounts.words import WORDS
from campaigns.core.commit.transactions import changing
from campaigns.models import Campaign, Character, Knock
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

TOO_MANY = "Too many phones are waiting. Ask your GM to answer them, then try again."
TOO_OFTEN = (
    "There have been too many knocks. Try again in five minutes, or ask your GM for a new code."
)
REVOKED = "This code no longer works."


def code_of(campaign: Campaign, site: str) -> SharedLink | None:
    token = campaign.code_token
    return SharedLink("code", site + reverse("code", args=[token]), None) if token else None


def player_characters(campaign: Campaign) -> QuerySet[Character]:
    """Finds those whom the code names. A death may be a secret, so it takes nobody off."""
    party = Character.objects.filter(campaign=campaign, foe=False, gms_own=False)
    return party.exclude(presence=Character.Presence.ARCHIVED)


def unanswered(campaign: Campaign) -> QuerySet[Knock]:
    return campaign.knocks.filter(state=Knock.State.WAITING, made__gt=timezone.now() - LIFETIME)


def waiting(campaign: Campaign) -> QuerySet[Knock]:
    """Finds the knocks that a GM can let in, oldest first."""
    knocks = unanswered(campaign).filter(character__in=player_characters(campaign))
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


def _is_repeat(knock: Knock) -> bool:
    own = unanswered(knock.campaign).filter(browser=knock.browser)
    return own.filter(character=knock.character).exists()


def _check_limits(knock: Knock) -> None:
    others = unanswered(knock.campaign).exclude(browser=knock.browser)
    if _is_full(others, knock.address, MOST_WAITING, MOST_WAITING_AT_ONE_ADDRESS):
        raise RuleError(TOO_MANY)
    recent = knock.campaign.knocks.filter(made__gt=timezone.now() - LATELY)
    if _is_full(recent, knock.address, MOST_LATELY, MOST_LATELY_AT_ONE_ADDRESS):
        raise RuleError(TOO_OFTEN)


def _is_full(knocks: QuerySet[Knock], address: str, most: int, most_at_address: int) -> bool:
    addresses = list(knocks.values_list("address", flat=True))
    return len(addresses) >= most or addresses.count(address) >= most_at_address
