"""A roll call asks at once for the saves that the next day of a paused action will bring.

It changes no rule. A die that is rolled ahead waits in the cup for the save at its time, and
counts for nothing if that save never comes. Time stands still until every die of the call is in.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from rules.actions import Action
from rules.dice.cup import Ask, Cup, LuckyCup, Test, ask_for
from rules.engine.character import Character
from rules.engine.events import Save
from rules.engine.game import Game, Stops, TooLongError
from rules.engine.play import Outcome, play, run
from rules.engine.state import World
from rules.ruleset import Ruleset
from rules.units.clock import DAY

MOST_EACH = 9
"""This limit and the next leave out the saves that are due at once."""
MOST_IN_ALL = 60
_EVENTS_AHEAD = 10 * MOST_IN_ALL


class _Coming(NamedTuple):
    at: int
    who: str
    test: Test


@dataclass(frozen=True)
class RollCall:
    """This plays one action, and calls the roll whenever the action pauses for a save."""

    start: World
    rules: Ruleset
    action: Action
    cup: Cup
    stops: Stops
    players_roll: bool

    def play(self, open_since: int | None = None) -> Outcome:
        """Plays the action. `open_since` is the time of a call that still lacks some dice."""
        if open_since is not None:
            held = self._play(replace(self.stops, held_at=open_since))
            if ahead := self._asks(held):
                return replace(held, owed=held.owed + ahead)
        outcome = self._play(self.stops)
        if any(ask.purpose == "save" for ask in outcome.owed):
            return replace(outcome, owed=outcome.owed + self._asks(outcome))
        return outcome

    def _play(self, stops: Stops) -> Outcome:
        self.cup.rewind()
        return play(self.start, self.rules, self.action, self.cup, stops)

    def _asks(self, paused: Outcome) -> list[Ask]:
        """Returns the saves after the pause that have no die yet."""
        now = paused.world.campaign.clock
        if not paused.world.campaign.left or self.stops.at is not None:
            return []
        future = self._look_ahead(paused)
        present = Game(paused.world, self.rules, self.cup)
        present.stops = self.stops
        asked = [one for one in present.active if one.id not in self.cup.never_asked]
        guarded = [one for one in asked if self._is_guarded(one)]
        others = {one.id for one in asked} - {one.id for one in guarded}
        coming = [*self._rehearsed(future, now, others), *self._foreseen(present, guarded)]
        due = sorted((save for save in coming if now < save.at <= future.clock), key=lambda s: s.at)
        keys = {one.id: self._free_keys(one.id, now) for one in asked}
        return [ask_for(next(keys[who]), "save", test, at) for at, who, test in due]

    def _is_guarded(self, character: Character) -> bool:
        """Returns whether a save to come could tell their player of a secret, such as a zone."""
        is_near_zones = bool(character.spot or character.crossing)
        return self.players_roll and (self.stops.discreet or is_near_zones)

    def _look_ahead(self, paused: Outcome) -> Game:
        """Plays the action on for a day past its pause, whatever alarms come up."""
        cup = LuckyCup(deepcopy(self.cup.record))
        game = Game(self.start.copy(), self.rules, cup)
        # Nobody knows of a counter's warning before it comes.
        warnings = self.stops.warnings and not (self.players_roll and self.stops.discreet)
        until = paused.world.campaign.clock + DAY - 1
        # Nor may the saves that players are asked for tell of a place that they have not found.
        game.stops = Stops(until, alarms=(), warnings=warnings, places=not self.players_roll)
        game.most_events = len(paused.events) + _EVENTS_AHEAD
        with suppress(TooLongError):
            run(game, self.action)
        return game

    def _rehearsed(self, future: Game, now: int, asked: set[str]) -> Iterator[_Coming]:
        """Yields the saves that lack a die. Those that have one count toward the limits too, so
        that a call does not grow as it is answered."""
        counts: Counter[str] = Counter()
        seen = set(self.cup.rolled_ahead)
        for event in future.events:
            who = event.who or ""
            if not isinstance(event, Save) or event.at <= now or who not in asked:
                continue
            if counts[who] < MOST_EACH and counts.total() < MOST_IN_ALL:
                counts[who] += 1
                if event.check.roll not in self.cup.record and (who, event.at) not in seen:
                    seen.add((who, event.at))
                    yield _Coming(event.at, who, event.check.test)

    def _foreseen(self, present: Game, guarded: list[Character]) -> Iterator[_Coming]:
        """Yields the saves that these characters know to be coming, and have no die for."""
        ready = {who for who, at in self.cup.rolled_ahead if at > present.clock}
        for character in guarded:
            save = present.harm.foreseen_save(present, character)
            if save and character.id not in ready:
                at, test = save
                yield _Coming(at, character.id, test)

    def _free_keys(self, who: str, now: int) -> Iterator[str]:
        """Yields ids that tell the call's time, and not the save's, which may be a secret."""
        keys = (f"{who}.save.{now}-{number}" for number in count(1))
        return (key for key in keys if key not in self.cup.record)
