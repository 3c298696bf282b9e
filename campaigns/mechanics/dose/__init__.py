"""Shows the dose mechanic, and fits the GM's tools to it."""

from collections.abc import Iterator

from django import forms
from django.utils.text import capfirst

from campaigns.core.displays import Display, FormsDisplay
from campaigns.core.forms.fields import ParsedField
from campaigns.core.forms.tools import CorrectionTool, Tool
from campaigns.mechanics.dose.journal import DoseJournal, DoseRecord
from campaigns.mechanics.dose.odds import DoseOddsDisplay
from campaigns.mechanics.dose.status import DoseStatus
from campaigns.mechanics.dose.tables import DoseTables
from rules.gear import Gear
from rules.mechanics.dose.count import read_removal
from rules.mechanics.dose.ruleset import dose_rules
from rules.ruleset import Ruleset


class DoseForms(FormsDisplay):
    hit_tab = "Dose"

    def fit_hit_form(self, form: Tool) -> None:
        form.title = "Give a one-off dose"
        form.button = "Give"
        field = form.fields["damage"]
        field.label = capfirst(dose_rules(form.scene.rules).counter)
        field.help_text = "From a hit or a meal, before protection. Dice are rolled once for all."

    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        field = ParsedField(
            read_removal,
            "50, 2d6, half or all",
            label=f"{capfirst(dose_rules(rules).counter)} to remove",
            help_text="Dice are rolled for each character.",
            error_messages={"required": "Type a number, dice, “half” or “all”."},
        )
        field.widget.attrs["data-first"] = True
        return {"removes": field}

    def add_correction_fields(self, form: CorrectionTool) -> None:
        rules = dose_rules(form.scene.rules)
        form.fields["dose"].label = capfirst(rules.counter)
        if not rules.dc_rise:
            del form.fields["rises"], form.values["rises"]

    def gear_summary(self, gear: Gear) -> Iterator[str]:
        if gear.removes:
            yield f"removes {gear.removes.strip().lower()} of the count"


DISPLAY = Display(
    DoseStatus(), DoseJournal(), DoseOddsDisplay(), DoseForms(), DoseTables(), DoseRecord()
)
