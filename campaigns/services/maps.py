"""Maps and zones, together with what is kept about them outside the game."""

from django.db import transaction
from msgspec import structs

from campaigns import models, pictures
from campaigns.services import play
from campaigns.services.store import Submission, attempted, changing, changing_once
from rules.actions import Action
from rules.actions.places import SaveMap
from rules.space.places import Map, Zone


@transaction.atomic
def save_map(submission: Submission, game_map: Map, **picture: object) -> None:
    with changing(submission.campaign_id) as scene:
        changed = scene.world.maps.get(game_map.id) != game_map
    if changed:
        play.perform(submission, SaveMap(game_map))
    models.Map.with_undone.filter(pk=game_map.id, campaign=submission.campaign_id).update(**picture)


def set_picture(submission: Submission, game_map: Map, picture: pictures.Picture) -> None:
    """Fit a prepared picture to the map's width. It is discarded if that fails."""
    old = models.Map.with_undone.filter(pk=game_map.id).values_list("picture", flat=True).first()
    aspect = picture.height / picture.width
    try:
        fitted = structs.replace(game_map, height=game_map.width * aspect)
        save_map(submission, fitted, picture=picture.name, aspect=aspect)
    except Exception:
        pictures.discard(picture.name)
        raise
    if old:
        pictures.discard(old)


@attempted
def save_zone(submission: Submission, action: Action | None, zone: Zone, notes: str) -> None:
    """With no action, only the notes change."""
    rows = models.Zone.objects.filter(campaign=submission.campaign_id, pk=zone.id)
    if action:
        play.perform(submission, action)
        rows.update(notes=notes)
    else:
        with changing_once(submission):
            rows.update(notes=notes)
