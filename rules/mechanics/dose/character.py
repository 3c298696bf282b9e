"""A character holds a dose, and may have some protection against each gain."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from rules.actions.correction import Correct
from rules.dice.cup import Test
from rules.engine.character import Character, StatBlock
from rules.engine.timers import Timer
from rules.gear import Gear, with_gear
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, InstantDose
from rules.ruleset import Level


class Protection(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    reduction: int = 0
    resistance: int = 0
    modifiers: tuple[tuple[str, int], ...] = ()
    """Gear adds these to a save."""
    advantages: tuple[str, ...] = ()

    def lets_through(self, amount: int) -> int:
        return max(0, amount - self.reduction) * (100 - self.resistance) // 100


def protection_of(stats: StatBlock, gear: Sequence[Gear]) -> Protection:
    save = with_gear(Test(0), gear)
    return Protection(
        stats.reduction + sum(item.reduction for item in gear),
        min(100, stats.resistance + sum(item.resistance for item in gear)),
        save.modifiers,
        save.advantages,
    )


def protection_at(character: Character, clock: int, level: Level) -> Protection:
    """Returns their protection in an exposed round that starts then. No shield covers them, so
    all their gear works, though what is worn is no help against a level that is inside them."""
    lasting = [item for item in character.gear if item.until is None or item.until > clock]
    if any(one.level == level.key and one.ends > clock for one in character.intakes):
        lasting = [item for item in lasting if item.gear.doses]
    return protection_of(character.stats, [item.gear for item in lasting if item.in_effect])


class DueTicks(Struct, forbid_unknown_fields=True):
    """These ticks belong to the rounds just past. They are stored only while dice are owed."""

    level: str
    ticks: int
    protection: Protection
    """It is as it was in those rounds, though a medicine may wear off at their end."""
    first: bool = False
    """This says whether the level's instant dose comes before them."""


class DoseCharacter(Character):
    dose: int = 0
    counts: dict[str, int] = {}
    """These are the rounds at each level, since they last started afresh."""
    rises: int = 0
    clear_since: int | None = None
    due: DueTicks | None = None

    @property
    def numbers(self) -> dict[str, int]:
        return {"dose": self.dose}

    def rounds_to_tick(self, level: DoseLevel) -> int:
        return level.rounds_to_tick(self.counts.get(level.key, 0))

    def instant_dose(self, level: DoseLevel) -> InstantDose | None:
        return level.instant_dose(self.counts.get(level.key, 0))

    def rounds_to_recovery(self, rules: DoseRuleset, now: int) -> int | None:
        """Returns the wait if they stay clear, or None if they have nothing that time removes."""
        interval = rules.recovery_interval
        if not (interval and self.dose) or self.clear_since is None:
            return None
        return interval - (now - self.clear_since) % interval

    def harm_timers(self) -> Iterator[Timer]:
        if self.clear_since is not None:
            yield Timer("clear", None, holder=self, fields=("clear_since",), cancel=self._stop)

    def _stop(self) -> None:
        self.counts = {}
        self.clear_since = None
        self.due = None

    def die(self) -> None:
        super().die()
        self.warned = False

    def levels_in_use(self) -> set[str]:
        return super().levels_in_use() | self.counts.keys()

    def replace_keys(self, levels: Mapping[str, str], severities: Mapping[str, str]) -> None:
        super().replace_keys(levels, severities)
        counts: Counter[str] = Counter()
        for key, rounds in self.counts.items():
            counts[levels.get(key, key)] += rounds
        self.counts = dict(counts)

    def noticeable(self) -> object:
        """Returns nothing, as a count is never felt. A change of stage is an event of its own."""
        return None

    def correct(self, correction: Correct, now: int) -> None:
        """Starts their clear time if none is running, or they would never recover."""
        if self.clear_since is None and (self.dose or self.rises):
            self.clear_since = now
