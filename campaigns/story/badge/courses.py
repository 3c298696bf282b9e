"""A sickness as a badge tells it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from campaigns.core.presenters.phrases import Phrase, Reminder, Tag, Working
from campaigns.core.registry import display_of
from campaigns.journal.chronicle.sicknesses import Sickness
from campaigns.journal.entries import Line, chain_phrase, chains_of
from rules.ruleset import Ruleset
from rules.units.clock import format_clock, format_past, plural

MOST_LINES = 24


@dataclass(frozen=True)
class Course:
    name: Tag
    outcome: str
    lines: list[Line]
    """Of a long one, these are its start and its end."""


def course_of(sickness: Sickness) -> Course:
    lines, half = list(_lines(sickness)), MOST_LINES // 2
    if len(lines) > MOST_LINES + 1:
        gap = Line("", "", [f"{plural(len(lines) - MOST_LINES, 'more line')} in between"])
        lines = [*lines[:half], gap, *lines[-half:]]
    outcome = _outcome(sickness)
    if sickness.revival:
        outcome += f" They were brought back to life on {format_clock(sickness.revival.at)}."
    return Course(sickness.name, outcome, lines)


def standing(rules: Ruleset, numbers: Mapping[str, int]) -> str:
    """Returns words such as “Con 9, Creep 2”."""
    series = display_of(rules).status.series(rules, dark=False)
    return ", ".join(f"{label} {numbers[key]:,}" for label, key in series.items())


def _outcome(sickness: Sickness) -> str:
    began = format_clock(sickness.beginning.at)
    start = f"From {began}"
    if sickness.first_name != sickness.name:
        start = f"It began as {sickness.first_name.text} on {began}"
    if not sickness.ending:
        return f"{start}. It is not yet over."
    if sickness.ending == "other death":
        return f"{start}. It lasted until their death."
    after = f" after {format_past(sickness.rounds)}" if sickness.rounds else ""
    return f"{start}. {'Fatal' if sickness.ending == 'death' else 'Over'}{after}."


def _lines(sickness: Sickness) -> Iterator[Line]:
    for rules, facts in groupby(sickness.events, key=lambda fact: fact.rules):
        for chain in chains_of(rules, (fact.what for fact in facts)):
            parts = chain_phrase(rules, chain)
            result: Phrase = [part for part in parts if not isinstance(part, Working | Reminder)]
            now = standing(rules, chain[-1].numbers)
            yield Line("", format_clock(chain[0].at), [*result, Working([now])])
