"""A campaign changes in one transaction, and a submission counts only once."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import IntegrityError

from campaigns import models
from campaigns.core.commit.locking import Attempt, KeptDice, locked, until_done
from campaigns.core.scene import Scene
from campaigns.core.storage.records import encode_patch
from campaigns.core.storage.tracks import Tracks
from rules.dice.cup import Roller
from rules.engine.patch import Patch
from rules.engine.state import World
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

Rest = ParamSpec("Rest")
Result = TypeVar("Result")


def fair_roll(_who: str, _purpose: str, sides: int) -> int:
    return secrets.randbelow(sides) + 1


@dataclass(frozen=True)
class Submission:
    """A submission says who asks for a change to which campaign, under which one-use key."""

    campaign_id: str
    user: models.User | None = None
    key: str = field(default_factory=lambda: secrets.token_hex(16))
    roller: Roller = fair_roll
    map_id: str = ""
    """This is the map on whose page it was asked for, if any."""
    attempt: Attempt | None = None
    """This is the try that is under way, inside a function that is `attempted`."""

    @property
    def scene(self) -> Scene:
        assert self.attempt
        return self.attempt.scene

    def lock(self) -> None:
        assert self.attempt
        self.attempt.lock()


class RepeatError(Exception):
    """This submission has already been carried out."""


def attempted(
    change: Callable[Concatenate[Submission, Rest], Result],
) -> Callable[Concatenate[Submission, Rest], Result]:
    """Runs a change as an attempt, and again with the same dice if it is overtaken.
    It must write nothing before it enters `changing_once` or calls `submission.lock`."""

    @wraps(change)
    def run(submission: Submission, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        if submission.attempt and not submission.attempt.is_locked:
            # It joins its caller's attempt, so that a form and its action see one state.
            return change(submission, *args, **kwargs)
        dice = KeptDice(submission.roller)

        def work(attempt: Attempt) -> Result:
            if models.Receipt.objects.filter(key=submission.key).exists():
                raise RepeatError
            trying = replace(submission, attempt=attempt, roller=dice.from_the_start())
            return change(trying, *args, **kwargs)

        return until_done(submission.campaign_id, work, submission.map_id)

    return run


@contextmanager
def changing_once(submission: Submission) -> Iterator[Scene]:
    """Takes the lock, keeps a receipt and raises the revision, round an attempt's writes."""
    scene = submission.scene
    submission.lock()
    keep_receipt(scene.campaign, submission.key)
    yield scene
    _save(scene.campaign)


@contextmanager
def changing(campaign_id: str) -> Iterator[Scene]:
    """Makes a change that has nothing to work out, under the lock from its start."""
    with locked(campaign_id) as campaign:
        yield Scene(campaign)
        _save(campaign)


def _save(campaign: models.Campaign) -> None:
    campaign.revision += 1
    campaign.save()


def keep_receipt(campaign: models.Campaign, key: str) -> None:
    if key:
        models.Receipt.objects.create(key=key, campaign_id=campaign.pk)


def started_once(key: str, start: Callable[[], models.Campaign]) -> models.Campaign:
    """Returns the campaign that was started under this key, or else the one that `start` makes."""
    earlier = models.Campaign.objects.filter(receipt__key=key)
    try:
        return earlier.first() or start()
    except IntegrityError:
        # The other tap was still under way, and took the receipt first.
        if campaign := earlier.first():
            return campaign
        raise


def record_patches(entry: models.Entry, before: Patch, after: Patch) -> None:
    """Gives an entry its undo and redo, and stores the tracks that they name."""
    tracks = Tracks()
    entry.before = encode_patch(before, tracks)
    entry.after = encode_patch(after, tracks)
    tracks.save(entry.campaign_id)


def living_dead(world: World, rules: Ruleset) -> list[str]:
    """Names those who are alive with numbers that these tables make fatal."""
    is_spent = mechanic_of(rules).is_spent
    return [one.name for one in world.everyone if not one.dead and is_spent(rules, one)]


def can_play(world: World, rules: Ruleset) -> bool:
    return not any(keys_missing(world, rules)) and not living_dead(world, rules)


def keys_missing(world: World, rules: Ruleset) -> tuple[set[str], set[str]]:
    """Returns the levels, and the severities, that the world uses and the tables lack."""
    levels = world.levels_in_use() - {level.key for level in rules.levels}
    severities = world.severities_in_use() - {severity.key for severity in rules.severities}
    return levels, severities


def check_playable(world: World, rules: Ruleset, earlier: Iterable[Ruleset] = ()) -> None:
    """Refuses to bring back a level or severity that is gone, and finds its name in `earlier`."""
    levels, severities = keys_missing(world, rules)
    gone = levels | severities
    if not gone:
        return
    rows = (row for old in earlier for table in (old.levels, old.severities) for row in table)
    name = next((f"“{row.name}”" for row in rows if row.key in gone), "a level or severity")
    raise RuleError(f"That would bring back {name}, which {rules.name} no longer has.")
