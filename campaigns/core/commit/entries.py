"""Makes an entry of the journal, plays it and stores it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from campaigns import models
from campaigns.core.commit.transactions import Submission
from campaigns.core.commit.versions import check_playable
from campaigns.core.registry import features
from campaigns.core.scene import Scene, action_of, rules_at, stops_of
from campaigns.core.storage.history import event_row
from campaigns.core.storage.records import record_patches
from rules.actions import Action
from rules.actions.time import SetClock
from rules.dice.cup import Cup, Roll, Typed, who_rolls
from rules.engine.events import Event
from rules.engine.patch import Patch, difference
from rules.engine.roll_call import RollCall
from rules.engine.state import World


@dataclass(frozen=True)
class Played:
    """Holds an entry that has been played, and all that is to be written for it."""

    entry: models.Entry
    world: World
    before: Patch
    after: Patch
    events: Sequence[Event]
    rows: list[models.Event]


def new_entry(
    submission: Submission, action: Action, previous: models.Entry | None, start: World
) -> models.Entry:
    campaign = submission.scene.campaign
    return models.Entry(
        campaign=campaign,
        number=previous.number + 1 if previous else 1,
        version_id=submission.scene.version_id,
        author=submission.user,
        action=msgspec.to_builtins(action),
        started=start.campaign.clock,
        typed=_typed_dice(campaign),
        open_rolls=campaign.dice == campaign.Dice.PLAYERS and not campaign.rolls_in_secret,
        discreet=campaign.hidden,
        rolls=_rolled_ahead(previous, start, action) if campaign.dice != campaign.Dice.APP else {},
    )


def _rolled_ahead(entry: models.Entry | None, world: World, following: Action) -> dict[str, Any]:
    """Returns the dice that an entry holds for saves after its end. The next one takes them.
    A die moves with its save, when the clock is set and while its character is absent."""
    if not entry:
        return {}
    absent = {one.id for one in world.party if one.presence == "absent"}
    set_by = following.clock - entry.ended if isinstance(following, SetClock) else 0
    kept = {}
    for key, roll in entry.rolls.items():
        is_absent = who_rolls(key) in absent
        # Their timers stood still through the entry, whether time passed or the clock was set.
        missed = entry.ended - entry.started if is_absent else 0
        if "at" in roll and roll["at"] + missed > entry.ended:
            kept[key] = roll | {"at": roll["at"] + (missed if is_absent else set_by)}
    return kept


def _typed_dice(campaign: models.Campaign) -> Typed:
    if campaign.dice == campaign.Dice.APP or campaign.rolls_in_secret:
        return "none"
    return "all" if campaign.type_all else "saves"


def play_entry(submission: Submission, entry: models.Entry, start: World) -> Played:
    """Does the long work, and writes nothing."""
    scene = submission.scene
    rolls = msgspec.convert(entry.rolls, dict[str, Roll])
    cup = Cup(rolls, submission.roller, msgspec.convert(entry.typed, Typed))
    rules = rules_at(entry.version_id)
    call = RollCall(start, rules, action_of(entry), cup, stops_of(entry), entry.open_rolls)
    is_calling = any("at" in ask and ask["id"] not in rolls for ask in entry.owed)
    outcome = call.play(entry.ended if is_calling and not entry.hurried else None)
    end = outcome.world
    check_playable(end, rules, scene.past_rules())
    entry.rolls = msgspec.to_builtins(rolls)
    entry.owed = msgspec.to_builtins(outcome.owed)
    entry.ledger = msgspec.to_builtins(outcome.ledger)
    entry.ended = end.campaign.clock
    entry.left = end.campaign.left
    entry.event_count = len(outcome.events)
    entry.played = scene.campaign.revision + 1
    rows = [event_row(entry, position, event) for position, event in enumerate(outcome.events)]
    return Played(entry, end, difference(end, start), difference(start, end), outcome.events, rows)


def store(played: Played) -> None:
    record_patches(played.entry, played.before, played.after)
    played.entry.save()
    models.Event.objects.bulk_create(played.rows)
    for feature in features():
        feature.entry_stored(played.entry, played.events)


def discard_undone(scene: Scene) -> None:
    if not scene.undone_entry:
        return
    campaign = scene.campaign
    for feature in features():
        feature.discarding_entries(campaign, campaign.cursor)
    campaign.entries.filter(number__gt=campaign.cursor).only("pk").delete()
