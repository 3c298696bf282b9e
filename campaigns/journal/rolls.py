"""These forms take typed dice: those that are owed, and those of the last action over again."""

from typing import Any, ClassVar

import msgspec
from django import forms
from django.db.models import Q

from campaigns import models
from campaigns.core.commit import play
from campaigns.core.commit.play import configure
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.fields import AS_TYPED, ParsedField, WholeNumberField
from campaigns.core.forms.tools import Command, Tool
from campaigns.core.presenters import cautions
from campaigns.core.presenters.phrases import Phrase, term
from campaigns.core.presenters.wording import roll_name
from campaigns.core.registry import display_of
from campaigns.core.scene import rules_at
from rules.dice.cup import NATURALS, Ask, Edge, Roll, Test, from_total, read_answer, read_bonus
from rules.dice.expressions import Dice, Term, parse_dice
from rules.errors import RuleError
from rules.units.clock import format_rough

BOXES = ("die", "second", "bonus", "edge", "total", "natural")
EDGES = (("", "No change"), ("advantage", "Advantage"), ("disadvantage", "Disadvantage"))
MARKS = (("", "Neither 1 nor 20"), *((face, f"A natural {face}") for face in NATURALS))


class RollsForm(Command):
    """This form has boxes for some rolls of one entry."""

    asks: list[Ask]
    offers_edge: ClassVar[bool] = True
    rolls_blanks: ClassVar[bool] = False
    """If true, the app rolls one of two d20s that is left blank."""

    def add_roll_fields(self) -> None:
        for ask in self.asks:
            name = self.scene.name(ask.who) or "Table"
            self.fields[f"die-{ask.id}"] = _die_field(f"{name}: {'d20' if ask.test else ask.dice}")
            if ask.test:
                self.fields[f"second-{ask.id}"] = _die_field(f"{name}: second d20")
                bonus = ParsedField(read_bonus, "2 or 1d4", label="Bonus", required=False)
                self.fields[f"bonus-{ask.id}"] = bonus
                self.fields[f"total-{ask.id}"] = _total_field()
                self.fields[f"natural-{ask.id}"] = forms.TypedChoiceField(
                    label="Natural 1 or 20?",
                    choices=MARKS,
                    coerce=int,
                    empty_value=None,
                    required=False,
                )
            if ask.test and self.offers_edge:
                edge = forms.ChoiceField(label="Advantage", choices=EDGES, required=False)
                self.fields[f"edge-{ask.id}"] = edge

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [self._row(ask) for ask in self.asks]

    def _row(self, ask: Ask) -> dict[str, Any]:
        """Returns what a page shows of one roll to type: “d20 [ ] + 4”."""
        dice, modifiers = ("d20", term(ask.test.bonus)) if ask.test else _around_box(ask.dice)
        boxes = {box: self[name] for box in BOXES if (name := f"{box}-{ask.id}") in self.fields}
        return boxes | {
            "id": ask.id,
            "who": self.scene.name(ask.who),
            "what": self.describe(ask),
            "when": self.when(ask),
            "dice": dice,
            "modifiers": modifiers,
            "lean": ask.test.lean() if ask.test else 0,
            "asked": self.is_asked_elsewhere(ask),
            "errors": [error for box in boxes.values() for error in box.errors],
        }

    def is_asked_elsewhere(self, ask: Ask) -> bool:
        return False

    def when(self, ask: Ask) -> str:
        return "" if ask.at is None else f"in {format_rough(ask.at - self.scene.clock)}"

    def describe(self, ask: Ask) -> Phrase:
        if not ask.test:
            return [roll_name(self.scene.rules, ask.purpose)]
        if not ask.test.severity:
            against = "AC" if ask.purpose == "attack" else "DC"
            return [f"{roll_name(self.scene.rules, ask.purpose)}, {against} {ask.test.dc}"]
        entry = self.scene.last_entry
        rules = rules_at(entry.version_id) if entry else self.scene.rules
        display = display_of(rules)
        tag = display.journal.save_tag(rules, ask.test.severity)
        # An earlier save of theirs may yet change the DC.
        is_next = ask == next(other for other in self.asks if other.who == ask.who)
        dc = f" DC {ask.test.dc}" if is_next else ""
        return [f"{display.status.save_name(rules)}{dc} ", tag]

    def typed(self, ask: Ask) -> str:
        """Returns what is in the boxes on show. The second is hidden if the roll takes one die."""
        takes_two = ask.test and ask.test.lean(self.edge(ask))
        boxes = ("die", "second") if takes_two else ("die",)
        return " ".join(self.cleaned_data.get(f"{box}-{ask.id}", "") for box in boxes).strip()

    def edge(self, ask: Ask) -> Edge:
        chosen: Edge = self.cleaned_data.get(f"edge-{ask.id}", "")
        return chosen

    def read(self, ask: Ask) -> play.Answer | None:
        try:
            roll = self._roll(ask)
        except RuleError as error:
            self.add_error(f"die-{ask.id}", str(error))
            return None
        return play.Answer(roll, self.cleaned_data.get(f"bonus-{ask.id}") or Dice())

    def _roll(self, ask: Ask) -> Roll:
        total, natural = (self.cleaned_data.get(f"{box}-{ask.id}") for box in ("total", "natural"))
        if total is None:
            return read_answer(ask, self.typed(ask), self.edge(ask), in_part=self.rolls_blanks)
        if self.typed(ask):
            raise RuleError("Type the die or the total, not both.")
        return from_total(total, natural, self.edge(ask))


