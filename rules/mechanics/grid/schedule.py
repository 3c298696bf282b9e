"""A plan settles each character at the same times and severities whatever the dice say."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field

from rules.actions import Action
from rules.engine.character import RestKind
from rules.engine.game import Game
from rules.engine.play import Rehearsal, rehearse
from rules.engine.state import World
from rules.gear import Gear
from rules.mechanics.grid.character import ExposureDay, GridCharacter
from rules.mechanics.grid.harm import G, HarmlessGrid
from rules.odds.base import Budget, OddsModel
from rules.ruleset import Ruleset, Severity

COST_OF_A_STEP = 20


@dataclass
class GridStep:
    """A step is a settling, or a rest if it has no day."""

    at: int
    day: int | None = None
    """Its exposure day ends then, which tells one day from the next."""
    level: str = ""
    severity: Severity | None = None
    """It has one only if it calls for a save."""
    gear: list[Gear] = field(default_factory=list)


@dataclass(frozen=True)
class Schedule(Rehearsal):
    steps: dict[str, list[GridStep]]


def steps_of(plan: Rehearsal | None, who: str) -> list[GridStep]:
    return plan.steps.get(who, []) if isinstance(plan, Schedule) else []


class GridOdds(OddsModel[G]):
    def rehearse(self, world: World, rules: Ruleset, action: Action, budget: Budget) -> Schedule:
        recorder = _StepRecorder(budget)
        played = rehearse(world, rules, action, recorder)
        return Schedule(played.world, rules, played.events, played.stretches, recorder.noted)

    def exposure_of(self, plan: Rehearsal, who: str) -> Hashable:
        return tuple((s.at, s.day, s.level, s.severity, *s.gear) for s in steps_of(plan, who))

    def turning_points(self, world: World, rules: Ruleset, stay: Action, who: str) -> Iterable[int]:
        recorder = _ColumnRecorder(who)
        rehearse(world, rules, stay, recorder)
        return [time - world.campaign.clock for time in recorder.times]


class _StepRecorder(HarmlessGrid):
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self.noted: dict[str, list[GridStep]] = defaultdict(list)

    def contaminate(self, game: Game, character: GridCharacter, day: ExposureDay) -> None:
        self._budget.spend(COST_OF_A_STEP)
        level = day.highest_level(game.rules)
        self.noted[character.id].append(GridStep(game.clock, day.ends, level))

    def afflict(
        self, game: Game, character: GridCharacter, severity: Severity, day: ExposureDay
    ) -> None:
        step = self.noted[character.id][-1]
        step.severity = severity
        step.gear = game.gear_of(character)

    def can_heal(self, character: GridCharacter) -> bool:
        return True

    def heal(self, game: Game, character: GridCharacter, rest: RestKind) -> None:
        self._budget.spend(COST_OF_A_STEP)
        self.noted[character.id].append(GridStep(game.clock))


class _ColumnRecorder(HarmlessGrid):
    """Notes when one character's exposure changes, or a total of theirs fills a column."""

    def __init__(self, who: str) -> None:
        self._who = who
        self.times: set[int] = set()

    def expose(
        self, game: Game, character: GridCharacter, levels: Collection[str], rounds: int
    ) -> None:
        if character.id == self._who:
            counts = {character.day.rounds if character.day else 0}
            counts.update(character.totals.get(level, 0) for level in levels)
            to_columns = {column - count for column in game.rules.columns for count in counts}
            within = [later for later in to_columns if 0 < later < rounds]
            self.times.update(game.clock + later for later in (0, *within, rounds))
        super().expose(game, character, levels, rounds)
