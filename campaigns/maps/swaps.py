"""Changes a map's picture and spare walls, which no patch holds, so that undo still works.

An entry that changes them has a swap. While the entry is in force the swap holds what the map had
before, and while it is undone, what the map had after. So undo and redo are the same trade, and
each picture's file is named by exactly one map or swap.
"""

from collections.abc import Iterable
from functools import partial

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from msgspec import structs

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission, attempted
from campaigns.maps import pictures
from campaigns.maps.walls.vtt import FloorPlan, import_walls
from rules.actions.maps import SetPicture
from rules.actions.walls import AnswerSpareWalls
from rules.errors import RuleError
from rules.space.maps import Map


@attempted
def set_picture(submission: Submission, picture: pictures.Picture, new_map: Map | None) -> str:
    """Gives it to a new map, or else to the submission's, and returns any news of its walls."""
    world = submission.scene.world
    game_map = new_map or world.maps.get(submission.map_id)
    if not game_map:
        raise RuleError("That map has been deleted.")
    aspect = picture.height / picture.width
    fitted = structs.replace(game_map, height=game_map.width * aspect)
    imported = import_walls(picture.layout or pictures.Layout(), fitted, world)
    entry = play.perform(submission, SetPicture(fitted, new_map is not None, imported.drawn))
    swap = models.Swap(entry=entry, map_id=fitted.id, picture=picture.name, aspect=aspect)
    swap.spare_walls = imported.spare
    trade(swap)
    return imported.report


@attempted
def answer_spare_walls(submission: Submission, action: AnswerSpareWalls) -> None:
    entry = play.perform(submission, action)
    unanswered = spare_of(action.map)
    unanswered.pop(action.kind, None)
    trade(models.Swap(entry=entry, map_id=action.map, spare_walls=unanswered))


def trade(swap: models.Swap) -> None:
    """Gives the map what the swap holds, and the swap what the map had."""
    if swap.picture is not None:
        maps = models.Map.with_undone.filter(pk=swap.map_id)
        had = maps.values_list("picture", "aspect").get()
        maps.update(picture=swap.picture, aspect=swap.aspect)
        swap.picture, swap.aspect = had
    if swap.spare_walls is not None:
        spare = spare_of(swap.map_id)
        put_spare(swap.map_id, swap.spare_walls)
        swap.spare_walls = spare
    swap.save()


def spare_walls(map_id: str) -> dict[str, FloorPlan]:
    return msgspec.convert(spare_of(map_id), dict[str, FloorPlan])


def spare_of(map_id: str) -> dict[str, object]:
    """Returns a map's spare walls by kind, as they are stored."""
    rows = models.SpareWalls.objects.filter(map=map_id).order_by("kind")
    return dict(rows.values_list("kind", "plan"))


def put_spare(map_id: str, plans: dict[str, object]) -> None:
    models.SpareWalls.objects.filter(map=map_id).delete()
    models.SpareWalls.objects.bulk_create(
        models.SpareWalls(map_id=map_id, kind=kind, plan=plan) for kind, plan in plans.items()
    )


def discard_pictures_of(entries: QuerySet[models.Entry]) -> None:
    """Discards the pictures of entries that are about to be deleted, once that is committed."""
    held = models.Swap.objects.filter(entry__in=entries)
    discard_on_commit(held.values_list("picture", flat=True))


def discard_on_commit(names: Iterable[str | None]) -> None:
    for name in filter(None, names):
        transaction.on_commit(partial(pictures.discard, name), robust=True)


def clear_forgotten_maps() -> None:
    """Discards the picture of each map that no entry could bring back. A map that was made
    without a swap keeps its picture when its creation is undone and then written over."""
    for row in models.Map.with_undone.filter(in_play=False).exclude(picture=""):
        naming = models.Entry.objects.filter(campaign=row.campaign_id, after__maps__has_key=row.pk)
        if not naming.exists():
            models.Map.with_undone.filter(pk=row.pk).update(picture="")
            pictures.discard(row.picture)
