"""Changes a campaign in one transaction, once for each submission.

SQLite has one write lock for all campaigns. So a change is worked out on a snapshot, and takes
the lock only to write. If the campaign has changed by then, it is worked out again.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from django.db import connection, transaction

from campaigns import models
from campaigns.core.scene import Scene, campaign_by_id
from campaigns.core.storage.snapshots import snapshot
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
