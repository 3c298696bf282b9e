"""Writing chapters and story notes into the journal."""

from django.db.models import F, Max

from campaigns.core.commit.store import Submission, attempted, changing_once
from campaigns.models import Campaign, Passage, random_id
from rules.errors import RuleError

MOST_PASSAGES = 5000
LONGEST_NAME = 80
LONGEST_NOTE = 4000
GONE = "That has been deleted from the journal."


@attempted
def add(submission: Submission, kind: str, text: str, before: str = "") -> None:
    """At the journal's end, or else just `before` the entry or passage that has that id."""
    campaign = submission.scene.campaign
    if campaign.passages.count() >= MOST_PASSAGES:
        raise RuleError(f"A journal holds at most {MOST_PASSAGES:,} chapters and notes.")
    with changing_once(submission):
        after, order = _room_before(campaign, before) if before else _end(campaign)
        campaign.passages.create(kind=kind, text=text, after=after, order=order)
        campaign.passages_stamp = random_id()


@attempted
def change(submission: Submission, key: str, kind: str, text: str) -> None:
    with changing_once(submission) as scene:
        if not scene.campaign.passages.filter(pk=key).update(kind=kind, text=text):
            raise RuleError(GONE)


@attempted
def delete(submission: Submission, key: str) -> None:
    with changing_once(submission) as scene:
        scene.campaign.passages.filter(pk=key).delete()


def move_back(campaign: Campaign, last: int) -> None:
    """Those beyond the `last` entry come to follow it, in order. The caller has the lock."""
    moving = list(campaign.passages.filter(after__gt=last).only("campaign"))
    if not moving:
        return
    for order, passage in enumerate(moving, _last_order(campaign, last) + 1):
        passage.after, passage.order = last, order
    Passage.objects.bulk_update(moving, ["after", "order"], batch_size=200)
    campaign.passages_stamp = random_id()


def move_on(campaign: Campaign, number: int) -> None:
    """The entry with that number is taking the next, and those that follow it go with it."""
    if campaign.passages.filter(after__gte=number).update(after=F("after") + 1):
        campaign.passages_stamp = random_id()


def _last_order(campaign: Campaign, after: int) -> int:
    last: int = campaign.passages.filter(after=after).aggregate(n=Max("order", default=0))["n"]
    return last


def _end(campaign: Campaign) -> tuple[int, int]:
    """Passages that follow undone entries are shown at the end, and Redo puts them back."""
    furthest = campaign.passages.aggregate(n=Max("after", default=0))["n"]
    after = max(campaign.cursor, furthest)
    return after, _last_order(campaign, after) + 1


def _room_before(campaign: Campaign, key: str) -> tuple[int, int]:
    if passage := campaign.passages.filter(pk=key).first():
        later = campaign.passages.filter(after=passage.after, order__gte=passage.order)
        later.update(order=F("order") + 1)
        return passage.after, passage.order
    number = campaign.entries.filter(pk=key, undone=False).values_list("number", flat=True).first()
    if number is None:
        raise RuleError("That has been undone or deleted, so choose another place.")
    return number - 1, _last_order(campaign, number - 1) + 1
