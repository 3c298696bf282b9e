"""Deleting a campaign for good."""

from functools import partial

from django.db import transaction

from campaigns import models, pictures

ENTRIES_AT_ONCE = 500


@transaction.atomic
def delete_campaign(campaign_id: str) -> None:
    """Its ruleset, spells and gear stay with their owners."""
    campaign = models.Campaign.objects.select_for_update().filter(pk=campaign_id).first()
    if not campaign:
        return
    for name in models.Map.with_undone.filter(campaign=campaign).values_list("picture", flat=True):
        transaction.on_commit(partial(pictures.discard, name), robust=True)
    # Left to itself, the ORM would load the whole journal at once to look for its events.
    while batch := list(campaign.entries.values_list("pk", flat=True)[:ENTRIES_AT_ONCE]):
        models.Entry.objects.filter(pk__in=batch).only("pk").delete()
    campaign.delete()
