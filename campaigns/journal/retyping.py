"""This form changes one roll of the last action."""

from typing import Any

import msgspec
from django import forms
from django.db.models import Q

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.tools import Tool
from campaigns.journal.rolls import RollsForm
from rules.dice.cup import Ask, Check, Roll, Rolled, ask_for, who_rolls
from rules.errors import RuleError


class RetypeForm(RollsForm, Tool):
    slug = "retype"
    layout = "journal/retype.html"
    title = "Change a roll"
    button = "Change"
    rolls_blanks = True
    was = forms.CharField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        entry = play.last_entry(self.scene, self.carry("entry"))
        key = self.carry("roll")
        self.made = made = _made(entry, key)
        self.entry_id = entry.pk
        self.old = old = play.recorded(entry, key)
        purpose = key.split(".")[1]
        if isinstance(made, Check):
            self.asks = [ask_for(key, purpose, made.test)]
            boxes = _shown(made)
        else:
            self.asks = [Ask(key, who_rolls(key), purpose, made.dice)]
            boxes = {"die": " ".join(map(str, made.faces))}
        self.add_roll_fields()
        boxes |= {"bonus": old.bonus_dice or old.bonus or "", "edge": old.edge}
        self.initial |= {f"{box}-{key}": value for box, value in boxes.items()}
        self.initial["was"] = play.fingerprint(old)

    def clean(self) -> dict[str, Any]:
        self.answer = self.read(self.asks[0])
        return self.cleaned_data

    def submit(self, submission: Submission) -> None:
        assert self.answer
        roll = self.answer.roll
        old = self.old
        if roll.values == self.made.faces and roll.values and not old.values:
            # The app's own dice stand, so that a pool that changes gains or loses single dice.
            roll = Roll(old.sides, old.faces, by_app=True, edge=roll.edge)
        bonus = None if str(self.answer.bonus) == old.bonus_dice else self.answer.bonus
        answer = play.Answer(roll, bonus)
        play.retype(submission, self.entry_id, self.asks[0].id, self.cleaned_data["was"], answer)


def _shown(check: Check) -> dict[str, object]:
    """Returns what each box first holds."""
    if check.extra.total is not None:
        return {"total": check.extra.total, "natural": check.natural or ""}
    return dict(zip(("die", "second"), map(str, check.faces), strict=False))


def _made(entry: models.Entry, key: str) -> Check | Rolled:
    """Finds a roll that an entry has made."""
    events = entry.events.filter(Q(data__check__roll=key) | Q(data__rolled__roll=key))
    data = events.values_list("data", flat=True).first()
    if not data or key not in entry.rolls:
        raise RuleError(play.MOVED_ON)
    if "check" in data:
        return msgspec.convert(data["check"], Check)
    return msgspec.convert(data["rolled"], Rolled)
