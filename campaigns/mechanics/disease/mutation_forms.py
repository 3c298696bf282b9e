"""With these forms the GM rolls, picks, writes or skips a mutation that is due."""

from typing import NamedTuple

from django import forms

from campaigns.core.forms.tools import MechanicCommand, MechanicTool
from rules.actions import Action
from rules.errors import RuleError
from rules.mechanics.disease import mutating
from rules.mechanics.disease.character import DiseaseCharacter
from rules.mechanics.disease.creep import mutations_due
from rules.ruleset import GRADES, LONGEST_NAME, LONGEST_TEXT, Grade, Mutation


class Row(NamedTuple):
    face: int
    mutation: Mutation
    is_borne: bool


class DueMutationForm(MechanicCommand):
    """This form is about the mutation of one stage, so a stale page cannot decide the next."""

    def prepare(self) -> None:
        stage = self.carry("stage")
        multiple = int(stage) if stage.isdecimal() and len(stage) < 10 else None
        self.options = self.scene.world.campaign.options
        self.due = mutating.find_due(self.scene.rules, self.options, self.subject, multiple)
        self.multiple = self.due.stage.multiple
        self.initial["stage"] = self.multiple


class RollMutationCommand(DueMutationForm):
    slug = "roll-mutation"

    def action(self) -> Action:
        return mutating.RollMutation(self.subject.id, self.multiple)


class MutationForm(DueMutationForm, MechanicTool):
    """Its own button rolls. Each of the others sends a `pick` or a `choice`."""

    slug = "mutation"
    layout = "mechanics/disease/mutation.html"

    def prepare(self) -> None:
        super().prepare()
        assert isinstance(self.subject, DiseaseCharacter)
        self.bearer = self.subject
        grade = self.due.grade
        self.title = f"A {grade} mutation for {self.bearer.name}"
        self.rows = self._rows(grade)
        self.button = ""
        if mutating.can_roll(self.scene.rules, self.bearer, grade):
            self.button = f"Roll d{len(self.rows)}" if len(self.rows) > 1 else "Roll"

    def _rows(self, grade: Grade) -> list[Row]:
        numbered = enumerate(self.scene.rules.mutations_of(grade), start=1)
        return [Row(face, row, self.bearer.bears(row.name)) for face, row in numbered]

    @property
    def other_grades(self) -> list[tuple[Grade, list[Row]]]:
        others = ((grade, self._rows(grade)) for grade in GRADES if grade != self.due.grade)
        return [(grade, rows) for grade, rows in others if rows]

    @property
    def more_due(self) -> int:
        return len(mutations_due(self.scene.rules, self.options, self.bearer)) - 1

    @property
    def due_in_crowd(self) -> int:
        members = self.scene.world.members(self.bearer.crowd)
        return sum(
            len(mutations_due(self.scene.rules, self.options, member))
            for member in members
            if isinstance(member, DiseaseCharacter)
        )

    def action(self) -> Action:
        if "pick" in self.given:
            return mutating.GiveMutation(self.bearer.id, self.multiple, self._picked())
        choice = self.given.get("choice")
        if choice == "waive":
            return mutating.WaiveMutation(self.bearer.id, self.multiple)
        if self.bearer.crowd and choice in ("roll-crowd", "waive-crowd"):
            return mutating.DecideCrowdMutations(self.bearer.crowd, choice == "waive-crowd")
        return mutating.RollMutation(self.bearer.id, self.multiple)

    def _picked(self) -> Mutation:
        for mutation in self.scene.rules.mutations:
            if mutation.name == self.given["pick"]:
                return mutation
        raise RuleError("That mutation is no longer in the table. Choose again.")


class OwnMutationForm(DueMutationForm, MechanicTool):
    slug = "own-mutation"
    button = "Give it"
    name = forms.CharField(
        max_length=LONGEST_NAME, widget=forms.TextInput({"autocomplete": "off", "data-first": True})
    )
    look = forms.CharField(
        label="How it looks",
        max_length=LONGEST_TEXT,
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )
    effect = forms.CharField(
        label="What it does",
        max_length=LONGEST_TEXT,
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Their player can read all of this, even in a hidden campaign.",
    )
    flaw = forms.BooleanField(label="It is a flaw, not a gift", required=False, initial=True)

    def prepare(self) -> None:
        super().prepare()
        self.title = f"Write a {self.due.grade} mutation for {self.subject.name}"

    def action(self) -> Action:
        values = self.cleaned_data
        texts = {key: " ".join(values[key].split()) for key in ("name", "look", "effect")}
        mutation = Mutation(grade=self.due.grade, flaw=values["flaw"], **texts)
        return mutating.GiveMutation(self.subject.id, self.multiple, mutation)
