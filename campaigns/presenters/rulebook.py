"""A campaign's own tables, for the rules page."""

from dataclasses import dataclass
from itertools import zip_longest

from campaigns.presenters.phrases import Phrase, Tag, severity_tag
from rules.dice.expressions import parse_dice
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY, UNIT_NAMES, format_span, plural


@dataclass(frozen=True)
class Grid:
    title: str
    header: list[str]
    rows: list[list[Phrase]]


def grids(rules: Ruleset) -> list[Grid]:
    found = [exposure_grid(rules), sickness_grid(rules), damage_grid(rules)]
    found += [_symptom_grid(rules), stage_grid(rules), injury_grid(rules)]
    return [grid for grid in found if grid.rows]


def exposure_grid(rules: Ruleset) -> Grid:
    creep = rules.mechanic == "disease"
    rows: list[list[Phrase]] = []
    for level in rules.levels:
        rows.append([[level.name], *(_cell(severity_tag(rules, cell)) for cell in level.cells)])
        if creep:
            rows[-1].append([str(parse_dice(level.creep))])
    return Grid("Exposure", ["Level", *map(format_span, rules.columns), *["Creep"] * creep], rows)


def sickness_grid(rules: Ruleset) -> Grid:
    if rules.mechanic == "disease":
        header, results = ["Incubation", "Damage on a pass", "Damage on a failure"], _disease
    else:
        header, results = ["Pass", "Failure", "Critical failure"], _exhaustion
    rows: list[list[Phrase]] = [
        [[severity_tag(rules, row.key)], [str(row.dc)], *map(_cell, results(row))]
        for row in rules.severities
    ]
    return Grid("Sickness", ["Severity", "DC", *header], rows)


def _disease(severity: Severity) -> list[str]:
    failure = f"{parse_dice(severity.fail_damage)} Con" + ", 1 as drain" * severity.drain
    return [incubation_text(severity), f"{parse_dice(severity.pass_damage)} Con", failure]


def incubation_text(severity: Severity) -> str:
    dice, unit = parse_dice(severity.incubation), severity.incubation_unit
    if not dice.terms:
        return format_span(max(1, dice.constant * unit))
    return f"{dice} {UNIT_NAMES[unit]}s" if unit in UNIT_NAMES else f"{dice} × {unit / DAY:g} days"


def _exhaustion(severity: Severity) -> list[str]:
    levels = (severity.pass_levels, severity.fail_levels, severity.critical_levels)
    return [plural(count, "level") if count else "—" for count in levels]


def damage_grid(rules: Ruleset) -> Grid:
    spans = _spans([band.start for band in rules.bands], None)
    rows: list[list[Phrase]] = [
        [[span], [severity_tag(rules, band.severity)]]
        for span, band in zip(spans, rules.bands, strict=True)
    ]
    return Grid("Radiation damage", ["Damage", "Severity"], rows)


def _symptom_grid(rules: Ruleset) -> Grid:
    rows: list[list[Phrase]] = [
        [[severity_tag(rules, row.key)], [row.folk_name], [row.symptoms]]
        for row in rules.severities
        if row.folk_name or row.symptoms
    ]
    return Grid("Symptoms", ["Severity", "Folk name", "To narrate"], rows)


def stage_grid(rules: Ruleset) -> Grid:
    rows: list[list[Phrase]] = [
        [[f"{s.multiple}× the threshold" if s.multiple else "Any Creep"], [s.name], [s.text or "—"]]
        for s in rules.stages
    ]
    return Grid("Creep stages", ["From", "Stage", "Effect"], rows)


def injury_grid(rules: Ruleset) -> Grid:
    spans = _spans([injury.start for injury in rules.injuries], 20)
    rows: list[list[Phrase]] = [
        [[span], [injury.name], [injury.text]]
        for span, injury in zip(spans, rules.injuries, strict=True)
    ]
    return Grid("Lingering injuries", ["d20", "Injury", "Effect"], rows)


def _cell(content: str | Tag) -> Phrase:
    return [content]


def _spans(starts: list[int], last: int | None) -> list[str]:
    ends = zip_longest(starts, (start - 1 for start in starts[1:]), fillvalue=last)
    return [f"{a}+" if b is None else str(a) if a == b else f"{a}–{b}" for a, b in ends]
