"""How a kind of event is put into words, and the phrases for dice that many of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import Die, Phrase, Verdict, Working, term
from campaigns.core.registry import display_of
from rules.dice.cup import NATURALS, Check, Rolled, Test
from rules.engine.events import D20Event, Event
from rules.ruleset import Ruleset

E = TypeVar("E", bound=Event)
RESTS = {"night": "a night’s rest", "bed": "bed rest", "care": "long-term care", None: "treatment"}


VERDICTS = {
    "success": Verdict("passed", good=True),
    "failure": Verdict("failed", good=False),
    "critical": Verdict("critical failure", good=False),
    "hit": Verdict("hit", good=True),
    "critical hit": Verdict("critical hit", good=True),
    "miss": Verdict("miss", good=False),
}


_ROLL_NAMES = {
    "concentration": "Concentration",
    "attack": "Attack roll",
    "duration": "How long it lasts",
    "spell": "Spell damage",
    "hit": "Radiation damage",
}


class Narration(NamedTuple):
    news: str
    """It follows “has” or “have”, as “rad fever” and “died” do."""
    text: str = ""
    """For the GM to read out."""


Words = Callable[[Ruleset, E], str]
"""Given an event, it returns "" if there is nothing to say."""
TotalWords = Callable[[Ruleset, int], str]
"""It words a total, as “−8 Con”."""


class Amount(NamedTuple, Generic[E]):
    """What an event adds to the total of all those with the same unit."""

    of: Callable[[E], int]
    unit: TotalWords


def saying(text: str) -> Words[Any]:
    return lambda _rules, _event: text


@dataclass(frozen=True)
class Wording(Generic[E]):
    event: type[E]
    for_gm: Callable[[Ruleset, E], Phrase]
    """With its dice and modifiers. A player who is not in the dark gets this too."""
    for_player: Callable[[Ruleset, E], Phrase] | None = None
    """As the character lived it. None only for what cannot be felt."""
    place: Literal["follows", "opens", "aside", "group"] = "follows"
    """In a line of the journal. What befalls a "group" opens a line that its members share."""
    continues: tuple[type[Event], ...] = ()
    """The events after which it does not open a line."""
    sums_up: bool = False
    """Whether its line opens to the character's folded events."""
    amount: Amount[E] | None = None
    in_brief: Words[E] | None = None
    """For the result line, which gives a character's totals and then only the last of these."""
    narration: Callable[[Ruleset, E], Narration | None] | None = None
    """For what the dashboard announces."""
    milestone: Words[E] | None = None
    """In the past tense, for what the summary of some downtime or of a crowd must not leave out."""
    is_a_step: bool = False
    """Whether another of its kind, straight after, makes it not worth telling."""
    seen_by_all: Words[E] | None = None
    """In the past tense, for the table's recap of what was felt."""
    told_openly: Words[E] | None = None
    """In its place where the campaign is not hidden, whether or not it was felt."""


def told_alike(
    event: type[E], phrase: Callable[[Ruleset, E], Phrase], **details: Any
) -> Wording[E]:
    """For what gives nothing away."""
    return Wording(event, phrase, phrase, **details)


def roll_name(rules: Ruleset, purpose: str) -> str:
    display = display_of(rules)
    names = _ROLL_NAMES | dict(display.journal.roll_names)
    return names.get(purpose, f"{display.status.save_name(rules)} save")


def own_roll(rules: Ruleset, event: D20Event) -> Phrase:
    """A d20 that a player threw, without what it was against."""
    return [f"{roll_name(rules, event.kind)}: {event.check.total}", _working(event.check)]


def modifiers_text(test: Test) -> str:
    return " ".join(term(n) + (f" ({name})" if name else "") for name, n in test.modifiers)


def _working(check: Check) -> Working:
    """“rolled 13 + 2”, with whatever else went into it."""
    extra, bonus = check.extra, ""
    if extra.bonus or extra.bonus_dice:
        bonus = f" {term(extra.bonus)} ({extra.bonus_dice or 'bonus'})"
    if extra.total is not None:
        natural = f", a natural {check.kept}" if check.kept in NATURALS else ""
        return Working([Die(f"typed the total {extra.total}", check.roll), natural + bonus])
    modifiers = f"{_edge_text(check)} {modifiers_text(check.test)}{bonus}"
    return Working([Die(f"rolled {check.kept}", check.roll), modifiers])


def _edge_text(check: Check) -> str:
    lean = check.test.lean(check.extra.edge)
    if not lean:
        return ""
    causes = check.test.advantages if lean > 0 else check.test.disadvantages
    edge = "advantage" if lean > 0 else "disadvantage"
    return f" (of {check.faces[0]} and {check.faces[1]}, {': '.join([edge, *causes[:1]])})"


def check_total(check: Check) -> str:
    return str(check.total).replace("-", "−")


def check_phrase(event: D20Event, target: str = "DC") -> Phrase:
    """“Failed: 8 against DC 15”, and then the dice."""
    check, verdict = event.check, VERDICTS[event.result]
    total = check_total(check)
    if (check.total >= check.test.dc) != verdict.good:
        total = f"a natural {check.kept}"
    result = Verdict(capfirst(verdict.text), verdict.good)
    return [result, f": {total} against {target} {check.test.dc}", _working(check)]


def dice_phrase(rolled: Rolled, rules: Ruleset | None = None) -> Phrase:
    """`rules` are for dice that may be special."""
    if not rolled.faces:
        return []
    faces = ", ".join(map(str, rolled.faces))
    dice = rules.name_dice(rolled.dice) if rules else rolled.dice
    return [" (", Die(f"{dice}: {faces}", rolled.roll), ")"]
