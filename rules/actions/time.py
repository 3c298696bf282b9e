"""Actions that move the clock, and those that end what a character is doing."""

from collections.abc import Container
from functools import partial

from msgspec import Struct, structs

from rules.actions.base import BaseAction, PartyAction
from rules.clock import DAY, LONGEST_ACTION
from rules.errors import RuleError
from rules.game import Game
from rules.places import March, Place
from rules.state import Character, Rest, RestKind, Stay
from rules.timeline import advance, settle, settle_the_clear
from rules.walking import plan_walk


class Group(Struct, frozen=True, omit_defaults=True):
    """Some characters and how they spend their time: at a level, resting, walking or waiting."""

    who: tuple[str, ...]
    rounds: int = 0
    """A walk takes as long as it takes."""
    level: str | None = None
    rest: RestKind | None = None
    march: March | None = None


class Spend(BaseAction, tag="spend", frozen=True, omit_defaults=True):
    """Every group starts now, and the clock moves by the longest."""

    groups: tuple[Group, ...]
    hold: bool = False
    """Leave the clock where it is, so that other groups can be given something to do."""

    def run(self, game: Game) -> None:
        named = [key for group in self.groups for key in set(group.who)]
        if len(named) != len(set(named)):
            raise RuleError("A character can be in only one group.", "who")
        held = [
            (character, character.walk.ends)
            for character in game.active
            if character.walk and character.walk.started == game.clock and character.id not in named
        ]
        drop_plans(game, but={character.id for character, _ in held})
        until = max([ends for _, ends in held] + [_begin(game, group) for group in self.groups])
        if self.hold:
            game.world.table.until = until
        else:
            advance(game, until)


class Wait(BaseAction, tag="wait", frozen=True):
    """Everyone goes on with what they are doing."""

    rounds: int

    def run(self, game: Game) -> None:
        _check_span(self.rounds)
        advance(game, game.clock + self.rounds)


class Continue(BaseAction, tag="continue", frozen=True):
    def run(self, game: Game) -> None:
        if game.world.table.until is None:
            raise RuleError("There is no time left to continue.")
        advance(game, game.world.table.until)


class DropPlans(BaseAction, tag="drop-plans", frozen=True):
    def run(self, game: Game) -> None:
        drop_plans(game)
        settle_the_clear(game)


class Enter(PartyAction, tag="enter", frozen=True):
    """Start a stay that lasts until they leave."""

    level: str

    def run(self, game: Game) -> None:
        game.check_level(self.level)
        for character in game.able(self.who):
            character.stay = Stay(self.level, game.clock, None)
            game.record("entered", character, level=self.level)


class Leave(PartyAction, tag="leave", frozen=True):
    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if not character.stay and not character.inside:
                raise RuleError(f"{character.name} has already left.", "who")
            character.stay, character.inside = None, []
        settle_the_clear(game)


class Settle(PartyAction, tag="settle", frozen=True):
    def run(self, game: Game) -> None:
        game.each(game.able(self.who), partial(settle, game))


class SetClock(BaseAction, tag="set-clock", frozen=True):
    """Change the time without any passing: every timer keeps what it had left."""

    clock: int

    def run(self, game: Game) -> None:
        table = game.world.table
        shift, table.clock = self.clock - table.clock, self.clock
        if table.until is not None:
            table.until += shift
        for spell in table.spells:
            spell.ends += shift
        for character in game.world.everyone:
            character.shift_timers(shift)
            if character.frozen_at is not None:
                character.frozen_at += shift
        for zone in list(game.world.zones.values()):
            starts, ends = (None if t is None else t + shift for t in (zone.starts, zone.ends))
            # A past time may now fall before the first day, which no form could show.
            if starts is not None and starts < 0:
                starts = None
            if ends is not None and ends < 0:
                ends = 0
            game.world.zones[zone.id] = structs.replace(zone, starts=starts, ends=ends)


def drop_plans(game: Game, but: Container[str] = ()) -> None:
    game.world.table.until = None
    for character in game.world.everyone:
        if character.id not in but:
            drop_plan(game, character)


def drop_plan(game: Game, character: Character) -> None:
    character.stop_walking(game.clock)
    character.rest = None
    if character.stay and character.stay.ends is not None:
        character.stay = None


def _begin(game: Game, group: Group) -> int:
    """Returns when the group will be done."""
    party = game.able(group.who)
    if group.march:
        return _set_out(game, party, group.march)
    _check_span(group.rounds)
    ends = game.clock + group.rounds
    for character in party:
        if group.level:
            game.check_level(group.level)
            if character.stay:
                raise RuleError(
                    f"{character.name} is in a stay until they leave. Tap Leave first.", "who"
                )
            character.stay = Stay(group.level, game.clock, ends)
        if group.rest:
            character.rest = Rest(group.rest, game.clock, ends)
    return ends


def _set_out(game: Game, party: list[Character], march: March) -> int:
    game.map(march.map)
    walk = plan_walk(march, game.world.zones.values(), game.clock)
    nights = (walk.ends - 1 - game.clock) // DAY if march.hours else 0
    for character in party:
        character.place, character.inside = Place(march.map, march.path[0]), []
        character.walk = structs.replace(walk)
        if nights:
            character.rest = Rest("night", game.clock, game.clock + nights * DAY)
    return walk.ends


def _check_span(rounds: int) -> None:
    if not 1 <= rounds <= LONGEST_ACTION:
        raise RuleError("One action covers 1 round to 10 years.", "time")
