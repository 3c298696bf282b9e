"""Changes to a campaign that are not game actions, and so are never undone."""

from django.db import transaction

from campaigns.core.commit.store import keep_receipt
from campaigns.homebrew.catalogue.services import tick_defaults
from campaigns.models import Campaign, Membership, Ruleset, User


@transaction.atomic
def create_campaign(
    gm: User, name: str, ruleset: Ruleset, dice: str = Campaign.Dice.APP, key: str = ""
) -> Campaign:
    """`key` is that of the form, by which `started_once` finds the campaign again."""
    campaign = Campaign.objects.create(name=name, ruleset=ruleset, dice=dice)
    keep_receipt(campaign, key)
    Membership.objects.create(campaign=campaign, user=gm, role=Membership.Role.GM)
    tick_defaults(campaign, gm)
    return campaign
