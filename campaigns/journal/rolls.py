"""These forms take the dice that are owed, or the outcomes of their saves."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms

from campaigns.core.commit import play
from campaigns.core.commit.play import configure
from campaigns.core.commit.transactions import Submission
from campaigns.core.forms.fields import AS_TYPED, ParsedField, WholeNumberField
from campaigns.core.forms.tools import Command
from campaigns.core.presenters import cautions
from campaigns.core.presenters.phrases import Phrase, term
from campaigns.core.presenters.wording import roll_name
from campaigns.core.registry import display_of
from campaigns.core.scene import rules_at
from rules.dice.answers import from_total, read_answer, read_bonus
from rules.dice.cup import NATURALS, Ask, Edge, Roll, Test
from rules.dice.expressions import Dice, Term, parse_dice
from rules.dice.styles import Pool
from rules.engine.events import Concentration, Save, SpellSave
from rules.errors import RuleError
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.clock import format_rough

BOXES = ("die", "second", "bonus", "edge", "total", "natural")
OUTCOMES = ("passed", "failed")
"""Each is also the name of the button that gives it, whose value is the roll's id."""
EDGES = (("", "No change"), ("advantage", "Advantage"), ("disadvantage", "Disadvantage"))
MARKS = (("", "Neither 1 nor 20"), *((face, f"A natural {face}") for face in NATURALS))


