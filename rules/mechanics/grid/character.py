"""A character's exposure adds up over a day, which is looked up in the grid."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct, structs

from rules.actions.correction import Correct
from rules.engine.character import Character
from rules.engine.state import MixedLevels
from rules.engine.timers import Timer, clearing, kept_in
from rules.ruleset import Ruleset
from rules.units.clock import DAY


class DecidingCell(Struct, frozen=True, forbid_unknown_fields=True):
    """It is the cell that decides a day's severity."""

    level: str
    rounds: int
    column: int
    """It is the column's length in rounds."""
    severity: str | None


def look_up(rules: Ruleset, level: str, rounds: int) -> DecidingCell:
    column = rules.column(rounds)
    return DecidingCell(level, rounds, rules.columns[column], rules.level(level).cells[column])


class ExposureDay(Struct, omit_defaults=True, forbid_unknown_fields=True):
    ends: int
    totals: dict[str, int] = {}
    rounds: int = 0
    """It counts exposed rounds at any level."""
    unsettled: bool = False
    severity: str | None = None
    """This is the worst severity settled so far."""
    peak: str | None = None
    """This is the highest level settled so far."""
    given: int = 0
    """This is the harm that the day's settlings have given."""
    outshone: dict[str, int] = {}
    """In this many rounds of each total, a worse level reached them too."""

    @property
    def times(self) -> dict[str, int] | None:
        """Returns the rounds by level, each counted once, at its worst. It is None if that is not
        known, as after a correction, which does not say which rounds overlap."""
        left = {level: total - self.outshone.get(level, 0) for level, total in self.totals.items()}
        times = {level: rounds for level, rounds in left.items() if rounds > 0}
        return times if sum(times.values()) == self.rounds else None

    def add(self, rules: Ruleset, levels: Collection[str], rounds: int) -> None:
        worst = rules.worst_level(levels)
        for level in levels:
            self.totals[level] = self.totals.get(level, 0) + rounds
            if level != worst:
                self.outshone[level] = self.outshone.get(level, 0) + rounds
        self.rounds += rounds
        self.unsettled = True

    def highest_level(self, rules: Ruleset) -> str:
        return max(self.totals, key=rules.level_rank)

    def deciding_cell(self, rules: Ruleset, mixed: MixedLevels) -> DecidingCell:
        levels = [self.highest_level(rules)] if mixed == "highest" else self.totals
        cells = (
            look_up(rules, level, self.rounds if mixed == "pooled" else self.totals[level])
            for level in levels
        )
        return max(cells, key=lambda c: (rules.rank(c.severity), rules.level_rank(c.level)))

    def worse_in(
        self, rules: Ruleset, mixed: MixedLevels, ends: Mapping[str, float], clock: int
    ) -> tuple[int, str] | None:
        """Returns how many more rounds worsen the day before it ends, and to what.
        `ends` has each level that reaches them, with the time until which it does."""
        now = rules.rank(self.deciding_cell(rules, mixed).severity)
        most = min(self.ends, max(ends.values(), default=clock)) - clock
        totals = {self.rounds, *(self.totals.get(level, 0) for level in ends)}
        steps = {1, *(column + 1 - total for column in rules.columns for total in totals)}
        for rounds in sorted(step for step in steps if 0 < step <= most):
            later = structs.replace(self, totals=dict(self.totals), outshone={})
            later.add(rules, [key for key, end in ends.items() if end >= clock + rounds], rounds)
            severity = later.deciding_cell(rules, mixed).severity
            if severity and rules.rank(severity) > now:
                return rounds, severity
        return None


class GridCharacter(Character):
    day: ExposureDay | None = None
    symptoms: str | None = None
    """The character feels the symptoms of this severity."""

    def harm_timers(self) -> Iterator[Timer]:
        if self.day:
            yield kept_in(self.day, "ends", kind="day", cancel=clearing(self, "day"))

    def die(self) -> None:
        super().die()
        self.symptoms = None

    @property
    def unsettled(self) -> bool:
        return self.day is not None and self.day.unsettled

    @property
    def totals(self) -> dict[str, int]:
        return self.day.totals if self.day else {}

    def levels_in_use(self) -> set[str]:
        keys = super().levels_in_use() | self.totals.keys()
        if self.day and self.day.peak:
            keys.add(self.day.peak)
        return keys

    def severities_in_use(self) -> set[str]:
        settled = self.day.severity if self.day else None
        return {key for key in (self.symptoms, settled) if key}

    def replace_keys(self, levels: Mapping[str, str], severities: Mapping[str, str]) -> None:
        super().replace_keys(levels, severities)
        self.symptoms = severities.get(self.symptoms or "", self.symptoms)
        if day := self.day:
            totals = _merged(day.totals, levels)
            times = _merged(day.times or day.totals, levels)
            day.totals = {level: min(rounds, day.rounds) for level, rounds in totals.items()}
            day.outshone = dict(Counter(day.totals) - times)
            day.peak = levels.get(day.peak or "", day.peak)
            day.severity = severities.get(day.severity or "", day.severity)

    def correct(self, correction: Correct, now: int) -> None:
        if not correction.totals:
            return
        day = self.day or ExposureDay(ends=now + DAY)
        added = sum(n - day.totals.get(level, 0) for level, n in correction.totals.items())
        day.totals = {level: n for level, n in (day.totals | correction.totals).items() if n}
        day.outshone = dict(Counter(day.outshone) & Counter(day.totals))
        day.rounds = min(DAY, max([day.rounds + added, *day.totals.values()]))
        day.unsettled = day.unsettled or added > 0
        self.day = day if day.totals else None


def _merged(rounds: Mapping[str, int], new_keys: Mapping[str, str]) -> Counter[str]:
    merged: Counter[str] = Counter()
    for level, count in rounds.items():
        merged[new_keys.get(level, level)] += count
    return merged
