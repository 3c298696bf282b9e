"""Changes to a campaign that are not game actions, and so are never undone."""

import msgspec
from django.db import transaction

from campaigns.models import Campaign, Character, Membership, Ruleset, User
from campaigns.services import play
from campaigns.services.catalogue import tick_defaults
from campaigns.services.store import Submission, attempted, changing, changing_once, keep_receipt
from rules.actions.roster import SetOptions
from rules.engine.state import Options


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


@attempted
def configure(
    submission: Submission, settings: dict[str, object], options: dict[str, object]
) -> None:
    submission.lock()
    with changing(submission.campaign_id) as scene:
        for name, value in settings.items():
            setattr(scene.campaign, name, value)
        old = scene.world.campaign.options
    new = msgspec.convert(msgspec.structs.asdict(old) | options, Options)
    if new != old:
        play.perform(submission, SetOptions(new))


def assign_player(campaign_id: str, character_id: str, player: User | None) -> None:
    """Requests are their player's own, so a new player starts with none."""
    with changing(campaign_id) as scene:
        character = Character.with_undone.filter(pk=character_id, campaign=campaign_id)
        character.exclude(player=player).update(player=player, requests=[])
        if player:
            role = {"role": Membership.Role.PLAYER}
            scene.campaign.memberships.get_or_create(user=player, defaults=role)


@attempted
def annotate(submission: Submission, /, character_id: str, **columns: object) -> None:
    """Set a character's notes or diagnosis, or how far their film badge is developed."""
    with changing_once(submission) as scene:
        scene.campaign.character_set.filter(pk=character_id).update(**columns)
