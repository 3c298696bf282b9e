"""The one transaction in which a campaign changes."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import IntegrityError, transaction

from campaigns import models
from campaigns.queries import Scene
from campaigns.records import encode_patch
from campaigns.tracks import Tracks
from rules.dice.cup import Roller
from rules.engine.patch import Patch
from rules.engine.state import World
from rules.errors import RuleError
from rules.ruleset import Ruleset


def fair_roll(_who: str, _purpose: str, sides: int) -> int:
    return secrets.randbelow(sides) + 1


@dataclass(frozen=True)
class Submission:
    """Who asks for a change to which campaign, under which one-use key."""

    campaign_id: str
    user: models.User | None = None
    key: str = field(default_factory=lambda: secrets.token_hex(16))
    roller: Roller = fair_roll

    @property
    def is_repeat(self) -> bool:
        return models.Receipt.objects.filter(key=self.key).exists()


class RepeatError(Exception):
    """This submission has already been carried out."""


@contextmanager
def locked(campaign_id: str) -> Iterator[models.Campaign]:
    """Nobody else can change the campaign meanwhile, so all that is read of it agrees."""
    with transaction.atomic():
        # No join here: PostgreSQL would drop the row if the ruleset changed while we waited.
        campaign = models.Campaign.objects.select_for_update().filter(pk=campaign_id).first()
        if not campaign:
            raise RuleError("This campaign has been deleted.")
        yield campaign


@contextmanager
def changing(campaign_id: str) -> Iterator[Scene]:
    """Lock a campaign, and on the way out save it with a higher revision."""
    with locked(campaign_id) as campaign:
        yield Scene(campaign)
        campaign.revision += 1
        campaign.save()


@contextmanager
def changing_once(submission: Submission) -> Iterator[Scene]:
    with changing(submission.campaign_id) as scene:
        if submission.is_repeat:
            raise RepeatError
        keep_receipt(scene.campaign, submission.key)
        yield scene


def keep_receipt(campaign: models.Campaign, key: str) -> None:
    if key:
        models.Receipt.objects.create(key=key, campaign_id=campaign.pk)


def started_once(key: str, start: Callable[[], models.Campaign]) -> models.Campaign:
    """The campaign that was started under this key, or else the one that `start` makes."""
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
    entry.before, entry.after = encode_patch(before, tracks), encode_patch(after, tracks)
    tracks.save(entry.campaign_id)


def check_playable(world: World, rules: Ruleset, earlier: Iterable[Ruleset] = ()) -> None:
    """Refuse to bring back a level or severity that has since left the ruleset.
    Its name is looked for in the `earlier` ones."""
    gone = world.levels_in_use() - {level.key for level in rules.levels}
    gone |= world.severities_in_use() - {severity.key for severity in rules.severities}
    if not gone:
        return
    rows = (row for old in earlier for table in (old.levels, old.severities) for row in table)
    name = next((f"“{row.name}”" for row in rows if row.key in gone), "a level or severity")
    raise RuleError(f"That would bring back {name}, which {rules.name} no longer has.")
