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
    """Exposed rounds at any level."""
    unsettled: bool = False
    severity: str | None = None
    """The worst severity settled so far."""
    peak: str | None = None
    """The highest level settled so far."""
    given: int = 0
    """The harm that the day's settlings have given."""


class GridCharacter(Character):
    day: ExposureDay | None = None
    symptoms: str | None = None
    """The severity whose symptoms the character feels."""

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
            totals: Counter[str] = Counter()
            for level, rounds in day.totals.items():
                totals[levels.get(level, level)] += rounds
            day.totals = {level: min(rounds, day.rounds) for level, rounds in totals.items()}
            day.peak = levels.get(day.peak or "", day.peak)
            day.severity = severities.get(day.severity or "", day.severity)

    def correct(self, correction: Correct, now: int) -> None:
        if not correction.totals:
            return
        day = self.day or ExposureDay(ends=now + DAY)
        added = sum(n - day.totals.get(level, 0) for level, n in correction.totals.items())
        day.totals = {level: n for level, n in (day.totals | correction.totals).items() if n}
        day.rounds = min(DAY, max([day.rounds + added, *day.totals.values()]))
        day.unsettled = day.unsettled or added > 0
        self.day = day if day.totals else None
