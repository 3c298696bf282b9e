"""Puts actions and events into words, with the phrases for dice that many of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import Die, Phrase, Verdict, Working, term
from campaigns.core.registry import display_of, titles
from rules.actions import Action
from rules.dice.cup import NATURALS, Check, Rolled
from rules.engine.character import Character
from rules.engine.events import D20Event, Event
from rules.ruleset import Ruleset

E = TypeVar("E", bound=Event)
WAYS_IN = {"ingested": "swallowed", "inhaled": "breathed in", "injury": "lodged in a wound"}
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


Words = Callable[[Ruleset, E], str]
"""This words an event, or returns "" if there is nothing to say."""
TotalWords = Callable[[Ruleset, int], str]
"""This words a total, as “−8 Con”."""


class Narration(NamedTuple):
    """The news follows “has” or “have”, as “died” does, and the text is for the GM to read out."""

    news: str
    text: str = ""


class Amount(NamedTuple, Generic[E]):
    """This is what an event adds to the total of all those with the same unit."""

    of: Callable[[E], int]
    unit: TotalWords


def saying(text: str) -> Words[Any]:
    return lambda _rules, _event: text


@dataclass(frozen=True)
class Wording(Generic[E]):
    """A wording says how one kind of event is told, wherever it is shown."""

    event: type[E]
    for_gm: Callable[[Ruleset, E], Phrase]
    """This has the dice and modifiers. A player who is not in the dark gets it too."""
    for_player: Callable[[Ruleset, E], Phrase] | None = None
    """This tells it as the character lived it, and is None only for what cannot be felt."""
    position: Literal["follows", "opens", "aside", "group"] = "follows"
    """This is where it stands in a line of the journal. A "group" shares the line that it opens."""
    continues: tuple[type[Event], ...] = ()
    """After these events, it does not open a line."""
    sums_up: bool = False
    """If this is set, its line opens to the character's folded events."""
    amount: Amount[E] | None = None
    in_brief: Words[E] | None = None
    """The result line gives a character's totals, and then only the last of these."""
    narration: Callable[[Ruleset, E], Narration | None] | None = None
    """The dashboard announces this."""
    milestone: Words[E] | None = None
    """The summary of some downtime or of a crowd never leaves this out. It is in the past tense."""
    is_a_step: bool = False
    """If this is set, another of its kind straight after makes it not worth telling."""
    bears_on_waiting: bool = False
    """If this is set, the result line goes on to say what now waits for the GM."""
    seen_by_all: Words[E] | None = None
    """The table's recap tells this, in the past tense, if the event was felt."""
    told_openly: Words[E] | None = None
    """This takes its place where the campaign is not hidden, whether or not it was felt."""


def told_alike(
    event: type[E], phrase: Callable[[Ruleset, E], Phrase], **details: Any
) -> Wording[E]:
    """Words an event that gives nothing away, alike for the GM and for players."""
    return Wording(event, phrase, phrase, **details)


def roll_name(rules: Ruleset, purpose: str) -> str:
    display = display_of(rules)
    names = _ROLL_NAMES | dict(display.journal.roll_names)
    return names.get(purpose, f"{display.status.save_name(rules)} save")


def own_roll(rules: Ruleset, event: D20Event) -> Phrase:
    """Words a d20 that a player threw, without what it was against."""
    return [f"{roll_name(rules, event.kind)}: {event.check.total}", _working(event.check)]


def _working(check: Check) -> Working:
    """Writes “rolled 13 + 2”, with whatever else went into it."""
    extra = check.extra
    bonus = ""
    if extra.bonus or extra.bonus_dice:
        bonus = f" {term(extra.bonus)} ({extra.bonus_dice or 'bonus'})"
    if extra.total is not None:
        natural = f", a natural {check.kept}" if check.kept in NATURALS else ""
        return Working([Die(f"typed the total {extra.total}", check.roll), natural + bonus])
    terms = (term(n) + (f" ({name})" if name else "") for name, n in check.test.modifiers)
    modifiers = f"{_edge_text(check)} {' '.join(terms)}{bonus}"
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
    """Writes “Failed: 8 against DC 15”, and then the dice."""
    check = event.check
    verdict = VERDICTS[event.result]
    total = check_total(check)
    if (check.total >= check.test.dc) != verdict.good:
        total = f"a natural {check.kept}"
    result = Verdict(capfirst(verdict.text), verdict.good)
    return [result, f": {total} against {target} {check.test.dc}", _working(check)]


def dice_phrase(rolled: Rolled, rules: Ruleset | None = None) -> Phrase:
    """Writes the dice and their faces. `rules` are needed to name special dice."""
    if not rolled.faces:
        return []
    faces = ", ".join(map(str, rolled.faces))
    dice = rules.name_dice(rolled.dice) if rules else rolled.dice
    return [" (", Die(f"{dice}: {faces}", rolled.roll), ")"]


@dataclass(frozen=True)
class TitleContext:
    """Holds what a title needs beyond its action."""

    rules: Ruleset
    party: Sequence[Character] = ()
    passed: int | None = None
    """This is how many rounds the action took, if it has been played."""
    stopped: bool = False
    """This is set if it left time to be continued."""


Titles = Mapping[type[Action], Callable[[TitleContext, Any], str]]
"""These say what each action is called in the journal and on the Undo button."""


def title(context: TitleContext, action: Action) -> str:
    if write := titles().get(type(action)):
        return write(context, action)
    return display_of(context.rules).journal.titles[type(action)]
