"""A player is asked for their own rolls, and told how they landed as far as they may know."""

from dataclasses import dataclass
from typing import NamedTuple

import msgspec
from django.db.models import F, QuerySet
from django.http import QueryDict

from campaigns import models
from campaigns.core.presenters.phrases import Phrase, Verdict
from campaigns.core.presenters.wording import VERDICTS, check_total, roll_name
from campaigns.core.scene import Scene, asked_of_players, rules_at
from campaigns.core.secrets import PlayersScene
from campaigns.core.storage import history
from campaigns.core.storage.history import LIGHT_ENTRIES
from campaigns.journal.rolls import AnswerForm
from rules.dice.cup import D20S, NATURALS, Ask, Roll, who_rolls
from rules.engine.events import D20Event, Save
from rules.units.clock import DAY


class OwnAnswerForm(AnswerForm):
    scene: PlayersScene
    offers_edge = may_hurry = False

    def open_asks(self) -> list[Ask]:
        return self.scene.asks(self.given.get("character", ""))

    def is_asked_elsewhere(self, ask: Ask) -> bool:
        return False

    def when(self, ask: Ask) -> str:
        if ask.at is not None and self.scene.row(ask.who).in_the_dark:
            return "for later"
        return super().when(ask)

    def describe(self, ask: Ask) -> Phrase:
        if self.scene.row(ask.who).in_the_dark:
            return [roll_name(self.scene.rules, ask.purpose)]
        return super().describe(ask)


@dataclass(frozen=True)
class Throw:
    name: str
    total: str
    natural: int | None
    verdict: Verdict | None
    """A player in the dark is given none."""
    is_ahead: bool = False

    @property
    def text(self) -> str:
        return f"{self.name}: {self.total}" + (f", {self.verdict.text}" if self.verdict else "")


def last_throw(scene: PlayersScene, row: models.Character, sent: QueryDict) -> Throw | None:
    """Returns the last save that was made, unless all the dice just sent are kept for later."""
    record = scene.last_entry.rolls if scene.last_entry else {}
    given = {key for key in record if f"die-{key}" in sent}
    kept = _kept_dice(scene, row)
    if given and given <= kept.keys():
        name = f"The first of your {len(given)} dice" if len(given) > 1 else "Your die"
        shown = next(kept[key] for key in kept if key in given)
        return Throw(f"{name}, before any bonus", shown, None, None, is_ahead=True)
    return _newest(scene.history(row, in_full=True), row)


class OwnDice(NamedTuple):
    kept: list[str]
    last: Throw | None


def own_dice(scene: PlayersScene, row: models.Character) -> OwnDice | None:
    """Returns the dice that are kept for saves to come, and how their last one in the past day
    landed. A die that is rolled ahead lands at somebody else's tap."""
    if scene.campaign.dice != scene.campaign.Dice.PLAYERS:
        return None
    events = scene.history(row, in_full=True)
    recent = events.filter(kind=Save.kind, at__gte=scene.clock - DAY, entry__open_rolls=True)
    return OwnDice(list(_kept_dice(scene, row).values()), _newest(recent, row))


def _kept_dice(scene: PlayersScene, row: models.Character) -> dict[str, str]:
    record = scene.last_entry.rolls if scene.last_entry else {}
    own = {key: msgspec.convert(record[key], Roll) for key in record if who_rolls(key) == row.pk}
    return {
        key: "/".join(map(str, roll.faces)) if roll.total is None else str(roll.total)
        for key, roll in sorted(own.items(), key=lambda pair: pair[1].at or 0)
        if roll.at is not None and roll.at > scene.clock
    }


def _newest(events: QuerySet[models.Event], row: models.Character) -> Throw | None:
    for version_id, event in history.read_with_versions(events.filter(kind__in=D20S)[:1]):
        assert isinstance(event, D20Event)
        return Throw(
            name=roll_name(rules_at(version_id), event.kind),
            total=check_total(event.check),
            natural=event.check.kept if event.check.kept in NATURALS else None,
            verdict=None if row.in_the_dark else VERDICTS[event.result],
        )
    return None


class Owing(NamedTuple):
    name: str
    url: str


def owing_of(user: models.User) -> list[Owing] | None:
    """Returns their characters who owe a roll in any campaign, or None if they play nobody."""
    rows = list(user.characters.only("name", "campaign", "player").order_by("name", "pk"))
    if not rows:
        return None
    campaigns = {row.campaign_id for row in rows}
    last = LIGHT_ENTRIES.filter(campaign__in=campaigns, number=F("campaign__cursor"))
    asked = {ask.who for entry in last for ask in asked_of_players(entry)}
    return [Owing(row.name, row.get_absolute_url()) for row in rows if row.pk in asked]


def owing_beside(scene: Scene, own: models.Character) -> list[Owing]:
    """Returns the characters who owe a roll in this campaign, and have the player of `own`."""
    rows = (scene.row(key) for key in dict.fromkeys(a.who for a in scene.asked_of_players) if key)
    return [
        Owing(row.name, row.get_absolute_url())
        for row in rows
        if row.pk == own.pk or (own.player_id and row.player_id == own.player_id)
    ]
