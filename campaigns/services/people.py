"""Who is in a campaign. A link hands over a character or a role, and never an account, so a GM
cannot use one to reach what a player has elsewhere."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from campaigns.models import Campaign, Character, Link, Membership, User
from campaigns.services.accounts import create_guest
from campaigns.services.campaigns import assign_player
from campaigns.services.links import DeadLinkError, issue, open_links
from campaigns.services.store import changing
from rules.errors import RuleError

DOUBLE_TAP = timedelta(minutes=1)


def is_gm(user: User | None, campaign: Campaign) -> bool:
    return campaign.memberships.filter(user=user, role=Membership.Role.GM).exists()


@transaction.atomic
def issue_link(gm: User, campaign: Campaign, character: Character | None) -> Link:
    """A link for a character or, given none, for a co-GM. It replaces the one before."""
    revoke_link(campaign, character)
    kind = Link.Kind.PLAYER if character else Link.Kind.CO_GM
    return issue(kind, gm, campaign=campaign, character=character)


@transaction.atomic
def revoke_link(campaign: Campaign, character: Character | None) -> None:
    Campaign.objects.select_for_update().get(pk=campaign.pk)
    campaign.links.filter(character=character).delete()


def join(link: Link, campaign: Campaign, visitor: User | None, name: str, browser: str) -> User:
    """Spend a link on the visitor's account, or on a new one if they have none."""
    with changing(campaign.pk):
        if not open_links().filter(pk=link.pk).exists():
            raise DeadLinkError
        user = visitor or create_guest(name)
        link.account, link.used, link.browser = user, timezone.now(), "" if visitor else browser
        link.save()
        if link.character:
            _hand_over(campaign, link.character.pk, user)
        else:
            campaign.memberships.update_or_create(user=user, defaults={"role": Membership.Role.GM})
    return user


def already_joined(token: str, visitor: User | None, browser: str) -> User | None:
    """Whoever used a link, if this is them again. The second tap of a double tap carries no
    session yet, and its answer is the one that the browser keeps."""
    links = Link.objects.filter(token=token, used__isnull=False, account__is_active=True)
    if visitor:
        link = links.filter(account=visitor).first()
    else:
        recent = links.filter(used__gt=timezone.now() - DOUBLE_TAP).exclude(browser="")
        link = recent.filter(browser=browser).first()
    return link.account if link else None


def remove_member(membership: Membership) -> None:
    with changing(membership.campaign_id) as scene:
        campaign, user = scene.campaign, membership.user
        held = Character.objects.filter(campaign=campaign, player=user)
        if is_gm(user, campaign):
            _check_another_gm(campaign, user)
            # A GM has seen every open link, and could come back by any of them.
            campaign.links.filter(used=None).delete()
        campaign.links.filter(character__in=held).delete()
        campaign.links.filter(account=user).delete()
        held.update(player=None)
        campaign.memberships.filter(user=user).delete()


def _check_another_gm(campaign: Campaign, user: User) -> None:
    gms = campaign.memberships.filter(role=Membership.Role.GM, user__is_active=True)
    if not gms.exclude(user=user).exists():
        raise RuleError(f"{user.display_name} is the only GM of {campaign}. Add a co-GM first.")


def _hand_over(campaign: Campaign, character_id: str, user: User) -> None:
    former = Character.objects.get(pk=character_id).player
    assign_player(campaign.pk, character_id, user)
    if former and not former.characters.filter(campaign=campaign).exists():
        campaign.memberships.filter(user=former, role=Membership.Role.PLAYER).delete()
