"""Exposure adds up over a day, and is looked up in the grid when it is settled."""

from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar

from rules.engine.events import Event
from rules.engine.game import Game
from rules.engine.timers import Timer
from rules.mechanics.grid.character import DecidingCell, ExposureDay, GridCharacter
from rules.mechanics.protocol import Harm, Step, let_timers_lapse
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY

G = TypeVar("G", bound=GridCharacter)


class Settled(Event):
    kind = "exposure"
    reading: DecidingCell
    worse: bool
    totals: dict[str, int]
    tireless: bool = False
    """If they were immune to exhaustion, no severity called for a save."""


class GridHarm(Harm[G]):
    def expected(
        self, rules: Ruleset, character: G, levels: Collection[str], clock: int
    ) -> Iterator[Timer]:
        if levels and not character.day:
            yield Timer("day-to-open", clock + DAY)

    def expose(self, game: Game, character: G, levels: Collection[str], rounds: int) -> None:
        character.day = character.day or ExposureDay(ends=game.clock + DAY)
        character.day.add(game.rules, levels, rounds)

    @property
    def steps(self) -> Sequence[Step[G]]:
        return (self.close_day,)

    def close_day(self, game: Game, character: G) -> None:
        if character.day and character.day.ends <= game.clock:
            self.settle(game, character)
            character.day = None

    def settle(self, game: Game, character: G) -> None:
        day = character.day
        if not day or not day.unsettled:
            return
        reading = day.deciding_cell(game.rules, game.options.mixed_levels)
        worse = game.rules.rank(reading.severity) > game.rules.rank(day.severity)
        game.record(Settled(reading, worse, dict(day.totals), character.is_tireless), character)
        self.contaminate(game, character, day)
        if reading.severity and worse:
            if not character.is_tireless:
                self.afflict(game, character, game.rules.severity(reading.severity), day)
            day.severity = reading.severity
        day.unsettled = False

    def contaminate(self, game: Game, character: G, day: ExposureDay) -> None:
        """Does what comes at every settling, before any save."""

    def afflict(self, game: Game, character: G, severity: Severity, day: ExposureDay) -> None:
        """Does what comes when the day reaches a new worst severity."""


class HarmlessGrid(GridHarm[GridCharacter]):
    """In a rehearsal, exposure is added up and settled, and nothing comes of it."""

    @property
    def steps(self) -> Sequence[Step[GridCharacter]]:
        return self.close_day, let_timers_lapse
