"""What a plan does whatever the dice say: when each character settles, and against what."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.actions import Action
from rules.engine.game import Game
from rules.engine.rehearsal import Harmless, rehearse
from rules.engine.state import Character, ExposureDay, RestKind, World
from rules.gear import Gear
from rules.mechanics.grid.exposure import highest_level
from rules.odds.base import Budget
from rules.ruleset import Ruleset, Severity

COST_OF_A_STEP = 20


@dataclass
class Step:
    """A settling, or a rest if it has no day."""

    at: int
    day: int | None = None
    """When its exposure day ends, which tells one day from the next."""
    level: str = ""
    rounds: int = 0
    """Exposed so far that day."""
    severity: Severity | None = None
    """Only if it calls for a save."""
    gear: list[Gear] = field(default_factory=list)


class _Recorder(Harmless):
    def __init__(self, budget: Budget) -> None:
        super().__init__()
        self._budget = budget
        self.steps: dict[str, list[Step]] = defaultdict(list)

    def contaminate(self, game: Game, character: Character, day: ExposureDay) -> None:
        self._budget.spend(COST_OF_A_STEP)
        step = Step(game.clock, day.ends, highest_level(game.rules, day), day.rounds)
        self.steps[character.id].append(step)

    def afflict(
        self, game: Game, character: Character, severity: Severity, day: ExposureDay
    ) -> None:
        step = self.steps[character.id][-1]
        step.severity, step.gear = severity, game.gear_of(character)

    def can_heal(self, character: Character) -> bool:
        return True

    def heal(self, game: Game, character: Character, rest: RestKind) -> None:
        self._budget.spend(COST_OF_A_STEP)
        self.steps[character.id].append(Step(game.clock))


def schedules(
    world: World, rules: Ruleset, action: Action, budget: Budget
) -> dict[str, list[Step]]:
    recorder = _Recorder(budget)
    rehearse(world, rules, action, recorder)
    return recorder.steps


def rounds_exposed(character: Character, steps: list[Step]) -> int:
    by_day = {step.day: step.rounds for step in steps}
    earlier = character.day.rounds if character.day and character.day.ends in by_day else 0
    return sum(by_day.values()) - earlier
