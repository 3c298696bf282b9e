"""Passing an edit in the catalogue on to the gear that characters already have."""

from msgspec import structs

from campaigns import models
from campaigns.queries import Scene
from campaigns.services import play
from campaigns.services.store import Submission
from rules.actions.gear import RefitGear
from rules.errors import RuleError
from rules.gear import Gear


def refit(row: models.Gear, author: models.User | None) -> list[str]:
    """Returns the campaigns that could not take the edit, because they are waiting on dice."""
    waiting = []
    for campaign in row.campaigns.order_by("pk"):
        items = (item for c in Scene(campaign).world.everyone for item in c.gear)
        if any(item.key == row.pk and item.gear != carried(row) for item in items):
            try:
                play.perform(Submission(campaign.pk, author), RefitGear(row.pk, carried(row)))
            except RuleError:
                waiting.append(campaign.name)
    return waiting


def carried(row: models.Gear) -> Gear:
    """As a character holds it. Its prose stays in the catalogue."""
    return structs.replace(row.rules, description="", source="")
