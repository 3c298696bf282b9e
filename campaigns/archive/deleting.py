"""Deletes a campaign. It vanishes in one short transaction, and is cleared away in many more."""

import hashlib
import logging
import secrets
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import Any

from django.conf import settings
from django.db import DatabaseError, connection, transaction
from django.db.models import F, QuerySet

from campaigns import models
from campaigns.core.commit import batches
from campaigns.maps import pictures
from campaigns.models import Campaign
from campaigns.models.campaigns import Draft

ENTRIES = 200
"""A batch deletes at most this many entries, once their events are gone."""
BATCHES_WAITED_FOR = 20
"""These are enough for a short campaign. The rest of a longer one goes after the answer."""
_DELETED = Campaign.with_unseen.filter(stage=Campaign.Stage.DELETED)


def delete_campaign(campaign_id: str) -> None:
    """Deletes it and its pictures. Its ruleset, spells and gear stay with their owners."""
    with transaction.atomic():
        campaign = Campaign.objects.select_for_update().filter(pk=campaign_id).first()
        if not campaign:
            return
        campaign.memberships.all().delete()
        campaign.links.all().delete()
        models.Webhook.objects.filter(campaign=campaign).delete()
        models.Character.with_undone.filter(campaign=campaign).exclude(player=None).update(
            player=None
        )
        # The form that started it is among the oldest, and may now start another.
        oldest = campaign.receipt_set.order_by("made")[: batches.ROWS]
        models.Receipt.objects.filter(pk__in=oldest).delete()
        Campaign.objects.filter(pk=campaign_id).update(
            stage=Campaign.Stage.DELETED,
            ruleset=stand_in_ruleset(),
            screen_token=None,
            revision=F("revision") + 1,
        )
    clear_soon(campaign_id)


def stand_in_ruleset() -> models.Ruleset:
    """Returns a ruleset for an unseen campaign, which must keep no homebrew from being deleted."""
    return models.Ruleset.objects.filter(built_in__isnull=False).earliest("built_in")


def picture_prefix(campaign_id: str) -> str:
    """Returns how the names of imported pictures start, so that they are found without a row."""
    return hashlib.blake2b(campaign_id.encode(), digest_size=8).hexdigest()


def picture_name(campaign_id: str) -> str:
    """Names a new picture so that it goes with its campaign, even if a kill leaves it no row."""
    return f"{picture_prefix(campaign_id)}{secrets.token_hex(8)}.webp"


def clear(campaign_id: str) -> None:
    """Removes what is left of a deleted campaign. It can be cut short and run again."""
    for _ in _clearing(campaign_id):
        pass


def clear_soon(campaign_id: str) -> None:
    try:
        done = len(list(islice(_clearing(campaign_id), BATCHES_WAITED_FOR)))
    except (OSError, DatabaseError) as error:
        _report(error)
        return
    if done == BATCHES_WAITED_FOR:
        transaction.on_commit(Thread(target=partial(_clear_alone, campaign_id), daemon=True).start)


def clear_all() -> None:
    for key in list(_DELETED.values_list("pk", flat=True)):
        clear(key)


def _clear_alone(campaign_id: str) -> None:
    try:
        clear(campaign_id)
    except (OSError, DatabaseError) as error:
        _report(error)
    finally:
        connection.close()


def _report(error: Exception) -> None:
    logging.getLogger("campaigns").error("Could not yet clear a deleted campaign: %s", error)


def _clearing(campaign_id: str) -> Iterator[None]:
    """Yields after each batch."""
    campaign = _DELETED.filter(pk=campaign_id)
    if not campaign.exists():
        return
    # Before the rows, which are all that could find them again.
    for name in _pictures_of(campaign_id):
        pictures.discard(name)
    job = batches.Batches()
    for rows in _rows_of(campaign_id):
        with job.next():
            # The lock makes two workers that clear one campaign take turns.
            if not campaign.select_for_update().exists():
                return
            rows.delete()
        yield


def _pictures_of(campaign_id: str) -> set[str]:
    maps = models.Map.with_undone.filter(campaign=campaign_id)
    swaps = models.Swap.objects.filter(map__campaign=campaign_id)
    named = [*maps.values_list("picture", flat=True), *swaps.values_list("picture", flat=True)]
    files = Path(settings.MEDIA_ROOT).glob(f"{picture_prefix(campaign_id)}*")
    return {*filter(None, named), *(path.name for path in files)}


def _rows_of(key: str) -> Iterator[QuerySet[Any]]:
    """Yields a batch at a time, in an order that leaves little for any of them to cascade to."""
    for entries in batches.remaining(models.Entry.objects.filter(campaign=key), ENTRIES):
        events = models.Event.objects.filter(entry__in=entries)
        yield from batches.remaining(events, batches.ROWS)
        yield entries
    for rows, most in (
        (models.Receipt.objects, batches.ROWS),
        (models.Passage.objects, batches.ROWS),
        (Campaign.spells.through.objects, batches.ROWS),
        (models.Track.objects, batches.LARGE_ROWS),
        (models.Zone.with_undone, batches.LARGE_ROWS),
        (models.Map.with_undone, 1),
        (models.Character.with_undone, batches.LARGE_ROWS),
    ):
        yield from batches.remaining(rows.filter(campaign=key), most)
    for made in list(Draft.objects.filter(campaign=key).values_list("versions", flat=True)):
        versions = models.RulesetVersion.objects.filter(pk__in=made)
        yield from batches.remaining(versions, batches.LARGE_ROWS)
    yield _DELETED.filter(pk=key)
