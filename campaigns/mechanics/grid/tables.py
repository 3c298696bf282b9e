from collections.abc import Callable, Sequence

from campaigns.core.presenters.figures import Grid
from campaigns.core.presenters.phrases import Phrase, Tag, severity_tag
from rules.ruleset import Ruleset, Severity
from rules.units.clock import format_span


def exposure_grid(rules: Ruleset) -> Grid:
    rows: list[list[Phrase]] = [
        [[level.name], *(_cell(severity_tag(rules, cell)) for cell in level.cells)]
        for level in rules.levels
    ]
    return Grid("Exposure", ["Level", *map(format_span, rules.columns)], rows)


def sickness_grid(
    rules: Ruleset, header: list[str], results: Callable[[Severity], Sequence[str]]
) -> Grid:
    rows: list[list[Phrase]] = [
        [[severity_tag(rules, row.key)], [str(row.dc)], *map(_cell, results(row))]
        for row in rules.severities
    ]
    return Grid("Sickness", ["Severity", "DC", *header], rows)


def symptom_grid(rules: Ruleset) -> Grid:
    rows: list[list[Phrase]] = [
        [[severity_tag(rules, row.key)], [row.folk_name], [row.symptoms]]
        for row in rules.severities
        if row.folk_name or row.symptoms
    ]
    return Grid("Symptoms", ["Severity", "Folk name", "To narrate"], rows)


def _cell(content: str | Tag) -> Phrase:
    return [content]
