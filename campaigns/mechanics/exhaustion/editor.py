"""The rows of the ruleset editor that only this mechanic has."""

from campaigns.admin.editor.fields import NameField, NumberField, ProseField, SeverityField
from campaigns.admin.editor.rows import RowForm, SeverityForm, swatches
from campaigns.admin.editor.tables import Kind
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
    start = NumberField(0, LARGEST_CONSTANT, label="From damage")

    def fit_fields(self) -> None:
        self.fields["severity"] = SeverityField(swatches(self.draft), self.row.get("severity", ""))


class InjuryForm(RowForm):
    noun = "injury"
    start = NumberField(1, 20, label="From d20")
    name = NameField()
    text = ProseField(label="What it does")


EDITOR_TABLES = {
    "severities": Kind(ExhaustionForm, MOST_SEVERITIES, least=1),
    "bands": Kind(BandForm, MOST_ROWS, sorted_by="start"),
    "injuries": Kind(InjuryForm, MOST_ROWS, sorted_by="start"),
}
