"""Game actions: playing, answering, amending, undoing and redoing them."""

from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from campaigns import models
from campaigns.queries import Scene, action_of, patch_of, rules_at, world_before
from campaigns.records import ACTION_VERSION
from campaigns.rows import write
from campaigns.services.store import Submission, changing_once, check_playable, record_patches
from rules.actions import Action
from rules.actions.places import RevealZone, ShareMap
from rules.dice.answers import add_bonus
from rules.dice.cup import Cup, Roll, Typed
from rules.dice.expressions import Dice
from rules.engine import play as engine
from rules.engine.game import Event
from rules.engine.patch import difference, patched
from rules.engine.state import World
from rules.errors import RuleError

MOVED_ON = "The game has moved on since this was shown, so nothing was changed."
TOO_LATE = "That roll is no longer owed: somebody answered first, or the GM took it back."


@dataclass(frozen=True)
class Answer:
    roll: Roll
    bonus: Dice | None = None
    """None leaves the roll's bonus as it is."""


def perform(submission: Submission, action: Action) -> models.Entry:
    with changing_once(submission) as scene:
        campaign = scene.campaign
        if scene.owed and isinstance(action, RevealZone | ShareMap):
            return _slip_beneath(submission, scene, action)
        refuse_if_owed(scene)
        if scene.undone_entry:
            campaign.entries.filter(number__gt=campaign.cursor).delete()
        campaign.cursor += 1
        return _add_entry(submission, scene, action, scene.world)


def _add_entry(submission: Submission, scene: Scene, action: Action, start: World) -> models.Entry:
    campaign = scene.campaign
    entry = models.Entry(
        campaign=campaign,
        number=campaign.cursor,
        version_id=scene.version_id,
        author=submission.user,
        action=msgspec.to_builtins(action),
        action_version=ACTION_VERSION,
        started=start.campaign.clock,
        typed=_typed_dice(campaign),
        open_rolls=campaign.dice == campaign.Dice.PLAYERS and not campaign.rolls_in_secret,
        discreet=campaign.hidden,
    )
    _play(submission, scene, entry, start)
    return entry


def _slip_beneath(
    submission: Submission, scene: Scene, action: RevealZone | ShareMap
) -> models.Entry:
    """What players are shown changes no result, so it need not wait for dice. It goes into the
    journal before the paused action, which is then played again."""
    campaign = scene.campaign
    paused = campaign.entries.get(number=campaign.cursor)
    if action.id in paused.after["zones"] | paused.after["maps"]:
        refuse_if_owed(scene)
    paused.number += 1
    paused.save(update_fields=["number"])
    entry = _add_entry(submission, scene, action, world_before(scene.world, paused))
    campaign.cursor += 1
    paused.events.all().delete()
    beneath = Scene(campaign)
    _play(submission, beneath, paused, beneath.world)
    return entry


def refuse_if_owed(scene: Scene) -> None:
    if scene.owed:
        raise RuleError("Dice are still owed. Roll them, or undo, before anything else.")


def answer(submission: Submission, entry_id: str, answers: Mapping[str, Answer]) -> list[str]:
    """Give owed dice. Returns the ids of any that somebody else had answered first."""
    with changing_once(submission) as scene:
        owed = {ask.id for ask in scene.owed} if _is_last(scene, entry_id) else set()
        if not owed & answers.keys():
            raise RuleError(TOO_LATE)
        entry = last_entry(scene, entry_id)
        for key in sorted(owed & answers.keys()):
            _record(submission, entry, key, answers[key])
        _replay(submission, scene, entry)
        return sorted(answers.keys() - owed)


def retype(submission: Submission, entry_id: str, key: str, was: str, new: Answer) -> None:
    """Change one roll of the last action, provided that it still shows `was`."""
    with changing_once(submission) as scene:
        entry = last_entry(scene, entry_id)
        if fingerprint(msgspec.convert(entry.rolls.get(key, {}), Roll)) != was:
            raise RuleError("That roll has been changed since this form was opened.")
        _record(submission, entry, key, new)
        _replay(submission, scene, entry)


def fingerprint(roll: Roll) -> str:
    return f"{roll.faces}{roll.bonus}{roll.edge}"


