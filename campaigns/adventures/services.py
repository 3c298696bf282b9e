"""Keeps an adventure in a campaign, wherever it came from, and duplicates a map."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import msgspec
from msgspec import structs

from campaigns import models
from campaigns.archive import format
from campaigns.archive.deleting import picture_name
from campaigns.archive.renaming import Renamer
from campaigns.core.commit import play
from campaigns.core.commit.gear_updates import carried
from campaigns.core.commit.transactions import Submission, attempted
from campaigns.maps import pictures
from rules.actions.adventures import AddAdventure, Adventure
from rules.actions.maps import Put
from rules.errors import RuleError
from rules.space.maps import Spot

LARGEST = format.LARGEST_RECORD // 3
"""An entry holds its adventure twice, and must still fit on one line of an archive's journal."""


def keep_adventure(
    submission: Submission,
    adventure: Adventure,
    picture_files: Mapping[str, str] = {},
    notes: Mapping[str, str] = {},
    *,
    is_copy: bool = False,
    seed: str = "",
    put: Put | None = None,
) -> list[str]:
    """Adds an adventure as one action, under fresh ids, and returns those of its maps.

    `picture_files` names a stored picture for any of its maps, and `notes` has the GM's notes on
    any of its zones and creatures. The pictures are the campaign's from here on, and are discarded
    if the adventure is refused or was added before.
    """
    with discarding_on_failure(picture_files):
        check_size(adventure)
        original = adventure.maps[0].id if is_copy else None
        action = AddAdventure(adventure, 0, original, seed, put)
        return _keep(submission, action, picture_files, notes)


@attempted
def _keep(
    submission: Submission,
    action: AddAdventure,
    picture_files: Mapping[str, str],
    notes: Mapping[str, str],
) -> list[str]:
    scene = submission.scene
    adventure = action.adventure
    renamer = Renamer()
    renamer.gear = _gear_keys(scene.campaign, adventure, is_copy=bool(action.original))
    fresh = renamed(adventure, renamer)
    put = action.put
    if put and put.spot:
        put = Put(put.who, Spot(renamer.id(put.spot.map), put.spot.at))
    play.perform(submission, structs.replace(action, adventure=fresh, begins=scene.clock, put=put))
    # The rows outlast Undo, so Redo finds these without a swap.
    for game_map in adventure.maps:
        models.Map.objects.filter(pk=renamer.id(game_map.id)).update(
            picture=picture_files.get(game_map.id, ""), aspect=game_map.height / game_map.width
        )
    for key in notes.keys() & {zone.id for zone in adventure.zones}:
        models.Zone.objects.filter(pk=renamer.id(key)).update(notes=notes[key])
    for key in notes.keys() & {creature.id for creature in adventure.creatures}:
        models.Character.with_undone.filter(pk=renamer.id(key)).update(notes=notes[key])
    return [game_map.id for game_map in fresh.maps]


def renamed(adventure: Adventure, renamer: Renamer) -> Adventure:
    # The renamer looks into lists, and not into tuples.
    record = msgspec.json.decode(msgspec.json.encode(adventure))
    return msgspec.convert(renamer.within(record), Adventure)


def _gear_keys(campaign: models.Campaign, adventure: Adventure, *, is_copy: bool) -> dict[str, str]:
    """Finds the items that are just like gear of the campaign's. The rest become one-offs."""
    items = {zone.artifact.key: zone.artifact.gear for zone in adventure.zones if zone.artifact}
    items |= {item.key: item.gear for creature in adventure.creatures for item in creature.gear}
    if is_copy:
        return {key: key for key in items}
    offered = {carried(row): row.pk for row in campaign.gear.all()} if items else {}
    # Two kinds of item in one creature's hands cannot share a key.
    by_row = {offered[gear]: key for key, gear in items.items() if gear in offered}
    return {key: row for row, key in by_row.items()}


def check_size(adventure: Adventure) -> None:
    if len(msgspec.json.encode(adventure)) > LARGEST:
        raise RuleError(
            f"An adventure can hold {LARGEST // format.MEGABYTE} MB besides its pictures. "
            "Export its maps in two parts."
        )


def duplicate_map(
    submission: Submission,
    adventure: Adventure,
    picture_files: Mapping[str, str],
    notes: Mapping[str, str],
) -> str:
    """Adds an adventure that is one of the campaign's own maps, and returns the copy's id."""
    copies: dict[str, str] = {}
    with discarding_on_failure(copies):
        for key, name in picture_files.items():
            copies[key] = picture_name(submission.campaign_id)
            try:
                shutil.copyfile(pictures.path_of(name), pictures.path_of(copies[key]))
            except FileNotFoundError:
                del copies[key]
    (key,) = keep_adventure(submission, adventure, copies, notes, is_copy=True)
    return key


@contextmanager
def discarding_on_failure(picture_files: Mapping[str, str]) -> Iterator[None]:
    try:
        yield
    except Exception:
        for name in picture_files.values():
            with suppress(OSError):
                pictures.discard(name)
        raise
