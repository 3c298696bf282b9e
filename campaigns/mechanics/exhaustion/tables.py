from campaigns.core.displays import TablesDisplay
from campaigns.core.presenters.figures import Grid
from campaigns.core.presenters.phrases import Phrase, severity_tag
from campaigns.mechanics.exhaustion.editor import EDITOR_TABLES
from campaigns.mechanics.grid.tables import exposure_grid, sickness_grid, symptom_grid
from rules.mechanics.exhaustion.book import ExhaustionBook
from rules.ruleset import Ruleset
from rules.units.words import ranges_from


class ExhaustionTables(TablesDisplay):
    rulings_template = "mechanics/exhaustion/rulings.html"
    editor_template = "mechanics/exhaustion/editor.html"
    editor_tables = EDITOR_TABLES

    def grids(self, rules: Ruleset) -> list[Grid]:
        headings = ["Pass", "Failure", "Critical failure"]
        sickness = sickness_grid(rules, headings, ExhaustionBook().write)
        return [
            exposure_grid(rules),
            sickness,
            _damage_grid(rules),
            symptom_grid(rules),
            _injury_grid(rules),
        ]


def _damage_grid(rules: Ruleset) -> Grid:
    spans = ranges_from([band.start for band in rules.bands])
    rows: list[list[Phrase]] = [
        [[span], [severity_tag(rules, band.severity)]]
        for span, band in zip(spans, rules.bands, strict=True)
    ]
    return Grid("Radiation damage", ["Damage", "Severity"], rows)


def _injury_grid(rules: Ruleset) -> Grid:
    spans = ranges_from([injury.start for injury in rules.injuries], highest=20)
    rows: list[list[Phrase]] = [
        [[span], [injury.name], [injury.text]]
        for span, injury in zip(spans, rules.injuries, strict=True)
    ]
    return Grid("Lingering injuries", ["d20", "Injury", "Effect"], rows)
