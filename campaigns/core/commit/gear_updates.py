"""Brings the gear in a game up to date with the catalogue.

That has to wait while a campaign has dice owed, an action to redo or too many zones. The change
joins the end of the last entry as soon as the wait is over. An entry of its own would come between
the GM and their last action, which they may yet undo, retype or amend. Undoing the entry takes the
gear back with it, and leaves a redo, so the gear waits again.

Only an answer, a replay, a redo, or the loss of a redo or a zone can end the wait, so no other
action looks.
"""

from contextlib import suppress
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import models
from campaigns.core.commit.versions import check_playable
from campaigns.core.registry import features
from campaigns.core.scene import Scene, rules_at, world_before
from campaigns.core.storage.history import event_row
from campaigns.core.storage.records import record_patches
from campaigns.core.storage.rows import write
from rules.actions.gear import refit
from rules.dice.cup import Cup
from rules.engine.events import GearRefitted
from rules.engine.game import Game
from rules.engine.patch import difference
from rules.engine.state import World
from rules.errors import RuleError
from rules.gear import Gear
from rules.ruleset import Ruleset


class Refitted(NamedTuple):
    world: World
    names: list[str]
    """These are the items that changed."""


def carried(row: models.Gear) -> Gear:
    """Returns the gear as a character holds it. Its prose stays in the catalogue."""
    return structs.replace(row.rules, description="", source="")


def artifacts_in(campaign: models.Campaign) -> QuerySet[models.Gear]:
    return campaign.gear.filter(strength__gt=0, taken_in="")


def is_outdated(world: World, row: models.Gear) -> bool:
    """Tells whether the game has a copy of the item that differs from the catalogue's."""
    return bool(_versions_in(world).get(row.pk, set()) - {carried(row)})


def refitted(world: World, rules: Ruleset) -> Refitted:
    """Returns the world with all its homebrew gear as the catalogue has it."""
    names = []
    rows = models.Gear.objects.filter(pk__in=_versions_in(world), built_in=None)
    for row in rows.order_by("name", "pk"):
        if not is_outdated(world, row):
            continue
        game = Game(world.copy(), rules, Cup({}, lambda *_: 1))
        # A campaign with no room for another source must still be able to play on.
        with suppress(RuleError):
            refit(game, row.pk, carried(row))
            world = game.world
            names.append(row.name)
    return Refitted(world, names)


class _RefittedScene(Scene):
    @cached_property
    def world(self) -> World:
        return refitted(super().world, self.rules).world


def for_next_action(scene: Scene) -> Scene:
    """Adds the gear that waits, since a new action would end the redo and let it in."""
    is_waiting = scene.undone_entry and not scene.owed and refitted(scene.world, scene.rules).names
    return _RefittedScene(scene.campaign, scene.map_id) if is_waiting else scene


def _versions_in(world: World) -> dict[str, set[Gear]]:
    held = [(item.key, item.gear) for character in world.with_offstage for item in character.gear]
    lying = [(z.artifact.key, z.artifact.gear) for z in world.zones.values() if z.artifact]
    versions: dict[str, set[Gear]] = {}
    for key, gear in (*held, *lying):
        versions.setdefault(key, set()).add(gear)
    return versions


def catch_up(scene: Scene, entry: models.Entry, world: World) -> None:
    """Follows the writing of an entry that left the world so, unless the wait goes on."""
    late = due_refit(scene, entry, world)
    if late.names and not scene.campaign.entries.filter(number__gt=entry.number).exists():
        join_to_entry(scene, entry, world, late)


def due_refit(scene: Scene, entry: models.Entry | None, world: World) -> Refitted:
    """Works out what is to join an entry that left the world so. It writes nothing."""
    if not entry or entry.owed:
        return Refitted(world, [])
    # If the tables have been edited since the entry, a new source needs a level that both have.
    tables = Scene(scene.campaign).rules, rules_at(entry.version_id)
    for rules in tables:
        late = refitted(world, rules)
        with suppress(RuleError):
            for table in tables if late.names else ():
                check_playable(late.world, table)
            return late
    return Refitted(world, [])


def join_to_entry(scene: Scene, entry: models.Entry | None, world: World, late: Refitted) -> None:
    """Adds the refit to the last entry, which left the world so. It needs the lock."""
    if not entry or not late.names:
        return
    campaign = scene.campaign
    start = world_before(world, entry)
    record_patches(entry, difference(late.world, start), difference(start, late.world))
    write(campaign, difference(world, late.world))
    for name in late.names:
        event_row(entry, entry.event_count, GearRefitted(name, at=entry.ended)).save()
        entry.event_count += 1
    entry.played = campaign.revision + 1
    entry.save()
    for feature in features():
        feature.entry_extended(entry)
