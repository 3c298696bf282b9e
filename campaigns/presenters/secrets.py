"""The game as a player may know it, and the words for what a character feels."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from django.db.models import Max, QuerySet

from campaigns import history, models, queries
from campaigns.presenters.phrases import Phrase, Verdict, roll_name
from campaigns.presenters.wordings import WORDINGS
from campaigns.presenters.working import roll_phrase
from rules.dice.cup import D20S, Ask, Check, Cup, Roll
from rules.engine import play as engine
from rules.engine.state import FATAL_EXHAUSTION, Character, World
from rules.ruleset import Ruleset
from rules.units.clock import plural


class Withheld(NamedTuple):
    """The part of an entry that players are not shown: all that comes after a time."""

    entry: str = ""
    after: int = -1


class PlayersScene(queries.Scene):
    """The campaign as players have it."""

    @cached_property
    def withheld(self) -> Withheld:
        """An action paused for the GM's own dice would give them away by the instant of the pause.
        Players have it up to the last roll that they were asked for, whose instant they know."""
        entry = self.last_entry
        if not (self.campaign.hidden and entry and self.owed) or self.asked_of_players:
            return Withheld()
        rolls = entry.events.filter(kind__in=D20S)
        known = rolls.aggregate(last=Max("at", default=-1))["last"] if entry.open_rolls else -1
        return Withheld() if known == self.campaign.clock else Withheld(entry.pk, known)

    @cached_property
    def world(self) -> World:
        world, entry = queries.world_of(self.campaign, self.rows.values()), self.last_entry
        if not entry or not self.withheld.entry:
            return world
        start = queries.world_before(world, entry)
        if self.withheld.after < 0:
            return start
        rules, action = queries.rules_at(entry.version_id), queries.action_of(entry)
        # Every die up to that time is on record, so none is rolled.
        cup = Cup(msgspec.convert(entry.rolls, dict[str, Roll]), lambda *_: 1, "all")
        stop_at = self.withheld.after
        return engine.play(
            start, rules, action, cup, stop_at=stop_at, discreet=entry.discreet
        ).world

    def asks(self, character_id: str) -> list[Ask]:
        """The saves that this character's player is to roll."""
        return [ask for ask in self.asked_of_players if ask.who == character_id]

    def history(self, row: models.Character) -> QuerySet[models.Event]:
        return history.known_to_player(row.pk, *self.withheld, dark=row.in_the_dark)

    def recent(self, row: models.Character) -> list[models.Event]:
        """The start of `history`."""
        return list(self.history(row)[: history.RECENT_EVENTS])

    def charted(self, row: models.Character) -> list[tuple[Any, ...]]:
        """The time, Con, Creep and exhaustion at more of them."""
        numbers = self.history(row).values_list("at", "con", "creep", "exhaustion")
        return list(numbers[: history.EVENTS_CHARTED])


def visible_condition(character: Character) -> str:
    """What anyone can tell by looking."""
    if character.dead or character.presence != "present":
        return "dead" if character.dead else character.presence
    if character.con * 2 <= character.stats.con or character.exhaustion * 2 >= FATAL_EXHAUSTION:
        return "looks very ill"
    ailing = character.symptoms or character.exhaustion or character.con < character.stats.con
    return "looks unwell" if ailing else "looks well"


def folk_name(rules: Ruleset, severity: str) -> str:
    return rules.severity(severity).folk_name or "a strange sickness"


def felt_phrase(event: models.Event) -> Phrase:
    """An event as the character lived it, with none of its working."""
    return FELT[event.kind](queries.rules_at(event.version_id), event)


def _own_roll(rules: Ruleset, event: models.Event) -> Phrase:
    check = msgspec.convert(event.data["check"], Check)
    return [f"{roll_name(rules, event.kind)}: ", *roll_phrase(check), f" = {check.total}"]


def _standing(rules: Ruleset, event: models.Event) -> Phrase:
    number = f"Con {event.con}" if rules.mechanic == "disease" else f"exhaustion {event.exhaustion}"
    return [f"is now at {number}"]


def _as_the_journal(rules: Ruleset, event: models.Event) -> Phrase:
    return WORDINGS[event.kind](rules, event.data)


FELT: dict[str, Callable[[Ruleset, models.Event], Phrase]] = {
    "onset": lambda rules, e: [f"falls ill with {folk_name(rules, e.data['severity'])}"],
    "damage": lambda _, e: [f"loses {e.data['points']} Con"],
    "exhausted": lambda _, e: [f"gains {plural(e.data['levels'], 'level')} of exhaustion"],
    "hit": lambda _, e: [f"loses {plural(e.data['taken'] + e.data['other'], 'hit point')}"],
    "injury": lambda _, e: [f"lingering injury: {e.data['name']}"],
    "cured": lambda _, e: [Verdict("feels better", good=True)],
    "restored": lambda _, e: [f"regains {e.data['points']} Con"],
    "corrected": _standing,
    "edited": _standing,
    **dict.fromkeys(("cast", "spell-ended", "given", "used", "worn-off"), _as_the_journal),
    **dict.fromkeys(D20S, _own_roll),
    **dict.fromkeys(
        ("healed", "relieved", "recovered", "death", "joined", "presence"), _as_the_journal
    ),
}
