from itertools import zip_longest

from campaigns.mechanics.exhaustion.editor import EDITOR_TABLES
from campaigns.mechanics.grid.tables import exposure_grid, sickness_grid, symptom_grid
from campaigns.mechanics.protocol import TablesDisplay
from campaigns.presenters.phrases import Phrase, severity_tag
from campaigns.presenters.rulebook import Grid
from rules.ruleset import Ruleset, Severity
from rules.units.clock import plural


class ExhaustionTables(TablesDisplay):
    rulings_template = "mechanics/exhaustion/rulings.html"
    editor_template = "mechanics/exhaustion/editor.html"
    editor_tables = EDITOR_TABLES

    def grids(self, rules: Ruleset) -> list[Grid]:
        sickness = sickness_grid(rules, ["Pass", "Failure", "Critical failure"], _results)
        return [
            exposure_grid(rules),
            sickness,
            _damage_grid(rules),
            symptom_grid(rules),
            _injury_grid(rules),
        ]


def _results(severity: Severity) -> list[str]:
    levels = (severity.pass_levels, severity.fail_levels, severity.critical_levels)
    return [plural(count, "level") if count else "—" for count in levels]


def _damage_grid(rules: Ruleset) -> Grid:
    spans = _spans([band.start for band in rules.bands], None)
    rows: list[list[Phrase]] = [
        [[span], [severity_tag(rules, band.severity)]]
        for span, band in zip(spans, rules.bands, strict=True)
    ]
    return Grid("Radiation damage", ["Damage", "Severity"], rows)


def _injury_grid(rules: Ruleset) -> Grid:
    spans = _spans([injury.start for injury in rules.injuries], 20)
    rows: list[list[Phrase]] = [
        [[span], [injury.name], [injury.text]]
        for span, injury in zip(spans, rules.injuries, strict=True)
    ]
    return Grid("Lingering injuries", ["d20", "Injury", "Effect"], rows)


def _spans(starts: list[int], last: int | None) -> list[str]:
    ends = zip_longest(starts, (start - 1 for start in starts[1:]), fillvalue=last)
    return [f"{a}+" if b is None else str(a) if a == b else f"{a}–{b}" for a, b in ends]