class RollsForm(Command):
    """This form has boxes for some rolls of one entry."""

    asks: list[Ask]
    offers_edge: ClassVar[bool] = True
    rolls_blanks: ClassVar[bool] = False
    """If true, the app rolls one of two throws that is left blank."""

    def add_roll_fields(self) -> None:
        for ask in self.asks:
            name = self.scene.name(ask.who) or "Table"
            dice = ask.test.dice if ask.test else ask.dice
            self.fields[f"die-{ask.id}"] = _die_field(f"{name}: {dice}")
            if ask.test:
                self.fields[f"second-{ask.id}"] = _die_field(f"{name}: second {dice}")
                self.fields |= {f"{box}-{ask.id}": field for box, field in self._extras(ask.test)}

    def _extras(self, test: Test) -> Iterator[tuple[str, forms.Field]]:
        example = "2 or -1" if isinstance(test.style, Pool) else "2 or 1d4"
        label = "Extra dice" if isinstance(test.style, Pool) else "Bonus"
        yield "bonus", ParsedField(read_bonus, example, label=label, required=False)
        if test.thrown.adds_bonus:
            yield "total", _total_field()
        if not test.style:
            yield "natural", _natural_field()
        if self.offers_edge:
            yield "edge", forms.ChoiceField(label="Advantage", choices=EDGES, required=False)

    @property
    def rules(self) -> Ruleset:
        """Returns the tables that the entry is played under."""
        entry = self.scene.last_entry
        return rules_at(entry.version_id) if entry else self.scene.rules

    @property
    def rows(self) -> list[dict[str, Any]]:
        return [self._row(ask) for ask in self.asks]

    def _row(self, ask: Ask) -> dict[str, Any]:
        """Returns what a page shows of one roll to type: “d20 [ ] + 4”."""
        dice, modifiers = _around_test(ask.test) if ask.test else _around_box(ask.dice)
        boxes = {box: self[name] for box in BOXES if (name := f"{box}-{ask.id}") in self.fields}
        return boxes | {
            "id": ask.id,
            "who": self.scene.name(ask.who),
            "what": self.describe(ask),
            "when": self.when(ask),
            "dice": dice,
            "modifiers": modifiers,
            "lean": ask.test.lean() if ask.test else 0,
            "hint": _hint(ask.test) if ask.test else "",
            "outcomes": self.outcomes(ask),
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
        display = display_of(self.rules)
        name = display.status.save_name(self.rules)
        if self._is_next(ask):
            name += f"{'' if ask.test.thrown.adds_bonus else ':'} {ask.test.target}"
        return [f"{name} ", display.journal.save_tag(self.rules, ask.test.severity)]

    def _is_next(self, ask: Ask) -> bool:
        """Returns whether its target is settled. An earlier save of theirs may yet change it."""
        return ask == next(other for other in self.asks if other.who == ask.who)

    def outcomes(self, ask: Ask) -> tuple[str, ...]:
        """Returns the outcomes that are enough to play on with, in place of the dice."""
        if ask.purpose in (Concentration.kind, SpellSave.kind):
            return OUTCOMES
        if ask.purpose != Save.kind or not ask.test or not self._is_next(ask):
            return ()
        fails_alike = mechanic_of(self.rules).fails_alike(self.rules, ask.test)
        return OUTCOMES if fails_alike else ("passed",)

    def typed(self, ask: Ask) -> str:
        """Returns what is in the boxes on show. The second is hidden if the roll takes one die."""
        takes_two = ask.test and ask.test.lean(self.edge(ask))
        boxes = ("die", "second") if takes_two else ("die",)
        return " ".join(self.cleaned_data.get(f"{box}-{ask.id}", "") for box in boxes).strip()

    def edge(self, ask: Ask) -> Edge:
        chosen: Edge = self.cleaned_data.get(f"edge-{ask.id}", "")
        return chosen

    def read(self, ask: Ask) -> play.Answer | None:
        bonus = self.cleaned_data.get(f"bonus-{ask.id}") or Dice()
        try:
            return play.Answer(self._outcome(ask) or self._roll(ask, bonus), bonus)
        except RuleError as error:
            self.add_error(f"die-{ask.id}", str(error))
            return None

    def _outcome(self, ask: Ask) -> Roll | None:
        tapped = next((name for name in OUTCOMES if self.given.get(name) == ask.id), None)
        if tapped and tapped not in self.outcomes(ask):
            raise RuleError("This roll needs its dice. Type them, or tap Roll.")
        return Roll(passed=tapped == "passed", test=ask.test) if tapped else None

    def _roll(self, ask: Ask, bonus: Dice) -> Roll:
        total, natural = (self.cleaned_data.get(f"{box}-{ask.id}") for box in ("total", "natural"))
        typed = self.typed(ask)
        edge = self.edge(ask)
        if total is None or not ask.test:
            return read_answer(ask, typed, edge, bonus=bonus.high, in_part=self.rolls_blanks)
        if typed:
            raise RuleError("Type the die or the total, not both.")
        return from_total(ask.test, total, natural, edge)


def _hint(test: Test) -> str:
    """Says what to type for a test that was rolled with real dice."""
    if not test.style:
        return f"Type the {'dice' if test.lean() else 'die'} or the total."
    each = " for each throw" if test.lean() else ""
    total = ", or the total" if test.style.adds_bonus else ""
    return f"Type {test.style.reading}{each}{total}."


def _around_test(test: Test) -> tuple[str, str]:
    """Returns the dice of one throw, and what the app then adds to them."""
    is_added = test.thrown.adds_bonus and test.modifiers
    return test.dice, term(test.bonus) if is_added else ""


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


def _natural_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label="Natural 1 or 20?", choices=MARKS, coerce=int, empty_value=None, required=False
    )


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
        if not (entry and ask.test and ask.id in entry.rolls):
            return super().when(ask)
        old = play.recorded(entry, ask.id)
        if old.test and not old.is_typed_for(ask.test):
            return "(again, since the save has changed)"
        if old.values:
            return f"(the first throw was {ask.test.thrown.told(old.values[0])})"
        return f"(the first die was {old.faces[0]})" if old.faces and not ask.test.style else ""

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
        typed |= {self.given.get(outcome, "") for outcome in OUTCOMES}
        for box in ("die", "total"):
            typed |= {key for key in shown if self.given.get(f"{box}-{key}")}
        return {key for key in shown if roll in ("all", "rest", key) or key in typed}

    def submit(self, submission: Submission) -> str | None:
        hurried = self.may_hurry and self.given.get("roll") == "rest"
        late = play.answer(submission, self.entry_id, self.answers, hurried=hurried)
        if late or self._meant() - self.answers.keys():
            return "Somebody else answered one of those rolls first, and theirs counts."
        return None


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
