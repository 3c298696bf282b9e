"""Deleting a campaign for good."""

from functools import partial

from django.db import connection, transaction

from campaigns import models, pictures


@transaction.atomic
def delete_campaign(campaign_id: str) -> None:
    """Its ruleset, spells and gear stay with their owners."""
    campaign = models.Campaign.objects.select_for_update().filter(pk=campaign_id).first()
    if not campaign:
        return
    for name in campaign.map_set.values_list("picture", flat=True):
        transaction.on_commit(partial(pictures.discard, name), robust=True)
    models.Event.objects.filter(entry__in=campaign.entries.values("pk")).delete()
    # The ORM would first load every entry, to look for its events.
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM campaigns_entry WHERE campaign_id = %s", [campaign_id])
    campaign.delete()
