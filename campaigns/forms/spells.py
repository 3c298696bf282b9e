"""What goes with spells, apart from casting them."""

from django import forms

from campaigns.forms.base import Command, Tool
from campaigns.forms.editing import EditForm
from campaigns.forms.fields import NamedChoicesField, WholeNumberField
from campaigns.services import spells
from campaigns.services.store import Submission
from rules.actions import Action
from rules.actions.foes import DismissFoes
from rules.actions.spells import EndSpell, TakeDamage
from rules.errors import RuleError


class KnownSpellsForm(EditForm, Tool):
    slug = "known"

    def prepare(self) -> None:
        self.title = f"Spells that {self.subject.name} knows"
        self.fields["known"] = NamedChoicesField(
            self.scene.campaign.spells.defer("description"),
            label="Known spells",
            required=False,
            widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
            help_text="The player can ask to cast these from their sheet.",
        )
        known = self.scene.row(self.subject.id).spells.filter(campaigns=self.scene.campaign)
        self.start_from({"known": list(known.values_list("pk", flat=True))})

    def submit(self, submission: Submission) -> str:
        spells.teach(submission, self.subject.id, self.ticks("known"))
        return f"Saved {self.subject.name}’s spells."


class EndSpellCommand(Command):
    slug = "end-spell"

    def action(self) -> Action:
        for spell in self.scene.world.campaign.spells:
            if spell.id == self.given.get("spell"):
                return EndSpell(spell.id, spell.name)
        raise RuleError("That spell has already ended.")


class TookDamageForm(Tool):
    slug, button = "took", "Save to concentrate"
    amount = WholeNumberField(
        1, 9999, label="Damage taken", help_text="From one hit, all kinds together."
    )

    def prepare(self) -> None:
        self.title = f"{self.subject.name} took damage"

    def action(self) -> Action:
        return TakeDamage(self.subject.id, self.cleaned_data["amount"])


class DismissFoesCommand(Command):
    """For one foe if it names one, or else for all."""

    slug, then = "dismiss", ""

    def action(self) -> Action:
        foes = [self.subject] if "character" in self.given else self.scene.world.everyone
        gone = [foe for foe in foes if foe.foe]
        return DismissFoes(tuple(foe.id for foe in gone), gone[0].name if len(gone) == 1 else "")
