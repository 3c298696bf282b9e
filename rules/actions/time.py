"""Actions that move the clock, and those that end what a character is doing."""

from functools import partial

from msgspec import Struct

from rules.actions.base import BaseAction, PartyAction
from rules.clock import LONGEST_ACTION
from rules.errors import RuleError
from rules.game import Game
from rules.state import Character, Rest, RestKind, Stay
from rules.timeline import advance, settle, settle_the_clear


class Group(Struct, frozen=True, omit_defaults=True):
    """Some characters and how they spend their time: at a level, resting, or just waiting."""

    who: tuple[str, ...]
    rounds: int
    level: str | None = None
    rest: RestKind | None = None


class Spend(BaseAction, tag="spend", frozen=True):
    """Every group starts now, and the clock moves by the longest."""

    groups: tuple[Group, ...]

    def run(self, game: Game) -> None:
        named = [key for group in self.groups for key in set(group.who)]
        if len(named) != len(set(named)):
            raise RuleError("A character can be in only one group.", "who")
        drop_plans(game)
        for group in self.groups:
            _check_span(group.rounds)
            for character in game.able(group.who):
                _begin(game, character, group)
        advance(game, game.clock + max(group.rounds for group in self.groups))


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
        _check_level(game, self.level)
        for character in game.able(self.who):
            character.stay = Stay(self.level, game.clock, None)
            game.record("entered", character, level=self.level)


class Leave(PartyAction, tag="leave", frozen=True):
    def run(self, game: Game) -> None:
        for character in game.able(self.who):
            if not character.stay:
                raise RuleError(f"{character.name} has already left.", "who")
            character.stay = None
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
        for character in game.world.party:
            character.shift_timers(shift)
            if character.frozen_at is not None:
                character.frozen_at += shift


def drop_plans(game: Game) -> None:
    game.world.table.until = None
    for character in game.world.party:
        drop_plan(character)


def drop_plan(character: Character) -> None:
    character.rest = None
    if character.stay and character.stay.ends is not None:
        character.stay = None


def _begin(game: Game, character: Character, group: Group) -> None:
    ends = game.clock + group.rounds
    if group.level:
        _check_level(game, group.level)
        if character.stay:
            raise RuleError(
                f"{character.name} is in a stay until they leave. Tap Leave first.", "who"
            )
        character.stay = Stay(group.level, game.clock, ends)
    if group.rest:
        character.rest = Rest(group.rest, game.clock, ends)


def _check_span(rounds: int) -> None:
    if not 1 <= rounds <= LONGEST_ACTION:
        raise RuleError("One action covers 1 round to 10 years.", "time")


def _check_level(game: Game, key: str) -> None:
    if all(level.key != key for level in game.rules.levels):
        raise RuleError(f"{game.rules.name} has no level “{key}”.", "level")
