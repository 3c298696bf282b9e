from django.core.management.base import CommandError
from django.db.models import Q

from campaigns.models import Campaign


def find_campaign(wanted: str) -> Campaign:
    found = list(Campaign.objects.filter(Q(pk=wanted) | Q(name__iexact=wanted)))
    if not found:
        raise CommandError(f"No campaign has the name or id “{wanted}”.")
    if len(found) > 1:
        ids = ", ".join(campaign.pk for campaign in found)
        raise CommandError(f"Several campaigns are called “{wanted}”. Give an id: {ids}.")
    return found[0]
