"""Plays, answers, amends, undoes and redoes actions, and changes what lies outside the game."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from campaigns import models
from campaigns.core.commit import entries, gear_updates, preparing, versions
from campaigns.core.commit.transactions import Submission, attempted, changing, changing_once
from campaigns.core.registry import features
from campaigns.core.scene import Scene, patch_of, world_before
from campaigns.core.storage.rows import write
from rules.actions import Action
from rules.actions.roster import SetOptions
from rules.dice.answers import add_bonus
from rules.dice.cup import Ask, Cup, Roll, who_rolls
from rules.dice.expressions import Dice
from rules.engine.patch import difference, patched
from rules.engine.state import Options
from rules.errors import RuleError

MOVED_ON = "The game has moved on since this was shown, so nothing was changed."
TOO_LATE = "That roll is no longer owed: somebody answered first, or the GM took it back."


@dataclass(frozen=True)
class Answer:
    roll: Roll
    bonus: Dice | None = None
    """None leaves the roll's bonus as it is."""


@attempted
def perform(submission: Submission, action: Action, *, hurried: bool = False) -> models.Entry:
    scene = submission.scene
    campaign = scene.campaign
    if scene.owed and preparing.is_preparation(action, scene.world):
        return preparing.insert_before_paused(submission, action)
    refuse_if_owed(scene)
    ends_redo = bool(scene.undone_entry)
    late = gear_updates.due_refit(scene, scene.last_entry if ends_redo else None, scene.world)
    entry = entries.new_entry(submission, action, scene.last_entry, late.world)
    if hurried:
        _hurry(entry, scene.clock)
        entry.open_rolls = False
    played = entries.play_entry(submission, entry, late.world)
    with changing_once(submission):
        entries.discard_undone(scene)
        gear_updates.join_to_entry(scene, scene.last_entry, scene.world, late)
        campaign.cursor += 1
        for feature in features():
            feature.entry_added(scene, entry, action)
        write(campaign, played.after)
        versions.fit_tables(campaign, played.world, entry.version_id)
        entries.store(played)
        if ends_redo or len(played.world.zones) < len(scene.world.zones):
            # A change of ruleset has to come first, since a source needs one of its levels.
            gear_updates.catch_up(scene, entry, played.world)
    return entry


def refuse_if_owed(scene: Scene) -> None:
    if scene.owed:
        raise RuleError(preparing.STILL_OWED)


@attempted
def answer(
    submission: Submission, entry_id: str, answers: Mapping[str, Answer], *, hurried: bool = False
) -> list[str]:
    """Gives owed dice, and returns the ids of any that somebody else had answered first."""
    scene = submission.scene
    owed = {ask.id: ask for ask in scene.owed}
    if not scene.last_entry or scene.last_entry.pk != entry_id or not owed.keys() & answers:
        raise RuleError(TOO_LATE)
    entry = last_entry(scene, entry_id)
    for key, ask in owed.items():
        if key in answers:
            roll = _with_bonus(submission, entry, key, answers[key])
            entry.rolls[key] = msgspec.to_builtins(_in_hand(submission, entry, ask, roll))
    if hurried:
        _hurry(entry, scene.clock)
    _replay(submission, entry)
    return sorted(answers.keys() - owed.keys())


def _in_hand(submission: Submission, entry: models.Entry, ask: Ask, roll: Roll) -> Roll:
    """Marks a save that is rolled ahead with its time. The app rolls it now, so that it is seen.
    If it turns out to take two throws, the app makes only the second."""
    if not ask.test:
        return roll
    if roll.is_left_to_app:
        old = recorded(entry, ask.id)
        roll = replace(roll, sides=old.sides, faces=old.faces, values=old.values, test=old.test)
    if ask.at is None:
        return roll
    roll.at = ask.at
    if ask.test.style:
        roll.test = ask.test
    if roll.total is not None:
        roll.total -= ask.test.bonus
    if roll.is_left_to_app:
        Cup({ask.id: roll}, submission.roller).throws(ask, ask.test)
    return roll


def recorded(entry: models.Entry, key: str) -> Roll:
    return msgspec.convert(entry.rolls.get(key, {}), Roll)


