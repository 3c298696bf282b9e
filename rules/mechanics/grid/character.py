from collections import Counter
from collections.abc import Iterator, Mapping

from msgspec import Struct

from rules.actions.correction import Correct
from rules.engine.state import Character
from rules.engine.timers import Timer, clearing, kept_in
from rules.units.clock import DAY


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
