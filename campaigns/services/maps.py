"""Maps and zones, together with what is kept about them outside the game."""

from collections.abc import Iterable

from django.db import transaction
from msgspec import structs

from campaigns import models, pictures
from campaigns.services import play
from campaigns.services.store import Submission, changing
from rules.actions.places import SaveMap, SaveZones
from rules.places import Map, Zone


@transaction.atomic
def save_map(submission: Submission, sheet: Map, stretch: float = 1, **columns: object) -> None:
    with changing(submission.campaign_id) as scene:
        changed = scene.world.maps.get(sheet.id) != sheet
    if changed:
        play.perform(submission, SaveMap(sheet, stretch))
    models.Map.objects.filter(pk=sheet.id, campaign=submission.campaign_id).update(**columns)


def set_picture(submission: Submission, sheet: Map, picture: pictures.Picture) -> None:
    """Fit a prepared picture to the map's width. It is discarded if that fails."""
    old = models.Map.objects.filter(pk=sheet.id).values_list("picture", flat=True).first()
    aspect = picture.height / picture.width
    try:
        fitted = structs.replace(sheet, height=sheet.width * aspect)
        save_map(submission, fitted, picture=picture.name, aspect=aspect)
    except Exception:
        pictures.discard(picture.name)
        raise
    if old:
        pictures.discard(old)


@transaction.atomic
def save_zones(submission: Submission, zones: Iterable[Zone], **columns: object) -> None:
    zones = tuple(zones)
    with changing(submission.campaign_id) as scene:
        changed = any(scene.world.zones.get(zone.id) != zone for zone in zones)
    if changed:
        play.perform(submission, SaveZones(zones))
    rows = models.Zone.objects.filter(campaign=submission.campaign_id)
    rows.filter(pk__in=[zone.id for zone in zones]).update(**columns)
