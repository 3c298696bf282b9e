"""Adds rounds to an exposure day, and looks the day up in the table."""

from collections.abc import Collection, Mapping

from msgspec import Struct, structs

from rules.engine.state import MixedLevels
from rules.mechanics.grid.character import ExposureDay
from rules.ruleset import Ruleset


class DecidingCell(Struct, frozen=True, forbid_unknown_fields=True):
    """It is the cell that decides a day's severity."""

    level: str
    rounds: int
    column: int
    """It is the column's length in rounds."""
    severity: str | None


def accrue(rules: Ruleset, day: ExposureDay, levels: Collection[str], rounds: int) -> None:
    worst = rules.worst_level(levels)
    for level in levels:
        day.totals[level] = day.totals.get(level, 0) + rounds
        if level != worst:
            day.outshone[level] = day.outshone.get(level, 0) + rounds
    day.rounds += rounds
    day.unsettled = True


def highest_level(rules: Ruleset, day: ExposureDay) -> str:
    return max(day.totals, key=rules.level_rank)


def read(rules: Ruleset, mixed: MixedLevels, day: ExposureDay) -> DecidingCell:
    levels = [highest_level(rules, day)] if mixed == "highest" else day.totals
    readings = (
        look_up(rules, level, day.rounds if mixed == "pooled" else day.totals[level])
        for level in levels
    )
    return max(readings, key=lambda cell: (rules.rank(cell.severity), rules.level_rank(cell.level)))


def look_up(rules: Ruleset, level: str, rounds: int) -> DecidingCell:
    column = rules.column(rounds)
    return DecidingCell(level, rounds, rules.columns[column], rules.level(level).cells[column])


def worse_in(
    rules: Ruleset, mixed: MixedLevels, day: ExposureDay, ends: Mapping[str, float], clock: int
) -> tuple[int, str] | None:
    """Returns how many more rounds worsen the day before it ends, and to what.
    `ends` has each level that reaches them, with the time until which it does."""
    now = rules.rank(read(rules, mixed, day).severity)
    most = min(day.ends, max(ends.values(), default=clock)) - clock
    totals = {day.rounds, *(day.totals.get(level, 0) for level in ends)}
    steps = {1, *(column + 1 - total for column in rules.columns for total in totals)}
    for rounds in sorted(step for step in steps if 0 < step <= most):
        later = structs.replace(day, totals=dict(day.totals), outshone={})
        accrue(rules, later, [key for key, end in ends.items() if end >= clock + rounds], rounds)
        severity = read(rules, mixed, later).severity
        if severity and rules.rank(severity) > now:
            return rounds, severity
    return None
