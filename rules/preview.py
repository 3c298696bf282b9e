"""The exposure that an action would bring, worked out by the engine with no dice."""

from rules.actions import Action
from rules.cup import Cup
from rules.engine import Outcome, run
from rules.game import Game
from rules.ruleset import Ruleset, Severity
from rules.state import Character, ExposureDay, RestKind, World
from rules.timeline import settle


class Harmless:
    """A mechanic under which exposure is settled and nothing comes of it."""

    def contaminate(self, game: Game, character: Character, day: ExposureDay) -> None:
        pass

    def afflict(
        self, game: Game, character: Character, severity: Severity, day: ExposureDay
    ) -> None:
        pass

    def run_timers(self, game: Game, character: Character) -> None:
        pass

    def can_heal(self, character: Character) -> bool:
        return False

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        pass


def rehearse(
    world: World, rules: Ruleset, action: Action, mechanic: Harmless | None = None
) -> Outcome:
    """Play an action that passes time, then settle everyone. Its events are the settlings."""
    game = Game(
        world.copy(), rules, mechanic or Harmless(), Cup({}, lambda _who, _purpose, _sides: 1)
    )
    game.unattended = mechanic is not None
    for character in game.world.everyone:
        character.sickness, character.pending = None, []
    outcome = run(game, action)
    for character in game.active:
        settle(game, character)
    return outcome
