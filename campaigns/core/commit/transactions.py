"""Changes a campaign in one transaction, once for each submission.

SQLite has one write lock for all campaigns. So a change is worked out on a snapshot, and takes
the lock only to write. If the campaign has changed by then, it is worked out again.
"""

import secrets
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from django.db import IntegrityError, connection, transaction

from campaigns import models
from campaigns.core.scene import Scene, campaign_by_id
from rules.dice.cup import Roller
from rules.errors import RuleError

Result = TypeVar("Result")
TRIES = 3
QUICK = 0.5
"""Other campaigns can be asked to wait for this many seconds of processor time."""
DELETED = "This campaign has been deleted."
KEPT_CHANGING = (
    "The game kept changing while this was worked out, so it was not carried out. Try again."
)


Rest = ParamSpec("Rest")

_BEGIN_READING = {
    "sqlite": "BEGIN DEFERRED",
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
}


class OvertakenError(Exception):
    """Somebody else changed the campaign during an attempt."""


@contextmanager
def locked(campaign_id: str) -> Iterator[models.Campaign]:
    """Keeps everyone else from changing the campaign, so that all that is read of it agrees."""
    with transaction.atomic():
        # No join here: PostgreSQL would drop the row if the ruleset changed while we waited.
        campaign = models.Campaign.objects.select_for_update().filter(pk=campaign_id).first()
        if not campaign:
            raise RuleError(DELETED)
        yield campaign


@dataclass
class Attempt:
    """An attempt is one try at a change. It may only read until `lock` is called. From then to
    its end it holds the lock, and all that it writes is one transaction."""

    scene: Scene
    transactions: ExitStack
    is_locked: bool = False

    def lock(self) -> None:
        if self.is_locked:
            return
        self.transactions.close()
        self.transactions.enter_context(transaction.atomic())
        campaign = self.scene.campaign
        unchanged = models.Campaign.objects.filter(pk=campaign.pk, revision=campaign.revision)
        if not unchanged.select_for_update().exists():
            raise OvertakenError
        self.is_locked = True


def until_done(campaign_id: str, work: Callable[[Attempt], Result], map_id: str = "") -> Result:
    """Gives `work` one attempt after another, until one is not overtaken."""
    # Inside a caller's transaction there is no snapshot to be had.
    if not connection.in_atomic_block:
        for _ in range(TRIES):
            started = time.thread_time()
            with suppress(OvertakenError):
                return _try(campaign_id, work, map_id)
        if time.thread_time() - started > QUICK:
            raise RuleError(KEPT_CHANGING)
    # Nothing can overtake this one, so a table that all answers at once is never refused.
    with locked(campaign_id):
        return _try(campaign_id, work, map_id)


def _try(campaign_id: str, work: Callable[[Attempt], Result], map_id: str) -> Result:
    with ExitStack() as transactions:
        transactions.enter_context(snapshot())
        try:
            campaign = campaign_by_id(campaign_id)
        except models.Campaign.DoesNotExist:
            raise RuleError(DELETED) from None
        return work(Attempt(Scene(campaign, map_id), transactions))


class KeptDice:
    """Gives each attempt at an action the faces that earlier attempts rolled.

    Rolling afresh would be unfair. A passed save lets a walk go on, which takes longer to work
    out, so it is more often overtaken than a failed one."""

    def __init__(self, roller: Roller) -> None:
        self._roller = roller
        self._faces: dict[tuple[str, str, int], list[int]] = defaultdict(list)

    def from_the_start(self) -> Roller:
        used: Counter[tuple[str, str, int]] = Counter()

        def roll(who: str, purpose: str, sides: int) -> int:
            die = who, purpose, sides
            faces = self._faces[die]
            if used[die] == len(faces):
                faces.append(self._roller(*die))
            used[die] += 1
            return faces[used[die] - 1]

        return roll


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


@contextmanager
def snapshot() -> Iterator[None]:
    """Gives one view of the database, and blocks nobody. `atomic` would take SQLite's lock."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(_BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
