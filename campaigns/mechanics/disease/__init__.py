"""Shows the disease mechanic, and fits the GM's tools to it."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from django import forms

from campaigns.core.caching import digest
from campaigns.core.displays import Display
from campaigns.core.forms.fields import ParsedField, WholeNumberField
from campaigns.core.forms.tools import CorrectionTool
from campaigns.core.presenters.phrases import span_text
from campaigns.mechanics.disease.healer_form import TreatInjuryForm
from campaigns.mechanics.disease.journal import DiseaseJournal, DiseaseRecord
from campaigns.mechanics.disease.mutation_forms import (
    MutationForm,
    OwnMutationForm,
    RollMutationCommand,
)
from campaigns.mechanics.disease.status import DiseaseOddsDisplay, DiseaseStatus
from campaigns.mechanics.disease.tables import DiseaseTables
from campaigns.mechanics.grid import GridForms
from rules.actions.correction import Course
from rules.gear import Gear
from rules.mechanics.disease.character import DiseaseCharacter
from rules.ruleset import Mutation, Ruleset
from rules.units.clock import DAY, HOUR, format_span, parse_span
from rules.units.words import listed

_COURSE = ("severity", "due_in", "incubating", "passes")


class DiseaseForms(GridForms):
    tools = (TreatInjuryForm, MutationForm, OwnMutationForm, RollMutationCommand)
    treat_layout = "mechanics/disease/treat.html"

    def treat_fields(self, rules: Ruleset) -> dict[str, forms.Field]:
        return {
            "cure": forms.BooleanField(
                label="Cure the sickness",
                required=False,
                help_text="Also cancels damage that is still to come.",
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
        due = ParsedField(partial(parse_span, unit=HOUR), label="Time to onset or next save")
        form.add("due_in", due, left)
        form.written["due_in"] = format_span(left)
        passes = WholeNumberField(0, 1, label="Passes in a row")
        form.add("passes", passes, sickness.passes if sickness else 0)
        incubating = forms.BooleanField(label="Still incubating", required=False)
        form.add("incubating", incubating, bool(sickness and sickness.incubating))
        if character.pending:
            label = "Cancel damage that is still to come"
            form.add("drop_pending", forms.BooleanField(label=label, required=False), False)
        for mutation in character.mutations:
            label = f"Remove the mutation “{mutation.name}”"
            form.add(_drop_box(mutation), forms.BooleanField(label=label, required=False), False)

    def correction(self, form: CorrectionTool) -> dict[str, Any]:
        given: dict[str, Any] = {"drop_pending": form.cleaned_data.get("drop_pending", False)}
        assert isinstance(form.subject, DiseaseCharacter)
        dropped = (one for one in form.subject.mutations if form.cleaned_data[_drop_box(one)])
        given["drop_mutations"] = tuple(mutation.name for mutation in dropped)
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


def _drop_box(mutation: Mutation) -> str:
    """Names a box after its mutation, since a place in the list could change under an open form."""
    return f"drop-{digest(mutation.name)}"


DISPLAY = Display(
    DiseaseStatus(),
    DiseaseJournal(),
    DiseaseOddsDisplay(),
    DiseaseForms(),
    DiseaseTables(),
    DiseaseRecord(),
)
