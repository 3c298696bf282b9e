"""The one transaction in which a campaign changes."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec
from django.db import IntegrityError, transaction

from campaigns import models
from campaigns.prepared import Prepared, columns_of, insert, update_states
from campaigns.queries import Scene
from rules.dice.cup import Roller
from rules.engine.patch import Patch
from rules.engine.state import World
from rules.errors import RuleError
from rules.ruleset import Ruleset

Row = TypeVar("Row", models.Character, models.Map, models.Zone)
# No join here: PostgreSQL would drop the row if the ruleset changed while we waited.
_LOCKED = Prepared(
    lambda key: models.Campaign.objects.select_for_update().filter(pk=key),
    *columns_of(models.Campaign),
)
_RECEIPT = Prepared(lambda key: models.Receipt.objects.filter(key=key), "key")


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
        return bool(_RECEIPT.rows(self.key))


class RepeatError(Exception):
    """This submission has already been carried out."""


@contextmanager
def locked(campaign_id: str) -> Iterator[models.Campaign]:
    """Nobody else can change the campaign meanwhile, so all that is read of it agrees."""
    with transaction.atomic():
        campaign = next(iter(_LOCKED.models(campaign_id)), None)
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
        insert(models.Receipt, ["key", "campaign_id"], [(key, campaign.pk)])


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


def write(campaign: models.Campaign, patch: Patch) -> None:
    campaign.state = msgspec.to_builtins(patch.campaign)
    campaign.clock = campaign.state.pop("clock", 0)
    _write_pieces(models.Character, campaign, patch.characters)
    _write_pieces(models.Map, campaign, patch.maps)
    _write_pieces(models.Zone, campaign, patch.zones)
    if patch.maps or patch.zones:
        campaign.places_stamp = models.random_id()


def _write_pieces(
    model: type[Row], campaign: models.Campaign, pieces: Mapping[str, object]
) -> None:
    states = {key: msgspec.to_builtins(piece) for key, piece in pieces.items()}
    if states and update_states(model, states) < len(states):
        rows = [model(id=key, campaign=campaign, state=state) for key, state in states.items()]
        model.objects.bulk_create(rows, ignore_conflicts=True)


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
