"""Passes an edit in the catalogue on to the gear that characters already have."""

from typing import NamedTuple

from django.db.models import QuerySet

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried, is_outdated
from campaigns.core.commit.transactions import Submission, changing
from rules.actions.gear import RefitGear
from rules.errors import RuleError


class Delay(NamedTuple):
    campaign: str
    cause: str
    """This is what the campaign has, such as “dice owed”."""


def refit(row: models.Gear, author: models.User | None) -> list[Delay]:
    """Returns the campaigns that have to wait for it, which `held_gear` sees to."""
    delays = []
    for campaign in campaigns_holding(row).order_by("pk"):
        # The revision rises, so an answer or a redo that is under way starts again and sees it.
        with changing(campaign.pk) as scene:
            if not is_outdated(scene.world, row):
                continue
            can_be_redone = bool(scene.undone_entry)
        if scene.owed or can_be_redone:
            delays.append(Delay(campaign.name, "dice owed" if scene.owed else "an action to redo"))
            continue
        try:
            play.perform(Submission(campaign.pk, author), RefitGear(row.pk, carried(row)))
        except RuleError:
            delays.append(Delay(campaign.name, "too many zones to add the item’s sources"))
    return delays


def campaigns_holding(row: models.Gear) -> QuerySet[models.Campaign]:
    # SQLite cannot look inside a JSON list. The text search only spares us reading everyone.
    likely = models.Character.with_offstage.filter(state__icontains=row.pk)
    holders = {
        campaign_id
        for campaign_id, items in likely.values_list("campaign", "state__gear")
        if any(item["key"] == row.pk for item in items or ())
    }
    holders.update(
        models.Zone.objects.filter(artifact__key=row.pk).values_list("campaign", flat=True)
    )
    return models.Campaign.objects.filter(pk__in=holders)
