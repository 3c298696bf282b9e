"""This creates a campaign, which is not a game action and so is never undone."""

from django.db import transaction

from campaigns.core.commit.store import keep_receipt
from campaigns.homebrew.catalogue.services import tick_defaults
from campaigns.models import Campaign, Membership, Ruleset, User


@transaction.atomic
def create_campaign(
    gm: User, name: str, ruleset: Ruleset, dice: str = Campaign.Dice.APP, key: str = ""
) -> Campaign:
    """Creates it under the form's `key`, by which `started_once` finds it again."""
    campaign = Campaign.objects.create(name=name, ruleset=ruleset, dice=dice)
    keep_receipt(campaign, key)
    Membership.objects.create(campaign=campaign, user=gm, role=Membership.Role.GM)
    tick_defaults(campaign, gm)
    return campaign
