"""These are the ruleset editor's forms for the exhaustion mechanic."""

from campaigns.core.forms.editor_fields import NameField, NumberField, ProseField, SeverityField
from campaigns.core.forms.editor_tables import RowForm, Table, table
from campaigns.mechanics.grid.editor import GRID_TABLES, SeverityForm, severity_scale
from rules.dice.expressions import LARGEST_CONSTANT
from rules.homebrew.validation import MOST_ROWS, MOST_SEVERITIES
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION


class ExhaustionForm(SeverityForm):
    pass_levels = NumberField(0, FATAL_EXHAUSTION, label="Levels if passed", initial=0)
    fail_levels = NumberField(0, FATAL_EXHAUSTION, label="Levels if failed", initial=1)
    critical_levels = NumberField(0, FATAL_EXHAUSTION, label="Levels if critical", initial=1)


class BandForm(RowForm):
    noun = "damage band"
    named_by = "start"
    sorted_by = "start"
    start = NumberField(0, LARGEST_CONSTANT, label="From damage")

    def fit_fields(self) -> None:
        chosen = self.initial.get("severity", "")
        self.fields["severity"] = SeverityField(severity_scale(self.draft), chosen)


class InjuryForm(RowForm):
    noun = "injury"
    sorted_by = "start"
    start = NumberField(1, 20, label="From d20")
    name = NameField()
    text = ProseField(label="What it does")


class InjuryTable(Table):
    def clean(self) -> None:
        super().clean()
        if self.forms and self.forms_with("start") == self.forms:
            lowest = min(self.forms, key=lambda form: form.cleaned_data["start"])
            if lowest.cleaned_data["start"] != 1:
                lowest.add_error("start", "One injury must start at 1, to cover the d20.")


EDITOR_TABLES = {
    **GRID_TABLES,
    "severities": table(ExhaustionForm, MOST_SEVERITIES, least=1),
    "bands": table(BandForm, MOST_ROWS),
    "injuries": table(InjuryForm, MOST_ROWS, base=InjuryTable),
}
