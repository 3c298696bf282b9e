"""Shows the exhaustion mechanic, and fits the GM's tools to it."""

from collections.abc import Iterable, Iterator
from typing import Any

from django import forms

from campaigns.core.displays import Display
from campaigns.core.forms.fields import WholeNumberField
from campaigns.core.forms.tools import CorrectionTool
from campaigns.core.presenters.phrases import named
from campaigns.mechanics.exhaustion.journal import ExhaustionJournal, ExhaustionRecord
from campaigns.mechanics.exhaustion.status import ExhaustionOddsDisplay, ExhaustionStatus
from campaigns.mechanics.exhaustion.tables import ExhaustionTables
from campaigns.mechanics.grid import GridForms
from rules.engine.character import Character
from rules.gear import Gear
from rules.mechanics.exhaustion.character import FATAL_EXHAUSTION, ExhaustionCharacter
from rules.mechanics.exhaustion.play import levels_text
from rules.ruleset import Ruleset
from rules.units.clock import DAY


class ExhaustionForms(GridForms):
    catalogue_name = "Spells"

    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        return {
            "levels": WholeNumberField(
                1, FATAL_EXHAUSTION, label="Levels of exhaustion to remove", initial=1
            ),
            "any_cause": forms.BooleanField(
                label="From any cause",
                required=False,
                help_text=(
                    "Otherwise only levels from radiation go, as with anti-radiation medicine."
                ),
            ),
        }

    def add_correction_fields(self, form: CorrectionTool) -> None:
        assert isinstance(form.subject, ExhaustionCharacter)
        # The table keeps the hit points. This total is only for a playtest's report.
        del form.fields["hp_lost"], form.values["hp_lost"]
        lines = forms.Textarea({"rows": 2})
        field = forms.CharField(
            widget=lines, max_length=2000, required=False, help_text="One a line."
        )
        form.add("injuries", field, "\n".join(form.subject.injuries))

    def correction(self, form: CorrectionTool) -> dict[str, Any]:
        if "injuries" not in form.changed_data:
            return {}
        lines = (line.strip() for line in form.cleaned_data["injuries"].splitlines())
        return {"injuries": [line for line in lines if line]}

    def rest_cautions(self, resting: Iterable[Character], benefit_at: int) -> list[str]:
        again = [c for c in resting if c.last_rest is not None and benefit_at - c.last_rest < DAY]
        return [f"This is a second rest within 24 hours for {named(again)}."] if again else []

    def gear_summary(self, gear: Gear) -> Iterator[str]:
        if gear.levels:
            yield f"removes {levels_text(gear.levels, any_cause=gear.any_cause)}"


DISPLAY = Display(
    ExhaustionStatus(),
    ExhaustionJournal(),
    ExhaustionOddsDisplay(),
    ExhaustionForms(),
    ExhaustionTables(),
    ExhaustionRecord(),
)
