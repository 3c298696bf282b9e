"""Works out the game as a player may know it."""

from dataclasses import replace
from typing import NamedTuple

import msgspec
from django.db.models import Max, Q, QuerySet
from django.utils.functional import cached_property

from campaigns import models
from campaigns.core.commit.gear_updates import refitted
from campaigns.core.scene import Scene, action_of, rules_at, stops_of, world_before, world_of
from campaigns.core.storage.history import events_of
from rules.dice.cup import CHECKS, Ask, Cup, Roll
from rules.engine import play as engine
from rules.engine.events import Halted, PurgedUnawares, TakenInUnawares
from rules.engine.state import World

_FOR_THE_GM = (Halted.kind, TakenInUnawares.kind, PurgedUnawares.kind)


class Withheld(NamedTuple):
    """Players are not shown what this entry holds after this time."""

    entry: str = ""
    after: int = -1


class PlayersScene(Scene):
    """This is the campaign as players may see it."""

    @cached_property
    def withheld(self) -> Withheld:
        """Cuts a paused action at the last roll that players were asked for, whose time they know.
        The time of a pause for the GM's own dice would give those dice away."""
        entry = self.last_entry
        if not (self.campaign.hidden and entry and self.owed) or self.asked_of_players:
            return Withheld()
        rolls = entry.events.filter(kind__in=CHECKS)
        known = rolls.aggregate(last=Max("at", default=-1))["last"] if entry.open_rolls else -1
        return Withheld() if known == self.campaign.clock else Withheld(entry.pk, known)

    @cached_property
    def world(self) -> World:
        world = world_of(self.campaign, self.rows.values())
        entry = self.last_entry
        if not entry or not self.withheld.entry:
            return world
        # Gear that waits for the GM's dice would give them away by being late.
        return refitted(self._as_far_as_known(world, entry), self.rules).world

    def _as_far_as_known(self, world: World, entry: models.Entry) -> World:
        start = world_before(world, entry)
        if self.withheld.after < 0:
            return start
        # Every die up to that time is on record, so none is rolled.
        cup = Cup(msgspec.convert(entry.rolls, dict[str, Roll]), lambda *_: 1, "all")
        stops = replace(stops_of(entry), at=self.withheld.after)
        return engine.play(start, rules_at(entry.version_id), action_of(entry), cup, stops).world

    def asks(self, character_id: str) -> list[Ask]:
        """Returns the saves that this character's player is to roll."""
        return [ask for ask in self.asked_of_players if ask.who == character_id]

    def history(self, row: models.Character, *, in_full: bool = False) -> QuerySet[models.Event]:
        """Finds what a player may read. In the dark, that is what was felt and their own dice."""
        events = events_of([row.pk]).exclude(kind__in=_FOR_THE_GM)
        if self.withheld.entry:
            events = events.exclude(entry=self.withheld.entry, at__gt=self.withheld.after)
        if row.in_the_dark:
            return events.filter(Q(felt=True) | Q(kind__in=sorted(CHECKS), entry__open_rolls=True))
        return events if in_full else events.filter(folded=False)
