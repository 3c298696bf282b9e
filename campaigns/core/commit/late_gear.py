"""Gear that was replaced while its campaign had dice owed, an action to redo or too many zones.

It joins the end of the last entry as soon as the wait is over. An entry of its own would come
between the GM and their last action, which they may yet undo, retype or amend. Undoing the entry
takes the gear back with it, and leaves a redo, so the gear waits again.

Only an answer, a replay, a redo, or the loss of a redo or a zone can end the wait, so no other
action looks.
"""

from contextlib import suppress

from campaigns import models
from campaigns.core.commit.held_gear import Refitted, refitted
from campaigns.core.commit.store import check_playable, record_patches
from campaigns.core.scene import Scene, rules_at, world_before
from campaigns.core.storage.history import event_row
from campaigns.core.storage.rows import write
from rules.engine.events import GearRefitted
from rules.engine.patch import difference
from rules.engine.state import World
from rules.errors import RuleError


def catch_up(scene: Scene, entry: models.Entry, world: World) -> None:
    """Follows the writing of an entry that left the world so, unless the wait goes on."""
    late = due(scene, entry, world)
    if late.names and not scene.campaign.entries.filter(number__gt=entry.number).exists():
        join(scene, entry, world, late)


def due(scene: Scene, entry: models.Entry | None, world: World) -> Refitted:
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


def join(scene: Scene, entry: models.Entry | None, world: World, late: Refitted) -> None:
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
