"""A ruleset's tables list levels and severities mildest first, under stable keys."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal, get_args

from msgspec import Struct

from rules.dice.expressions import MOST_SIDES, Dice, parse_dice
from rules.mechanics.registry import mechanic_of
from rules.units.clock import HOUR

if TYPE_CHECKING:
    from rules.engine.character import StatBlock


TONES = 6

MOST_LEVELS = 30
MOST_COLUMNS = 12
MOST_SEVERITIES = 12
MOST_ROWS = 20
HIGHEST_DC = 60
MOST_CON_DAMAGE = 200
LONGEST_NAME = 80
LONGEST_TEXT = 1000

Grade = Literal["minor", "medium", "major"]
GRADES: tuple[Grade, ...] = get_args(Grade)
FIRST_MULTIPLES: dict[Grade, int] = {"minor": 1, "medium": 3, "major": 5}
"""Creep stages bring each grade of mutation from this multiple of the threshold."""
MOST_MUTATIONS = MOST_SIDES * len(GRADES)
"""Each grade is rolled on one die."""


class Level(Struct, frozen=True):
    key: str
    name: str
    cells: tuple[str | None, ...] = ()
    """It holds a severity key, or None, for each column."""
    creep: str = "0"
    source: bool = False
    """It is true if the level describes an object or creature, and not an area."""


class Severity(Struct, frozen=True):
    key: str
    name: str
    dc: int
    folk_name: str = ""
    symptoms: str = ""
    # The disease mechanic reads these.
    incubation: str = "1"
    incubation_unit: int = HOUR
    pass_damage: str = "0"
    fail_damage: str = "0"
    drain: bool = False
    # The exhaustion mechanic reads these.
    pass_levels: int = 0
    fail_levels: int = 0
    critical_levels: int = 0


class DamageBand(Struct, frozen=True):
    start: int
    severity: str


class CreepStage(Struct, frozen=True):
    multiple: int
    name: str
    text: str = ""

    @property
    def grade(self) -> Grade | None:
        """Returns the grade of the mutation that reaching the stage makes due, if it makes one."""
        reached = (grade for grade in GRADES[::-1] if FIRST_MULTIPLES[grade] <= self.multiple)
        return next(reached, None)


class Mutation(Struct, frozen=True):
    name: str
    grade: Grade
    look: str = ""
    effect: str = ""
    flaw: bool = True

    @property
    def kind(self) -> str:
        return "flaw" if self.flaw else "gift"

    @property
    def description(self) -> str:
        """Returns its look and then its effect, with a full stop between them if none was typed."""
        needs_stop = self.effect and self.look[-1:].isalnum()
        return f"{self.look}{'.' if needs_stop else ''} {self.effect}".strip()


class Injury(Struct, frozen=True):
    start: int
    """It is the lowest d20 face that gives the injury."""
    name: str
    text: str = ""


class Ruleset(Struct, frozen=True, dict=True):
    """Each mechanic declares the tables that it reads. The others are empty."""

    name: str
    mechanic: str
    columns: tuple[int, ...] = ()
    levels: tuple[Level, ...] = ()
    severities: tuple[Severity, ...] = ()
    bands: tuple[DamageBand, ...] = ()
    stages: tuple[CreepStage, ...] = ()
    injuries: tuple[Injury, ...] = ()
    source: str = ""
    mutations: tuple[Mutation, ...] = ()

    @cached_property
    def _level_ranks(self) -> dict[str | None, int]:
        return {None: -1} | {level.key: rank for rank, level in enumerate(self.levels)}

    @cached_property
    def _severity_ranks(self) -> dict[str | None, int]:
        return {None: -1} | {severity.key: rank for rank, severity in enumerate(self.severities)}

    @cached_property
    def dial(self) -> tuple[str, ...]:
        """Returns the levels' keys as a Geiger counter orders them, areas and sources together."""
        return tuple(sorted((level.key for level in self.levels), key=self.level_tone))

    def heat(self, key: str | None) -> int:
        """Returns a level's place on a Geiger counter's dial, from 1. No radiation is 0."""
        return self.dial.index(key) + 1 if key else 0

    @cached_property
    def _dangers(self) -> dict[str, tuple[int, int]]:
        return {one.key: (self.level_danger(one.key), rank) for rank, one in enumerate(self.levels)}

    def worst_level(self, keys: Iterable[str]) -> str:
        """Returns the level at which a round is told, of several that reach someone in it."""
        return max(keys, key=self._dangers.__getitem__)

    def is_immune(self, stats: "StatBlock") -> bool:
        """Returns whether radiation does nothing to someone under these rules."""
        return stats.immune

    def read_dice(self, text: str) -> Dice:
        """Parses dice, with any special dice that the ruleset names."""
        return parse_dice(text)

    def name_dice(self, text: str) -> str:
        """Puts special dice under their names: “3cd” for “3d{1,2,0,0,1,1}”."""
        return text

    def level_rank(self, key: str | None) -> int:
        return self._level_ranks[key]

    def rank(self, severity: str | None) -> int:
        return self._severity_ranks[severity]

    def level(self, key: str) -> Level:
        return self.levels[self.level_rank(key)]

    def severity(self, key: str) -> Severity:
        return self.severities[self.rank(key)]

    def strength(self, key: str) -> int:
        """Returns a level's place from the mildest, which is 1, among those of its kind."""
        level = self.level(key)
        return sum(
            other.source == level.source for other in self.levels[: self.level_rank(key) + 1]
        )

    def weaker(self, key: str, steps: int) -> str | None:
        """Returns the level of the same kind that is so many steps milder, if there is one."""
        strength = self.strength(key) - steps
        return self._level_of(strength, self.level(key).source).key if strength > 0 else None

    def area_level(self, strength: int) -> Level:
        return self._level_of(strength, source=False)

    def source_level(self, strength: int) -> Level:
        return self._level_of(strength, source=True)

    def _level_of(self, strength: int, source: bool) -> Level:
        alike = self.levels_of_kind(source=source)
        return alike[min(strength, len(alike)) - 1]

    def levels_of_kind(self, *, source: bool) -> list[Level]:
        """Returns the levels for sources or for areas, or all if it has none of that kind."""
        return [level for level in self.levels if level.source == source] or list(self.levels)

    def column(self, rounds: int) -> int:
        """Returns the index of the first column that is at least as long, or else of the last."""
        fitting = (index for index, length in enumerate(self.columns) if length >= rounds)
        return next(fitting, len(self.columns) - 1)

    def band(self, damage: int) -> str | None:
        return next((band.severity for band in self.bands[::-1] if band.start <= damage), None)

    def injury(self, face: int) -> Injury:
        return next(injury for injury in self.injuries[::-1] if injury.start <= face)

    def stage(self, creep: int, threshold: int) -> CreepStage | None:
        if not creep:
            return None
        return next((s for s in self.stages[::-1] if s.multiple * threshold <= creep), None)

    def mutations_of(self, grade: Grade) -> tuple[Mutation, ...]:
        """Returns a grade's mutations in the order of a die's faces, from 1."""
        return tuple(mutation for mutation in self.mutations if mutation.grade == grade)

    def tone(self, severity: str | None) -> int:
        """Returns a severity's place on the one colour scale: 0 for none, then 1 to 6."""
        if severity is None:
            return 0
        count = len(self.severities)
        # Five severities take the first five tones, so the built-ins colour the same words alike.
        steps = TONES - 1 if count == TONES - 1 else max(count - 1, 1)
        return 1 + self.rank(severity) * (TONES - 1) // steps

    def level_tone(self, key: str) -> int:
        """Returns the tone of its worst cell or, with no grid, of its place among the levels."""
        if not self.columns:
            return 1 + self.level_rank(key) * (TONES - 1) // max(len(self.levels) - 1, 1)
        return max(self.tone(cell) for cell in self.level(key).cells)

    def level_danger(self, key: str) -> int:
        """Returns a number that is higher for a level that does more harm."""
        if not self.columns:
            return self.level_rank(key)
        return sum(self.rank(cell) + 1 for cell in self.level(key).cells)


