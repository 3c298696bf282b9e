"""Shows the disease mechanic, and fits the GM's tools to it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django import forms

from campaigns.core.displays import Display
from campaigns.core.forms.fields import ParsedField, WholeNumberField
from campaigns.core.forms.tools import NOT_HERE, CorrectionTool, MechanicTool, set_choices
from campaigns.core.presenters.phrases import span_text
from campaigns.mechanics.disease.journal import DiseaseJournal, DiseaseRecord
from campaigns.mechanics.disease.status import DiseaseOddsDisplay, DiseaseStatus
from campaigns.mechanics.disease.tables import DiseaseTables
from campaigns.mechanics.grid import GridForms
from rules.actions import Action
from rules.actions.correction import Course
from rules.gear import Gear
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.play import TreatInjury
from rules.ruleset import Ruleset
from rules.units.clock import DAY, HOUR, format_span, parse_span
from rules.units.words import listed

_COURSE = ("severity", "due_in", "incubating", "passes")


class TreatInjuryForm(MechanicTool):
    slug = "tend"
    title = "Treat Injury, DC 15"
    button = "Make the check"
    back = "treat"
    patient = forms.ChoiceField(error_messages={"invalid_choice": NOT_HERE})
    healer = forms.ChoiceField(required=False, error_messages={"invalid_choice": NOT_HERE})
    bonus = WholeNumberField(-20, 60, label="Healer’s skill bonus")
    ranks = WholeNumberField(
        1, 40, label="Healer’s ranks", help_text="A pass adds these to the next daily save."
    )

    def prepare(self) -> None:
        names = [(character.id, character.name) for character in self.active]
        set_choices(self, "patient", names)
        set_choices(self, "healer", [*names, ("", "Someone else")])
        sick = (c.id for c in self.active if isinstance(c, DiseaseCharacter) and c.sickness)
        self.initial["patient"] = next(sick, None)

    def action(self) -> Action:
        values = self.cleaned_data
        return TreatInjury(
            values["patient"], values["healer"] or None, values["bonus"], values["ranks"]
        )


class DiseaseForms(GridForms):
    tools = (TreatInjuryForm,)
    treat_layout = "mechanics/disease/treat.html"

    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        return {
            "cure": forms.BooleanField(
                label="Cure the sickness",
                required=False,
                help_text="Also cancels damage that has not landed yet.",
            ),
            "points": WholeNumberField(0, 99, label="Con damage to heal", required=False),
        }

    def add_correction_fields(self, form: CorrectionTool) -> None:
        character = form.subject
        assert isinstance(character, DiseaseCharacter)
        sickness = character.sickness
        left = max(1, sickness.due - character.now(form.scene.clock)) if sickness else DAY
        choices = [("", "None"), *((row.key, row.name) for row in form.scene.rules.severities)]
        severity = forms.ChoiceField(label="Sickness", choices=choices, required=False)
        form.add("severity", severity, sickness.severity if sickness else "")
        due = ParsedField(partial(parse_span, unit=HOUR), label="Onset or next save in")
        form.add("due_in", due, left)
        form.written["due_in"] = format_span(left)
        passes = WholeNumberField(0, 1, label="Passes in a row")
        form.add("passes", passes, sickness.passes if sickness else 0)
        incubating = forms.BooleanField(label="Still incubating", required=False)
        form.add("incubating", incubating, bool(sickness and sickness.incubating))
        if character.pending:
            label = "Cancel damage that has not landed"
            form.add("drop_pending", forms.BooleanField(label=label, required=False), False)

    def correction(self, form: CorrectionTool) -> dict[str, Any]:
        given: dict[str, Any] = {"drop_pending": form.cleaned_data.get("drop_pending", False)}
        if any(name in form.changed_data for name in _COURSE):
            severity, *rest = (form.cleaned_data[name] for name in _COURSE)
            given["course"] = Course(severity or None, *rest)
        return given

    def gear_summary(self, gear: Gear) -> Iterator[str]:
        if gear.cures:
            when = f"after {span_text(gear.cure_delay)}" if gear.cure_delay else "at once"
            yield f"cures radiation sickness {when}"
        heals = {
            "Con damage": gear.heals_damage,
            "drain": gear.heals_drain,
            "Creep": gear.heals_creep,
        }
        if amounts := [f"{dice} {harm}" for harm, dice in heals.items() if dice]:
            yield f"heals {listed(amounts)}"


DISPLAY = Display(
    DiseaseStatus(),
    DiseaseJournal(),
    DiseaseOddsDisplay(),
    DiseaseForms(),
    DiseaseTables(),
    DiseaseRecord(),
)
