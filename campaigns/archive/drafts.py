"""Builds a campaign in short transactions, where nobody sees it until it is whole.

Whoever builds one holds a file lock, which the system frees if they die. So a draft whose lock is
free has been abandoned, whichever worker or server began it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.db.models import QuerySet
from filelock import FileLock, Timeout

from campaigns.archive import deleting
from campaigns.core.commit.batches import Batches
from campaigns.core.commit.transactions import keep_receipt, started_once
from campaigns.models import Campaign, Membership, User, random_id
from campaigns.models.campaigns import Draft
from rules.errors import RuleError

_BUILDING = Campaign.with_unseen.filter(stage=Campaign.Stage.DRAFT)


@dataclass
class Builder:
    """It writes one draft, for one GM."""

    gm: User
    key: str
    lock: str
    campaign_id: str = field(default_factory=random_id)
    is_begun: bool = False
    _batches: Batches = field(default_factory=Batches)

    def begin(self, campaign: Campaign, versions: Iterable[str] = ()) -> None:
        """Stores the draft's own row. `versions` are the ids of those that will be made for it."""
        campaign.pk = self.campaign_id
        campaign.stage = Campaign.Stage.DRAFT
        self.is_begun = True
        with self._batches.next():
            campaign.save(force_insert=True)
            Draft.objects.create(campaign=campaign, lock=self.lock, versions=list(versions))

    @contextmanager
    def batch(self) -> Iterator[None]:
        with self._batches.next():
            if not _BUILDING.filter(pk=self.campaign_id).select_for_update().exists():
                raise RuleError("Another server cleared the unfinished campaign away. Try again.")
            yield

    def picture_name(self) -> str:
        return deleting.picture_name(self.campaign_id)

    @contextmanager
    def finishing(self, campaign: Campaign) -> Iterator[None]:
        """Opens the last transaction, at whose end the campaign is there for all to see."""
        with self.batch():
            keep_receipt(campaign, self.key)
            Membership.objects.create(campaign=campaign, user=self.gm, role=Membership.Role.GM)
            yield
            Draft.objects.filter(campaign=campaign).delete()
            campaign.stage = Campaign.Stage.WHOLE
            campaign.revision += 1
            campaign.save(force_update=True)


def build_once(gm: User, key: str, kind: str, build: Callable[[Builder], Campaign]) -> Campaign:
    """Returns the campaign that was built under this key, or else builds it. A GM builds one of
    each `kind` at a time, so a second tap waits for the first, and then finds its receipt."""
    builder = Builder(gm, key, f"{gm.pk}-{kind}")

    def start() -> Campaign:
        for abandoned in _give_up(Draft.objects.filter(lock=builder.lock)):
            deleting.clear_soon(abandoned)
        try:
            return build(builder)
        except BaseException:
            if builder.is_begun:
                _clear_failed(builder.campaign_id)
            raise

    with _lock(builder.lock):
        return started_once(key, start)


def give_up_abandoned() -> None:
    """Marks as deleted each draft that nobody is building any longer."""
    for name in set(Draft.objects.values_list("lock", flat=True)):
        with suppress(Timeout), _lock(name).acquire(blocking=False):
            _give_up(Draft.objects.filter(lock=name))


def _give_up(drafts: QuerySet[Draft]) -> list[str]:
    keys = list(drafts.filter(campaign__in=_BUILDING).values_list("campaign", flat=True))
    if keys:
        _BUILDING.filter(pk__in=keys).update(stage=Campaign.Stage.DELETED)
    return keys


def _clear_failed(campaign_id: str) -> None:
    # What failed the build may fail this too. Its error is the one to tell, and tidying will retry.
    with suppress(OSError, DatabaseError):
        for key in _give_up(Draft.objects.filter(campaign=campaign_id)):
            deleting.clear(key)


def _lock(name: str) -> FileLock:
    """Returns a lock beside the pictures, where every server can reach it."""
    return FileLock(Path(settings.MEDIA_ROOT).with_name("drafts") / f"{name}.lock")
