"""The game as a player may know it, and the words for what a character feels."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import msgspec
from django.db.models import Max, QuerySet

from campaigns import models
from campaigns.core import scene
from campaigns.core.commit.held_gear import refitted
from campaigns.core.presenters.crowds import gathered, name_of
from campaigns.core.registry import display_of
from campaigns.core.storage import history
from rules.dice.cup import D20S, Ask, Cup, Roll
from rules.engine import play as engine
from rules.engine.state import Character, World
from rules.ruleset import Ruleset


class Withheld(NamedTuple):
    """The part of an entry that players are not shown: all that comes after a time."""

    entry: str = ""
    after: int = -1


class PlayersScene(scene.Scene):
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
        world, entry = scene.world_of(self.campaign, self.rows.values()), self.last_entry
        if not entry or not self.withheld.entry:
            return world
        # Gear that waits for the GM's dice would give them away by being late.
        return refitted(self._as_far_as_known(world, entry), self.rules).world

    def _as_far_as_known(self, world: World, entry: models.Entry) -> World:
        start = scene.world_before(world, entry)
        if self.withheld.after < 0:
            return start
        rules, action = scene.rules_at(entry.version_id), scene.action_of(entry)
        # Every die up to that time is on record, so none is rolled.
        cup = Cup(msgspec.convert(entry.rolls, dict[str, Roll]), lambda *_: 1, "all")
        stops = replace(scene.stops_of(entry), at=self.withheld.after)
        return engine.play(start, rules, action, cup, stops).world

    def asks(self, character_id: str) -> list[Ask]:
        """The saves that this character's player is to roll."""
        return [ask for ask in self.asked_of_players if ask.who == character_id]

    def history(self, row: models.Character, *, in_full: bool = False) -> QuerySet[models.Event]:
        return history.known_to_player(
            row.pk, *self.withheld, dark=row.in_the_dark, in_full=in_full
        )


def as_they_look(rules: Ruleset, characters: list[Character]) -> list[tuple[str, str]]:
    """Names and conditions. A crowd is counted, as in “9 well, 3 unwell”."""
    looks = []
    for group in gathered(c for c in characters if c.presence != "archived"):
        conditions = Counter(_visible_condition(rules, member) for member in group)
        counted = ", ".join(f"{n} {text.removeprefix('looks ')}" for text, n in conditions.items())
        looks.append((name_of(group), counted if len(group) > 1 else next(iter(conditions))))
    return looks


def _visible_condition(rules: Ruleset, character: Character) -> str:
    """What anyone can tell by looking."""
    if character.dead or character.presence != "present":
        return "dead" if character.dead else character.presence
    return f"looks {display_of(rules).status.looks(rules, character)}"
