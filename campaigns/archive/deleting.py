"""Deletes a campaign for good."""

from django.db import transaction

from campaigns import models
from campaigns.maps import swaps

ENTRIES_AT_ONCE = 500


@transaction.atomic
def delete_campaign(campaign_id: str) -> None:
    """Deletes it and its pictures. Its ruleset, spells and gear stay with their owners."""
    campaign = models.Campaign.objects.select_for_update().filter(pk=campaign_id).first()
    if not campaign:
        return
    maps = models.Map.with_undone.filter(campaign=campaign)
    swaps.discard_on_commit(maps.values_list("picture", flat=True))
    swaps.discard_pictures_of(campaign.entries.all())
    # Left to itself, the ORM would load the whole journal at once to look for its events.
    while batch := list(campaign.entries.values_list("pk", flat=True)[:ENTRIES_AT_ONCE]):
        models.Entry.objects.filter(pk__in=batch).only("pk").delete()
    campaign.delete()
