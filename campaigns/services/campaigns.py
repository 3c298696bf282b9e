"""Changes to a campaign that are not game actions, and so are never undone."""

from django.db import transaction

from campaigns.core.commit.store import changing, keep_receipt
from campaigns.homebrew.catalogue.services import tick_defaults
from campaigns.models import Campaign, Character, Membership, Ruleset, User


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


def assign_player(campaign_id: str, character_id: str, player: User | None) -> None:
    """Requests are their player's own, so a new player starts with none."""
    with changing(campaign_id) as scene:
        character = Character.with_undone.filter(pk=character_id, campaign=campaign_id)
        character.exclude(player=player).update(player=player, requests=[])
        if player:
            role = {"role": Membership.Role.PLAYER}
            scene.campaign.memberships.get_or_create(user=player, defaults=role)