def problems(rules: Ruleset) -> list[str]:
    """Returns every reason why the engine could not play this ruleset."""
    return [
        *_common_problems(rules),
        *_mutation_problems(rules),
        *mechanic_of(rules).problems(rules),
    ]


def _mutation_problems(rules: Ruleset) -> Iterator[str]:
    for grade, count in Counter(row.grade for row in rules.mutations).items():
        if count > MOST_SIDES:
            yield f"A ruleset has at most {MOST_SIDES} {grade} mutations; this has {count}."
    for name, count in Counter(row.name.strip().casefold() for row in rules.mutations).items():
        if not name:
            yield "All mutations need a name."
        elif count > 1:
            yield f"Two mutations are called “{name}”."


def _common_problems(rules: Ruleset) -> Iterator[str]:
    if not 1 <= len(rules.levels) <= MOST_LEVELS:
        yield f"A ruleset has 1 to {MOST_LEVELS} levels; this has {len(rules.levels)}."
    for noun, rows in (("levels", rules.levels), ("severities", rules.severities)):
        for labels in ([row.name.casefold() for row in rows], [row.key for row in rows]):
            for label, count in Counter(labels).items():
                if count > 1:
                    yield f"Two {noun} are called “{label}”."
            if not all(labels):
                yield f"All {noun} need a name."
    tables = (rules.levels, rules.severities, rules.stages, rules.injuries, rules.mutations)
    names = [rules.name, *(row.name for table in tables for row in table)]
    if any(len(name) > LONGEST_NAME for name in names):
        yield f"A name can be at most {LONGEST_NAME} characters long."
    texts = [rules.source, *(s.text for s in rules.stages), *(i.text for i in rules.injuries)]
    texts += [text for row in rules.severities for text in (row.folk_name, row.symptoms)]
    texts += [text for row in rules.mutations for text in (row.look, row.effect)]
    if any(len(text) > LONGEST_TEXT for text in texts):
        yield f"A description can be at most {LONGEST_TEXT:,} characters long."
