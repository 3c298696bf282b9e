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
from rules.dice.cup import CHECKS, Ask, Cup, Roll, ask_for, who_rolls
from rules.engine.events import CheckEvent, Save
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

    def outcomes(self, ask: Ask) -> tuple[str, ...]:
        # They do not know what they are rolling against.
        return () if self.scene.row(ask.who).in_the_dark else super().outcomes(ask)


@dataclass(frozen=True)
class Landing:
    """A landing is how a player's own roll came out."""

    name: str
    total: str
    """It is "" if only the outcome was given."""
    natural: int | None
    verdict: Verdict | None
    """A player in the dark is given none."""
    is_d20: bool
    is_ahead: bool = False

    @property
    def on_die(self) -> str:
        """Returns what there is room for on the drawing of a die."""
        return self.total.partition(" ")[0].replace("no", "0")

    @property
    def text(self) -> str:
        parts = filter(None, [self.total, self.verdict and self.verdict.text])
        return f"{self.name}: {', '.join(parts)}"


def last_landing(scene: PlayersScene, row: models.Character, sent: QueryDict) -> Landing | None:
    """Returns the last save that was made, unless all the dice just sent are kept for later."""
    record = scene.last_entry.rolls if scene.last_entry else {}
    given = {key for key in record if f"die-{key}" in sent}
    kept = _kept_rolls(scene, row)
    if not given or given - kept.keys():
        return _newest(scene.history(row, in_full=True), row)
    roll = next(kept[key] for key in kept if key in given)
    name = f"The first of your {len(given)} rolls" if len(given) > 1 else "Your roll"
    is_d20 = not (roll.test and roll.test.style)
    if roll.passed is not None:
        name += f": {_kept_text(roll, row)}"
        return Landing(name, "", None, None, is_d20, is_ahead=True)
    if not roll.test or roll.test.thrown.adds_bonus:
        name += ", before any bonus"
    return Landing(name, _kept_text(roll, row), None, None, is_d20, is_ahead=True)


class OwnDice(NamedTuple):
    kept: list[str]
    last: Landing | None


def own_dice(scene: PlayersScene, row: models.Character) -> OwnDice | None:
    """Returns the dice that are kept for saves to come, and how their last one in the past day
    landed. A die that is rolled ahead lands at somebody else's tap."""
    if scene.campaign.dice != scene.campaign.Dice.PLAYERS:
        return None
    events = scene.history(row, in_full=True)
    recent = events.filter(kind=Save.kind, at__gte=scene.clock - DAY)
    if row.in_the_dark:
        # They know only of the saves that they were asked for.
        recent = recent.filter(entry__open_rolls=True)
    kept = [_kept_text(roll, row) for roll in _kept_rolls(scene, row).values()]
    return OwnDice(kept, _newest(recent, row))


def _kept_rolls(scene: PlayersScene, row: models.Character) -> dict[str, Roll]:
    record = scene.last_entry.rolls if scene.last_entry else {}
    own = {key: msgspec.convert(record[key], Roll) for key in record if who_rolls(key) == row.pk}
    return {
        key: roll
        for key, roll in sorted(own.items(), key=lambda pair: pair[1].at or 0)
        if roll.at is not None and roll.at > scene.clock
    }


def _kept_text(roll: Roll, row: models.Character) -> str:
    if roll.passed is not None:
        # The GM may have given the outcome for a player in the dark.
        if row.in_the_dark:
            return "a result that your GM entered"
        return "a pass" if roll.passed else "a failure"
    if roll.total is not None:
        return str(roll.total)
    if not roll.test:
        return "/".join(map(str, roll.faces))
    # Every die is on record, so none is rolled.
    throws = Cup({"": roll}, lambda *_: 1).throws(ask_for("", Save.kind, roll.test), roll.test)
    *others, last = (throw.value for throw in throws)
    return "/".join([*map(str, others), roll.test.thrown.told(last)])


def _newest(events: QuerySet[models.Event], row: models.Character) -> Landing | None:
    for version_id, event in history.read_with_versions(events.filter(kind__in=CHECKS)[:1]):
        assert isinstance(event, CheckEvent)
        return Landing(
            name=roll_name(rules_at(version_id), event.kind),
            total=check_total(event.check),
            natural=event.check.natural,
            verdict=None if row.in_the_dark else VERDICTS[event.result],
            is_d20=not event.check.test.style,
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
