"""Shows the exhaustion mechanic's tables on the Rules page and in the ruleset editor."""

from campaigns.core.displays import TablesDisplay
from campaigns.core.forms.editor_fields import NameField, NumberField, ProseField, SeverityField
from campaigns.core.forms.editor_tables import RowForm, Table, table
from campaigns.core.presenters.graphics import Grid
from campaigns.core.presenters.phrases import severity_tag
from campaigns.mechanics.grid import tables
from rules.dice.expressions import LARGEST_CONSTANT
from rules.mechanics.exhaustion.book import ExhaustionBook
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION
from rules.ruleset import MOST_ROWS, MOST_SEVERITIES, Ruleset
from rules.units.words import ranges_from


class ExhaustionForm(tables.SeverityForm):
    pass_levels = NumberField(0, FATAL_EXHAUSTION, label="Exhaustion if passed", initial=0)
    fail_levels = NumberField(0, FATAL_EXHAUSTION, label="Exhaustion if failed", initial=1)
    critical_levels = NumberField(0, FATAL_EXHAUSTION, label="Exhaustion if critical", initial=1)


class BandForm(RowForm):
    noun = "damage band"
    named_by = "start"
    sorted_by = "start"
    start = NumberField(0, LARGEST_CONSTANT, label="Lowest damage")

    def fit_fields(self) -> None:
        chosen = self.initial.get("severity", "")
        self.fields["severity"] = SeverityField(tables.severity_scale(self.draft), chosen)


class InjuryForm(RowForm):
    noun = "injury"
    sorted_by = "start"
    start = NumberField(1, 20, label="Lowest d20 roll")
    name = NameField()
    text = ProseField(label="What it does")


class InjuryTable(Table):
    def clean(self) -> None:
        super().clean()
        if self.forms and self.forms_with("start") == self.forms:
            lowest = min(self.forms, key=lambda form: form.cleaned_data["start"])
            if lowest.cleaned_data["start"] != 1:
                lowest.add_error("start", "One injury must start at 1, to cover the d20.")


class ExhaustionTables(TablesDisplay):
    rulings_template = "mechanics/exhaustion/rulings.html"
    editor_template = "mechanics/exhaustion/editor.html"
    editor_tables = {
        **tables.GRID_TABLES,
        "severities": table(ExhaustionForm, MOST_SEVERITIES, least=1),
        "bands": table(BandForm, MOST_ROWS),
        "injuries": table(InjuryForm, MOST_ROWS, base=InjuryTable),
    }

    def grids(self, rules: Ruleset) -> list[Grid]:
        headings = ["Pass", "Failure", "Critical failure"]
        return [
            tables.exposure_grid(rules),
            tables.sickness_grid(rules, headings, ExhaustionBook().write),
            _damage_grid(rules),
            tables.symptom_grid(rules),
            _injury_grid(rules),
        ]


def _damage_grid(rules: Ruleset) -> Grid:
    spans = ranges_from([band.start for band in rules.bands])
    tags = [severity_tag(rules, band.severity) for band in rules.bands]
    return tables.grid_of("Radiation damage", ["Damage", "Severity"], zip(spans, tags, strict=True))


def _injury_grid(rules: Ruleset) -> Grid:
    spans = ranges_from([injury.start for injury in rules.injuries], highest=20)
    rows = ((span, one.name, one.text) for span, one in zip(spans, rules.injuries, strict=True))
    return tables.grid_of("Lingering injuries", ["d20", "Injury", "Effect"], rows)
