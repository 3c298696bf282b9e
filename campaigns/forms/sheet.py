"""What a player can post from their sheet."""

from django import forms

from campaigns.forms.base import Command, set_choices
from campaigns.forms.rolls import AnswerForm
from campaigns.presenters.phrases import Phrase
from campaigns.presenters.secrets import PlayersScene
from campaigns.presenters.wording import roll_name
from campaigns.queries import known_spells
from campaigns.services.campaigns import annotate
from campaigns.services.store import Submission
from rules.dice.cup import Ask
from rules.errors import RuleError


class OwnAnswerForm(AnswerForm):
    scene: PlayersScene
    offers_edge = may_hurry = False

    def open_asks(self) -> list[Ask]:
        return self.scene.asks(self.given.get("character", ""))

    def is_asked_elsewhere(self, ask: Ask) -> bool:
        return False

    def describe(self, ask: Ask) -> Phrase:
        if self.scene.row(ask.who).in_the_dark:
            return [roll_name(self.scene.rules, ask.purpose)]
        return super().describe(ask)


class AskForm(Command):
    slug = "ask"
    spell = forms.ChoiceField(error_messages={"invalid_choice": "You do not know that spell."})
    note = forms.CharField(max_length=120, required=False)

    def prepare(self) -> None:
        self.known = dict(known_spells(self.scene.row(self.subject.id)))
        set_choices(self, "spell", self.known.items())

    def submit(self, submission: Submission) -> str:
        if not self.subject.active:
            raise RuleError(f"{self.subject.name} is in no state to cast.")
        spell, note = self.cleaned_data["spell"], self.cleaned_data["note"]
        request = {"spell": spell, "name": self.known[spell], "note": note}
        annotate(submission, self.subject.id, request=request)
        return "The GM has your request."


class WithdrawCommand(Command):
    slug = "withdraw"

    def submit(self, submission: Submission) -> str:
        annotate(submission, self.subject.id, request=None)
        return "The request is gone."


class DeclineCommand(Command):
    """The GM's answer to a request, which stays on the sheet until its player has seen it."""

    slug = "decline"

    def submit(self, submission: Submission) -> str:
        request = self.scene.row(self.subject.id).request
        if not request or request["spell"] != self.given.get("spell"):
            raise RuleError(f"{self.subject.name} is no longer asking for that spell.")
        annotate(submission, self.subject.id, request=request | {"declined": True})
        return f"Declined. {self.subject.name}’s sheet says so."


_FORMS: tuple[type[Command], ...] = (OwnAnswerForm, AskForm, WithdrawCommand)
PLAYER_FORMS = {form.slug: form for form in _FORMS}
