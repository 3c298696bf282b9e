"""Maps and zones, together with what is kept about them outside the game."""

from msgspec import structs

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.store import Submission, attempted, changing_once
from campaigns.maps import pictures, swaps
from campaigns.maps.walls import vtt
from rules.actions import Action
from rules.actions.places import SetPicture
from rules.errors import RuleError
from rules.space.places import Map, Zone


def set_picture(
    submission: Submission, picture: pictures.Picture, new_map: Map | None = None
) -> str:
    """Gives a prepared picture to a new map, or else to the submission's. It is discarded if that
    fails. Returns what to tell the GM of its walls, if anything."""
    try:
        return _set_picture(submission, picture, new_map)
    except Exception:
        pictures.discard(picture.name)
        raise


@attempted
def _set_picture(submission: Submission, picture: pictures.Picture, new_map: Map | None) -> str:
    world = submission.scene.world
    game_map = new_map or world.maps.get(submission.map_id)
    if not game_map:
        raise RuleError("That map has been deleted.")
    aspect = picture.height / picture.width
    fitted = structs.replace(game_map, height=game_map.width * aspect)
    brought = vtt.brought_by(picture.layout or pictures.Layout(), fitted, world)
    entry = play.perform(submission, SetPicture(fitted, new_map is not None, brought.drawn))
    swap = models.Swap(entry=entry, map_id=fitted.id, picture=picture.name, aspect=aspect)
    swap.spare_walls = brought.spare
    swaps.trade(swap)
    return brought.report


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
