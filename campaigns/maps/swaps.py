"""Undo and redo for a map's picture and spare walls, which no patch holds.

An entry that changes them has a swap. While the entry is in force the swap holds what the map had
before, and while it is undone, what the map had after. So undo and redo are the same trade, and
each picture's file is named by exactly one map or swap.
"""

from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from campaigns import models
from campaigns.maps import pictures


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
    """Is called before the entries are deleted. The files go only once that is committed."""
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