@attempted
def retype(submission: Submission, entry_id: str, key: str, was: str, new: Answer) -> None:
    """Changes one roll of the last action, provided that it still shows `was`."""
    entry = last_entry(submission.scene, entry_id)
    if fingerprint(recorded(entry, key)) != was:
        raise RuleError("That roll has been changed since this form was opened.")
    entry.rolls[key] = msgspec.to_builtins(_with_bonus(submission, entry, key, new))
    _replay(submission, entry)


def fingerprint(roll: Roll) -> str:
    return f"{roll.faces}{roll.values}{roll.bonus}{roll.edge}={roll.total}{roll.passed}"


@attempted
def amend(submission: Submission, entry_id: str, action: Action) -> None:
    """Plays the last action again with other inputs and the same dice."""
    entry = last_entry(submission.scene, entry_id)
    entry.action = msgspec.to_builtins(action)
    _replay(submission, entry)


@attempted
def stop_here(submission: Submission, entry_id: str) -> None:
    """Lets a paused action end at this instant, once the dice of this instant are in."""
    entry = last_entry(submission.scene, entry_id)
    if not entry.owed:
        raise RuleError(MOVED_ON)
    entry.stop_at = submission.scene.clock
    _replay(submission, entry)


@attempted
def undo(submission: Submission, entry_id: str) -> models.Entry:
    entry = last_entry(submission.scene, entry_id)
    _restore(submission, entry, undone=True)
    return entry


@attempted
def redo(submission: Submission, entry_id: str) -> models.Entry:
    entry = submission.scene.undone_entry
    if not entry or entry.pk != entry_id:
        raise RuleError(MOVED_ON)
    _restore(submission, entry, undone=False)
    return entry


def _hurry(entry: models.Entry, now: int) -> None:
    """Lets the app roll what is left. Only a new mortal danger, a new place or a death stops it."""
    entry.hurried = True
    entry.hurried_at = now
    entry.typed = "none"
    entry.stop_at = None


def last_entry(scene: Scene, entry_id: str) -> models.Entry:
    if not scene.last_entry or scene.last_entry.pk != entry_id:
        raise RuleError(MOVED_ON)
    return models.Entry.objects.get(pk=entry_id)


def _with_bonus(submission: Submission, entry: models.Entry, key: str, given: Answer) -> Roll:
    old = recorded(entry, key)
    roll = replace(given.roll, bonus=old.bonus, bonus_dice=old.bonus_dice)
    if given.bonus is not None:
        add_bonus(roll, who_rolls(key), given.bonus, submission.roller)
    return roll


def _restore(submission: Submission, entry: models.Entry, *, undone: bool) -> None:
    scene = submission.scene
    patch = patch_of(entry, "before" if undone else "after")
    world = patched(scene.world, patch)
    with changing_once(submission):
        versions.follow_undo_or_redo(scene, entry, world, submission.user, undone=undone)
        write(scene.campaign, patch)
        scene.campaign.cursor += -1 if undone else 1
        entry.undone = undone
        entry.save(update_fields=["undone", "other_version"])
        for feature in features():
            feature.entry_undone_or_redone(scene, entry)
        if not undone:
            gear_updates.catch_up(scene, entry, world)


def _replay(submission: Submission, entry: models.Entry) -> None:
    scene = submission.scene
    played = entries.play_entry(submission, entry, world_before(scene.world, entry))
    change = difference(scene.world, played.world)
    with changing_once(submission):
        entries.discard_undone(scene)
        for feature in features():
            feature.entry_replayed(scene, entry)
        entry.events.all().delete()
        write(scene.campaign, change)
        versions.fit_tables(scene.campaign, played.world, entry.version_id)
        entries.store(played)
        gear_updates.catch_up(scene, entry, played.world)


@attempted
def configure(
    submission: Submission, settings: dict[str, object], options: dict[str, object]
) -> None:
    submission.lock()
    with changing(submission.campaign_id) as scene:
        for name, value in settings.items():
            setattr(scene.campaign, name, value)
        old = scene.world.campaign.options
    new = msgspec.convert(msgspec.structs.asdict(old) | options, Options)
    if new != old:
        perform(submission, SetOptions(new))


@attempted
def annotate(submission: Submission, /, character_id: str, **columns: object) -> None:
    """Sets a character's notes or diagnosis, or how much of their medical record is shown."""
    with changing_once(submission) as scene:
        scene.campaign.character_set(manager="with_offstage").filter(pk=character_id).update(
            **columns
        )
