"""Exports and imports the maps' pictures, and those that undo or redo brings back."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple
from zipfile import ZipFile

import msgspec

from campaigns import models
from campaigns.archive import format
from campaigns.archive.drafts import Builder
from campaigns.archive.reading import Archive, DamageError
from campaigns.maps import pictures
from campaigns.maps.swaps import put_spare

Stored = dict[tuple[str, int | None], str]
"""It names the files that an import has made, by their map and the entry of any swap."""


class _Slot(NamedTuple):
    """It says where a picture belongs."""

    map_id: str
    map_name: str
    """It is blank if the map is out of play."""
    entry: int | None = None
    """It numbers the entry whose undo or redo brings the picture back."""

    @property
    def member(self) -> str:
        swap = f"-{self.entry}" if self.entry else ""
        return f"pictures/{self.map_id}{swap}.webp"

    def warning(self, trouble: str) -> str:
        name = self.map_name or "a deleted map"
        if self.entry:
            return f"A picture of {name} that Undo or Redo would bring back {trouble}."
        advice = " Upload it again under Maps." if self.map_name else ""
        return f"The picture of {name} {trouble}.{advice}"


def write(campaign: models.Campaign, archive: ZipFile) -> None:
    for slot, name in _files_of(campaign):
        # A picture that the disk has lost must not hold the rest of the campaign hostage.
        with suppress(FileNotFoundError):
            archive.writestr(slot.member, pictures.path_of(name).read_bytes())


def lost_pictures(campaign: models.Campaign) -> list[str]:
    """Returns a sentence for each picture that an export cannot hold."""
    lost = (slot for slot, name in _files_of(campaign) if not pictures.path_of(name).is_file())
    trouble = "is missing from the server’s disk, so an export goes without it"
    return list(dict.fromkeys(slot.warning(trouble) for slot in lost))


def store(
    archive: Archive, given: format.Campaign, warn: Callable[[str], object], builder: Builder
) -> Stored:
    """Stores the archive's pictures. One that cannot be had is named and left out."""
    stored: Stored = {}
    warnings = []
    for number, slot in enumerate(_slots_in(given), 1):
        if number > format.MOST_PICTURES:
            warnings.append(slot.warning(f"is past the limit of {format.MOST_PICTURES:,} pictures"))
            continue
        name = builder.picture_name()
        try:
            archive.store_picture(slot.member, name)
            stored[slot.map_id, slot.entry] = name
        except DamageError:
            warnings.append(slot.warning("is damaged or missing"))
    for warning in dict.fromkeys(warnings):
        warn(warning)
    return stored


def save(
    builder: Builder, given: format.Campaign, stored: Stored, new_id: Callable[[str], str]
) -> None:
    """Gives the imported maps their pictures and spare walls, and the entries their swaps."""
    for key, game_map in given.maps.items():
        row = models.Map.with_undone.filter(pk=new_id(key))
        spare_walls = msgspec.to_builtins(game_map.spare_walls)
        with builder.batch():
            row.update(picture=stored.get((key, None), ""), aspect=game_map.aspect)
            put_spare(new_id(key), spare_walls)
    entries = models.Entry.objects.filter(campaign=builder.campaign_id).only("pk")
    for swap in given.swaps:
        picture = stored.get((swap.map, swap.entry), "")
        made = models.Swap(
            entry=entries.get(number=swap.entry),
            map_id=new_id(swap.map),
            picture=None if swap.has_picture is None else picture,
            aspect=swap.aspect,
            spare_walls=msgspec.to_builtins(swap.spare_walls),
        )
        with builder.batch():
            made.save(force_insert=True)


def _files_of(campaign: models.Campaign) -> Iterator[tuple[_Slot, str]]:
    maps = models.Map.with_undone.filter(campaign=campaign).order_by("name", "pk")
    names = {row.pk: row.name if row.in_play else "" for row in maps}
    yield from ((_Slot(row.pk, names[row.pk]), row.picture) for row in maps if row.picture)
    swaps = models.Swap.objects.filter(map__in=names).order_by("entry__number")
    for key, number, picture in swaps.values_list("map", "entry__number", "picture"):
        if picture:
            yield _Slot(key, names[key], number), picture


def _slots_in(given: format.Campaign) -> list[_Slot]:
    """Returns those of the maps in play first, and those that are farthest back last."""
    names = {key: row.state.name if row.state else "" for key, row in given.maps.items()}
    slots = [_Slot(key, names[key]) for key, row in given.maps.items() if row.has_picture]
    slots.sort(key=lambda slot: not slot.map_name)
    held = [swap for swap in reversed(given.swaps) if swap.has_picture]
    return slots + [_Slot(swap.map, names[swap.map], swap.entry) for swap in held]
