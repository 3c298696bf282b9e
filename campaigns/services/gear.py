"""Passing an edit in the catalogue on to the gear that characters already have."""

from django.db.models import QuerySet
from msgspec import structs

from campaigns import models
from campaigns.queries import Scene
from campaigns.services import play
from campaigns.services.store import Submission
from rules.actions.gear import RefitGear
from rules.errors import RuleError
from rules.gear import Gear, Item
from rules.space.places import Artifact


def refit(row: models.Gear, author: models.User | None) -> list[str]:
    """Returns the campaigns that could not take the edit: dice are owed, or it would end a redo."""
    waiting = []
    for campaign in campaigns_holding(row).order_by("pk"):
        scene = Scene(campaign)
        lying = [zone.artifact for zone in scene.world.zones.values() if zone.artifact]
        items: list[Item | Artifact] = [*lying, *(i for c in scene.world.everyone for i in c.gear)]
        if not any(item.key == row.pk and item.gear != carried(row) for item in items):
            continue
        try:
            if scene.undone_entry:
                raise RuleError("An action can still be redone.")
            play.perform(Submission(campaign.pk, author), RefitGear(row.pk, carried(row)))
        except RuleError:
            waiting.append(campaign.name)
    return waiting


def campaigns_holding(row: models.Gear) -> QuerySet[models.Campaign]:
    # SQLite cannot look inside a JSON list. The text search only spares us reading everyone.
    likely = models.Character.objects.filter(state__icontains=row.pk)
    holders = {
        campaign_id
        for campaign_id, items in likely.values_list("campaign", "state__gear")
        if any(item["key"] == row.pk for item in items or ())
    }
    holders.update(
        models.Zone.objects.filter(artifact__key=row.pk).values_list("campaign", flat=True)
    )
    return models.Campaign.objects.filter(pk__in=holders)


def carried(row: models.Gear) -> Gear:
    """As a character holds it. Its prose stays in the catalogue."""
    return structs.replace(row.rules, description="", source="")
