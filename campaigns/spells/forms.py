"""These forms teach spells, tend and end the running ones, and dismiss foes."""

from collections import defaultdict

from django import forms

from campaigns.core.commit.transactions import Submission, attempted, changing_once
from campaigns.core.forms.editing import EditForm
from campaigns.core.forms.fields import NamedChoicesField, WholeNumberField
from campaigns.core.forms.tools import Command, Tool, set_choices
from campaigns.spells.presenters import unplaced
from rules.actions import Action
from rules.actions.monsters import DismissFoes
from rules.actions.spells import EndSpell, SayWhatIsNear, TakeDamage
from rules.errors import RuleError
from rules.space.detection import taken_as_near
from rules.units.words import listed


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
        _teach(submission, self.subject.id, self.ticks("known"))
        return f"Saved {self.subject.name}’s spells."


class EndSpellCommand(Command):
    slug = "end-spell"

    def action(self) -> Action:
        for spell in self.scene.world.campaign.spells:
            if spell.id == self.given.get("spell"):
                return EndSpell(spell.id, spell.name)
        raise RuleError("That spell has already ended.")


class WhatIsNearForm(EditForm, Tool):
    slug = "near"
    near = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "ticks"}),
        help_text="To list something else, add it under Zones.",
    )

    def prepare(self) -> None:
        world = self.scene.world
        key = self.carry("spell")
        spell = next((s for s in world.campaign.spells if s.id == key and s.behaviour.senses), None)
        if not spell or not spell.caster:
            raise RuleError("That spell has already ended.")
        self.running = spell
        self.caster = world.characters[spell.caster]
        self.title = f"What is near {self.caster.name}?"
        self.fields["near"].label = f"Within {spell.radius:,} feet"
        self.labels = self._labels()
        set_choices(self, "near", self.labels.items())
        self.covered = set(spell.covered) or taken_as_near(world, self.caster)
        self.start_from({"near": [key for key in self.labels if key in self.covered]})

    def _labels(self) -> dict[str, str]:
        """Lists what is carried under its carrier, so that what they pick up is near as well."""
        labels = {}
        carried = defaultdict(list)
        for zone in unplaced(self.scene, self.caster):
            if zone.carrier:
                carried[zone.carrier].append(zone.name)
            else:
                labels[zone.id] = zone.name
        carriers = (one for one in self.scene.world.everyone if one.id in carried)
        return {one.id: f"{one.name}: {listed(carried[one.id])}" for one in carriers} | labels

    def action(self) -> Action:
        covered = self.covered.difference(self.labels).union(self.ticks("near"), [self.caster.id])
        return SayWhatIsNear(self.running.id, self.running.name, tuple(sorted(covered)))


class TookDamageForm(Tool):
    slug = "took"
    button = "Save to concentrate"
    amount = WholeNumberField(
        1, 9999, label="Damage taken", help_text="From one hit, all kinds together."
    )

    def prepare(self) -> None:
        self.title = f"{self.subject.name} took damage"

    def action(self) -> Action:
        return TakeDamage(self.subject.id, self.cleaned_data["amount"])


class DismissFoesCommand(Command):
    """It dismisses the foe that it names, or else all of them."""

    slug = "dismiss"
    then = ""

    def action(self) -> Action:
        foes = [self.subject] if "character" in self.given else self.scene.world.everyone
        gone = [foe for foe in foes if foe.foe]
        return DismissFoes(tuple(foe.id for foe in gone), gone[0].name if len(gone) == 1 else "")


@attempted
def _teach(submission: Submission, character_id: str, spells: list[str]) -> None:
    with changing_once(submission) as scene:
        scene.row(character_id).spells.set(scene.campaign.spells.filter(pk__in=spells))
