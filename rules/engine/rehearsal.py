"""The exposure that an action would bring, worked out by the engine with no dice."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from rules.actions import Action
from rules.dice.cup import Cup
from rules.engine.game import Event, Game
from rules.engine.play import run
from rules.engine.state import Character, ExposureDay, RestKind, World
from rules.engine.timeline import settle
from rules.ruleset import Ruleset, Severity


@dataclass(frozen=True)
class Stretch:
    """Rounds in which the same levels reach someone."""

    start: int
    rounds: int
    levels: Collection[str]
    earlier: Collection[int]
    """The counts that it adds to: the day's exposed rounds, and the total at each level."""


@dataclass(frozen=True)
class Rehearsal:
    world: World
    events: list[Event]
    stretches: dict[str, list[Stretch]]
    """For each character who is exposed."""

    def exposure(self, who: str) -> dict[str, int]:
        """The rounds that they would add at each level."""
        totals: Counter[str] = Counter()
        for stretch in self.stretches.get(who, ()):
            totals.update(dict.fromkeys(stretch.levels, stretch.rounds))
        return dict(totals)


class Harmless:
    """A mechanic under which exposure is noted and settled, and nothing comes of it."""

    def __init__(self) -> None:
        self.stretches: dict[str, list[Stretch]] = defaultdict(list)

    def expose(
        self, game: Game, character: Character, levels: Collection[str], rounds: int
    ) -> None:
        day = character.day
        assert day
        earlier = {day.rounds, *(day.totals.get(level, 0) for level in levels)}
        self.stretches[character.id].append(Stretch(game.clock, rounds, levels, earlier))

    def contaminate(self, game: Game, character: Character, day: ExposureDay) -> None:
        pass

    def afflict(
        self, game: Game, character: Character, severity: Severity, day: ExposureDay
    ) -> None:
        pass

    def run_timers(self, game: Game, character: Character) -> None:
        character.sickness, character.pending = None, []

    def can_heal(self, character: Character) -> bool:
        return False

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        pass


def rehearse(
    world: World, rules: Ruleset, action: Action, mechanic: Harmless | None = None
) -> Rehearsal:
    """Play an action, then settle everyone."""
    noting = mechanic or Harmless()
    game = Game(world.copy(), rules, noting, Cup({}, lambda _who, _purpose, _sides: 1))
    game.unattended = mechanic is not None
    run(game, action)
    for character in game.active:
        settle(game, character)
    return Rehearsal(game.world, game.events, dict(noting.stretches))