def amend(submission: Submission, entry_id: str, action: Action) -> None:
    """Play the last action again with other inputs and the same dice."""
    with changing_once(submission) as scene:
        entry = last_entry(scene, entry_id)
        entry.action = msgspec.to_builtins(action)
        _replay(submission, scene, entry)


def stop_here(submission: Submission, entry_id: str) -> None:
    """Let a paused action end at this instant, once its owed dice are in."""
    with changing_once(submission) as scene:
        entry = last_entry(scene, entry_id)
        if not entry.owed:
            raise RuleError(MOVED_ON)
        entry.stop_at = scene.campaign.clock
        entry.save(update_fields=["stop_at"])


def undo(submission: Submission, entry_id: str) -> models.Entry:
    with changing_once(submission) as scene:
        entry = last_entry(scene, entry_id)
        _restore(scene, entry, undone=True)
        scene.campaign.cursor -= 1
        return entry


def redo(submission: Submission, entry_id: str) -> models.Entry:
    with changing_once(submission) as scene:
        entry = scene.undone_entry
        if not entry or entry.pk != entry_id:
            raise RuleError(MOVED_ON)
        _restore(scene, entry, undone=False)
        scene.campaign.cursor += 1
        return entry


def _typed_dice(campaign: models.Campaign) -> Typed:
    if campaign.dice == models.Campaign.Dice.APP or campaign.rolls_in_secret:
        return "none"
    return "all" if campaign.type_all else "saves"


def _is_last(scene: Scene, entry_id: str) -> bool:
    return scene.last_entry is not None and scene.last_entry.pk == entry_id


def last_entry(scene: Scene, entry_id: str) -> models.Entry:
    if not _is_last(scene, entry_id):
        raise RuleError(MOVED_ON)
    return models.Entry.objects.get(pk=entry_id)


def _record(submission: Submission, entry: models.Entry, key: str, given: Answer) -> None:
    roll, old = given.roll, msgspec.convert(entry.rolls.get(key, {}), Roll)
    if given.bonus is None:
        roll.bonus, roll.bonus_dice = old.bonus, old.bonus_dice
    else:
        add_bonus(roll, key.partition(".")[0], given.bonus, submission.roller)
    entry.rolls[key] = msgspec.to_builtins(roll)


def _restore(scene: Scene, entry: models.Entry, *, undone: bool) -> None:
    patch = patch_of(entry, "before" if undone else "after")
    check_playable(patched(scene.world, patch), scene.rules, scene.past_rules())
    write(scene.campaign, patch)
    entry.undone = undone
    entry.save(update_fields=["undone"])


def _replay(submission: Submission, scene: Scene, entry: models.Entry) -> None:
    scene.campaign.entries.filter(number__gt=entry.number).delete()
    entry.events.all().delete()
    _play(submission, scene, entry, world_before(scene.world, entry))


def _play(submission: Submission, scene: Scene, entry: models.Entry, start: World) -> None:
    rolls = msgspec.convert(entry.rolls, dict[str, Roll])
    cup = Cup(rolls, submission.roller, msgspec.convert(entry.typed, Typed))
    rules = rules_at(entry.version_id)
    outcome = engine.play(
        start, rules, action_of(entry), cup, stop_at=entry.stop_at, discreet=entry.discreet
    )
    check_playable(outcome.world, scene.rules, scene.past_rules())
    write(scene.campaign, difference(scene.world, outcome.world))
    entry.rolls = msgspec.to_builtins(rolls)
    entry.owed = msgspec.to_builtins(outcome.owed)
    record_patches(entry, difference(outcome.world, start), difference(start, outcome.world))
    entry.ended, entry.left = outcome.world.campaign.clock, outcome.world.campaign.left
    entry.event_count, entry.played = len(outcome.events), scene.campaign.revision + 1
    entry.save()
    rows = [_event_row(entry, position, event) for position, event in enumerate(outcome.events)]
    models.Event.objects.bulk_create(rows)


def _event_row(entry: models.Entry, position: int, event: Event) -> models.Event:
    row = models.Event(
        entry_id=entry.pk,
        position=position,
        character_id=event.who,
        at=event.at,
        kind=event.kind,
        data=msgspec.to_builtins(event.data),
        felt=event.felt,
    )
    if event.stats:
        row.con, row.creep, row.exhaustion = msgspec.structs.astuple(event.stats)
    return row