def _around_box(text: str) -> tuple[str, str]:
    """Returns the dice whose faces are typed, and what the app then does to them."""
    dice = parse_dice(text)
    constant = term(dice.constant) if dice.constant else ""
    first, *others = dice.terms
    if special := next((one.special for one in dice.terms if one.special), None):
        plain = Dice(tuple(one._replace(special=()) for one in dice.terms))
        return str(plain), f"each die, whose sides count {', '.join(map(str, special))}"
    if others:
        return str(Dice(dice.terms)), constant
    return str(Dice((Term(first.number, first.sides),))), f"{first.scale} {constant}".strip()


def _total_field() -> WholeNumberField:
    field = WholeNumberField(-50, 200, label="Total", required=False)
    # A total below 0 is too rare to be worth a whole keyboard.
    field.widget.attrs |= {"inputmode": "numeric", "class": "total", "placeholder": " "}
    return field


def _die_field(label: str) -> forms.CharField:
    widget = forms.TextInput(
        AS_TYPED | {"inputmode": "numeric", "aria-label": label, "class": "face"}
    )
    return forms.CharField(max_length=400, required=False, widget=widget)


class AnswerForm(RollsForm):
    """Answers the owed rolls. Typed dice count, and `roll` names one more for the app to roll,
    or is “all”, or is “rest” for all that the action has yet to roll."""

    slug = "answer"
    may_hurry: ClassVar[bool] = True
    entry = forms.CharField(widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.entry_id = self.scene.last_entry.pk if self.scene.last_entry else ""
        self.initial["entry"] = self.entry_id
        # Ids that outlast a refresh keep half-typed dice in their boxes.
        self.auto_id = f"r{self.entry_id}-%s"
        self.asks = self.open_asks()
        self.add_roll_fields()

    @property
    def is_roll_call(self) -> bool:
        return any(ask.at is not None for ask in self.asks)

    @property
    def dangers(self) -> list[str]:
        return cautions.of_death(self.scene)

    def open_asks(self) -> list[Ask]:
        return self.scene.owed

    def when(self, ask: Ask) -> str:
        entry = self.scene.last_entry
        first = play.first_die(entry, ask) if entry else None
        return f"(the first die was {first})" if first else super().when(ask)

    def is_asked_elsewhere(self, ask: Ask) -> bool:
        row = self.scene.rows.get(ask.who)
        return bool(row and row.player_id) and ask in self.scene.asked_of_players

    def clean(self) -> dict[str, Any]:
        meant = self._meant()
        asks = [ask for ask in self.asks if ask.id in meant]
        if self.cleaned_data.get("entry") != self.entry_id or not asks:
            raise forms.ValidationError(play.TOO_LATE if meant else "Type a die, or tap Roll.")
        self.answers = {ask.id: answer for ask in asks if (answer := self.read(ask))}
        return self.cleaned_data

    def _meant(self) -> set[str]:
        """Returns the rolls that the sender meant to answer, whether or not they are still owed."""
        shown = {name.removeprefix("die-") for name in self.given if name.startswith("die-")}
        roll = self.given.get("roll")
        typed = {ask.id for ask in self.asks if self.typed(ask)}
        for box in ("die", "total"):
            typed |= {key for key in shown if self.given.get(f"{box}-{key}")}
        return {key for key in shown if roll in ("all", "rest", key) or key in typed}

    def submit(self, submission: Submission) -> str | None:
        hurried = self.may_hurry and self.given.get("roll") == "rest"
        late = play.answer(submission, self.entry_id, self.answers, hurried=hurried)
        if late or self._meant() - self.answers.keys():
            return "Somebody else answered one of those rolls first, and theirs counts."
        return None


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
        ask = ask_behind(entry, key)
        if not ask:
            raise RuleError(play.MOVED_ON)
        self.asks = [ask]
        self.entry_id = entry.pk
        self.old = old = msgspec.convert(entry.rolls[key], Roll)
        self.add_roll_fields()
        two = bool(ask.test and ask.test.lean(old.edge))
        # The record keeps any faces that an earlier playing needed and this one does not.
        used = old.faces[: 2 if two else len(parse_dice(ask.dice).sides)]
        faces = [str(face) for face in ([sum(used)] if old.summed else used)]
        self.initial |= {
            "was": play.fingerprint(old),
            f"die-{key}": faces[0] if ask.test else " ".join(faces),
            f"second-{key}": faces[-1] if two else "",
            f"bonus-{key}": old.bonus_dice or old.bonus or "",
            f"edge-{key}": old.edge,
        }
        if old.total is not None:
            self.initial |= {f"die-{key}": "", f"second-{key}": "", f"total-{key}": old.total}
            self.initial[f"natural-{key}"] = old.faces[0] if old.faces[0] in NATURALS else ""

    def clean(self) -> dict[str, Any]:
        self.answer = self.read(self.asks[0])
        return self.cleaned_data

    def submit(self, submission: Submission) -> None:
        answer = self.answer
        assert answer
        if str(answer.bonus) == self.old.bonus_dice:
            answer = play.Answer(answer.roll)
        play.retype(submission, self.entry_id, self.asks[0].id, self.cleaned_data["was"], answer)


class SecretRollsCommand(Command):
    slug = "secret"
    on = forms.BooleanField(required=False)

    def submit(self, submission: Submission) -> str:
        on = self.cleaned_data["on"]
        if on:
            # An action that is under way would go on asking the players.
            play.refuse_if_owed(self.scene)
        configure(submission, {"secret_rolls": on}, {})
        return "The app now rolls every die, unseen." if on else "Saves are rolled as usual again."


def ask_behind(entry: models.Entry, roll: str) -> Ask | None:
    """Works out what was asked for, for a roll that an entry has made."""
    events = entry.events.filter(Q(data__check__roll=roll) | Q(data__rolled__roll=roll))
    data = events.values_list("data", flat=True).first()
    if not data or roll not in entry.rolls:
        return None
    who, purpose, _ = roll.split(".")
    if "check" in data:
        return Ask(roll, who, purpose, "1d20", msgspec.convert(data["check"]["test"], Test))
    return Ask(roll, who, purpose, data["rolled"]["dice"])
