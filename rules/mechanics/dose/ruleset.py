"""A dose ruleset has levels that tick, and stages that the dose reaches."""

import math
import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from rules.dice.expressions import Dice, parse_dice, special_die
from rules.dice.styles import D20, Style, StyleName, style_named
from rules.engine.character import StatBlock
from rules.ruleset import TONES, Level, Ruleset

USUAL_COUNTER = "rads"
USUAL_SAVE = "Con"
Tick = Literal["start", "end"]


class DoseLevel(Level, frozen=True, kw_only=True):
    every: int
    tick: Tick = "start"
    """It says whether the first round of each interval ticks, or the last."""
    gain: str | int
    first: str | int | None = None
    """It is the instant dose, which comes in the first round at this level."""
    dc: int | None = None
    half_on_pass: bool = False
    bad_miss: int | None = None
    bad_gain: str | int | None = None
    at_least: bool = False
    """It raises the dose to its gain, and does not add."""
    reminder: str = ""
    hit_points: int | None = None
    """They are lost at the first save at this level, and at every save in a stage that hurts."""

    def rounds_to_tick(self, count: int) -> int:
        """Returns the rounds until the next tick of someone who has spent `count` at this level."""
        first = 1 if self.tick == "start" else self.every
        return (first - count - 1) % self.every + 1

    def ticks_in(self, count: int, rounds: int) -> int:
        """Returns how many ticks they have in so many more rounds."""
        return (rounds - self.rounds_to_tick(count)) // self.every + 1

    def instant_dose(self, count: int) -> "InstantDose | None":
        """Returns the one that the next round brings to someone with `count` rounds here."""
        if count or not self.first:
            return None
        return InstantDose(self.key, self.name, every=1, gain=self.first)


class InstantDose(DoseLevel, frozen=True, kw_only=True):
    """A level's instant dose is played as one tick that has no save and always adds."""


class Stage(Struct, frozen=True):
    name: str
    at: int = 0
    share: float = 0
    """This share of the character's limit is added to `at`."""
    save: int = 0
    disadvantage: bool = False
    speed: float = 1
    dead: bool = False
    text: str = ""
    hurts: bool = False
    """Every save that is made in this stage costs the level's hit points."""
    reminder: str = ""
    """It is given whenever radiation leaves a character in this stage."""

    def threshold(self, limit: int) -> int:
        """Returns the dose at which it begins, with its share rounded up."""
        # Whole numbers are much quicker than a fraction's arithmetic.
        parts, whole = exactly(self.share).as_integer_ratio()
        return self.at + (parts * limit + whole - 1) // whole


class Recovery(Struct, frozen=True):
    amount: int
    every: int | Literal["rest"]
    """It comes after so many rounds of clear time, or at each rest."""


class DoseRuleset(Ruleset, frozen=True):
    levels: tuple[DoseLevel, ...] = ()
    # The stored name is also that of the disease mechanic's stages.
    stages: tuple[Stage, ...] = ()  # type: ignore[assignment]
    counter: str = USUAL_COUNTER
    """It is the word for what the dose is counted in."""
    save_name: str = USUAL_SAVE
    save_style: StyleName = "over"
    save_dice: str = D20.dice
    """Only the styles over and under roll them."""
    recovery: Recovery | None = None
    naturals: bool = False
    drains_con: bool = False
    is_poison: bool = False
    """Immunity to poison is immunity to radiation."""
    dc_rise: int = 0
    rise_on: Literal["save", "pass"] = "save"
    dice: dict[str, tuple[int, ...]] = {}
    """It holds the special dice by name, with what each side counts for."""
    left_to_table: str = ""
    """It says what the game has that the app does not play."""

    @cached_property
    def style(self) -> Style:
        return style_named(self.save_style, self.save_dice)

    def is_immune(self, stats: StatBlock) -> bool:
        return stats.immune or (self.is_poison and stats.poison == "immune")

    def level(self, key: str) -> DoseLevel:
        return self.levels[self.level_rank(key)]

    def worst(self, keys: Collection[str]) -> DoseLevel:
        return self.levels[max(map(self.level_rank, keys))]

    def read_dice(self, text: str | int) -> Dice:
        typed = str(text)
        spelled = typed.lower()
        for name, values in self.dice.items():
            die = special_die(values)
            # An “x” that follows multiplies.
            spelled = re.sub(rf"(?<![a-z]){re.escape(name.lower())}(?![a-wyz0-9{{])", die, spelled)
        return parse_dice(typed if spelled == typed.lower() else spelled)

    def name_dice(self, text: str) -> str:
        for name, values in self.dice.items():
            text = text.replace(special_die(values), name)
        return text

    def thresholds(self, stats: StatBlock) -> list[int]:
        limit = stats.limit or stats.con
        return [stage.threshold(limit) for stage in self.stages]

    def next_threshold(self, stats: StatBlock, dose: int) -> int | None:
        return min((at for at in self.thresholds(stats) if at > dose), default=None)

    def stage_number(self, stats: StatBlock, dose: int) -> int:
        """Returns the number of the stage in force, from 1. With none, it is 0."""
        return stage_number_among(self.thresholds(stats), dose)

    def stage_numbered(self, number: int) -> Stage | None:
        return self.stages[number - 1] if number else None

    def stage_of(self, stats: StatBlock, dose: int) -> Stage | None:
        return self.stage_numbered(self.stage_number(stats, dose))

    def kills(self, stats: StatBlock, dose: int) -> bool:
        stage = self.stage_of(stats, dose)
        return stage is not None and stage.dead

    def stage_tone(self, number: int) -> int:
        """Returns a stage's place on the one colour scale, whose last is kept for death."""
        stage = self.stage_numbered(number)
        if not stage or stage.dead:
            return TONES if stage else 0
        return min(TONES - 1, math.ceil(number * (TONES - 1) / self.living_stages))

    @property
    def living_stages(self) -> int:
        return sum(not stage.dead for stage in self.stages)

    @property
    def has_saves(self) -> bool:
        return any(level.dc is not None for level in self.levels)

    @property
    def has_shares(self) -> bool:
        """Returns whether any stage starts at a share of a character's limit."""
        return any(stage.share for stage in self.stages)

    @property
    def rest_recovers(self) -> int:
        return self.recovery.amount if self.recovery and self.recovery.every == "rest" else 0

    @property
    def recovery_interval(self) -> int | None:
        """Returns the rounds of clear time between recoveries, if they go by time."""
        every = self.recovery.every if self.recovery else None
        return every if isinstance(every, int) else None


def dose_rules(rules: Ruleset) -> DoseRuleset:
    assert isinstance(rules, DoseRuleset)
    return rules


def usual_tick(*, has_save: bool) -> Tick:
    """Returns when a level ticks by default: a save on exposure, a rate once its time is spent."""
    return "start" if has_save else "end"


def stage_number_among(thresholds: Sequence[int], dose: int) -> int:
    return max((n for n, at in enumerate(thresholds, start=1) if at <= dose), default=0)


@lru_cache(maxsize=256)
def exactly(decimal: float) -> Fraction:
    """Returns a decimal as it was written, so that a tenth of 30 is not rounded up to 4."""
    return Fraction(str(decimal))
