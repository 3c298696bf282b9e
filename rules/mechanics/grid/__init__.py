"""Disease and exhaustion both look exposure up in a grid of level by time. This checks that a
grid is playable. Stored tables have the columns of both mechanics."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from rules.dice.expressions import parse_dice
from rules.errors import RuleError
from rules.mechanics.grid.harm import G, HarmlessGrid
from rules.mechanics.protocol import Mechanic
from rules.ruleset import (
    HIGHEST_DC,
    MOST_COLUMNS,
    MOST_CON_DAMAGE,
    MOST_ROWS,
    MOST_SEVERITIES,
    Ruleset,
)
from rules.units.clock import DAY, YEAR, format_span


class GridMechanic(Mechanic[G]):
    harmless = HarmlessGrid()

    def problems(self, rules: Ruleset) -> Iterator[str]:
        for check in (_shape, _cells, _results, _lookups):
            yield from check(rules)

    def oddities(self, rules: Ruleset) -> Iterator[str]:
        """Yields each place where more radiation does less harm."""
        spans = [format_span(column) for column in rules.columns]
        for level in rules.levels:
            for (shorter, a), (longer, b) in pairwise(zip(spans, level.cells, strict=True)):
                if rules.rank(b) < rules.rank(a):
                    yield f"At {level.name}, {longer} is milder than {shorter}."
        for source in (False, True):
            for lower, higher in pairwise(
                level for level in rules.levels if level.source == source
            ):
                for span, a, b in zip(spans, lower.cells, higher.cells, strict=True):
                    if rules.rank(b) < rules.rank(a):
                        yield f"For {span}, {higher.name} is milder than {lower.name}."


def _shape(rules: Ruleset) -> Iterator[str]:
    for noun, count, least, most in (
        ("time columns", len(rules.columns), 1, MOST_COLUMNS),
        ("severities", len(rules.severities), 1, MOST_SEVERITIES),
        ("damage bands", len(rules.bands), 0, MOST_ROWS),
        ("Creep stages", len(rules.stages), 0, MOST_ROWS),
        ("injuries", len(rules.injuries), 0, MOST_ROWS),
    ):
        if not least <= count <= most:
            yield f"A ruleset has {least} to {most} {noun}; this has {count}."
    if not _rising(rules.columns):
        yield "Each time column must be longer than the one before it."
    if any(not 1 <= column <= DAY for column in rules.columns):
        yield "A time column runs from 1 round to 1 day, since totals start again each day."


def _cells(rules: Ruleset) -> Iterator[str]:
    known = {None, *(severity.key for severity in rules.severities)}
    for level in rules.levels:
        if len(level.cells) != len(rules.columns):
            yield f"{level.name} has {len(level.cells)} cells for {len(rules.columns)} columns."
        for missing in sorted(map(str, set(level.cells) - known)):
            yield f"{level.name} gives “{missing}”, which is not one of the severities."
        yield from _dice(f"{level.name}’s Creep", level.creep, MOST_CON_DAMAGE)
    for band in rules.bands:
        if band.severity not in known:
            yield f"Damage from {band.start} gives “{band.severity}”, which is not a severity."


def _results(rules: Ruleset) -> Iterator[str]:
    for severity in rules.severities:
        name = severity.name
        if not 1 <= severity.dc <= HIGHEST_DC:
            yield f"{name}’s DC must be from 1 to {HIGHEST_DC}."
        levels = (severity.pass_levels, severity.fail_levels, severity.critical_levels)
        if any(not 0 <= count <= 6 for count in levels):
            yield f"{name} can give 0 to 6 levels of exhaustion."
        yield from _dice(f"{name}’s damage on a pass", severity.pass_damage, MOST_CON_DAMAGE)
        yield from _dice(f"{name}’s damage on a failure", severity.fail_damage, MOST_CON_DAMAGE)
        if not 1 <= severity.incubation_unit <= YEAR:
            yield f"{name}’s incubation needs a unit of time."
        else:
            longest = YEAR // severity.incubation_unit
            yield from _dice(f"{name}’s incubation", severity.incubation, longest)


def _lookups(rules: Ruleset) -> Iterator[str]:
    for noun, starts in (
        ("damage band", [band.start for band in rules.bands]),
        ("Creep stage", [stage.multiple for stage in rules.stages]),
        ("injury", [injury.start for injury in rules.injuries]),
    ):
        if not _rising([-1, *starts]):
            yield f"Each {noun} must start above the one before it, and none below 0."
    if rules.injuries and (rules.injuries[0].start != 1 or rules.injuries[-1].start > 20):
        yield "The injuries must cover a d20: the first starts at 1, and none above 20."


def _dice(label: str, text: str, highest: int) -> Iterator[str]:
    try:
        if parse_dice(text).high > highest:
            yield f"{label} can be at most {highest:,}."
    except RuleError as error:
        yield f"{label}: {error}"


def _rising(numbers: Sequence[int]) -> bool:
    return all(before < after for before, after in pairwise(numbers))
