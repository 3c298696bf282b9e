"""Puts actions and events into words, with the phrases for dice that many of them share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import Die, Phrase, Verdict, Working, term
from campaigns.core.registry import display_of, titles
from rules.actions import Action
from rules.dice.cup import Check, Rolled
from rules.dice.styles import Pool, Under
from rules.engine.character import Character
from rules.engine.events import CheckEvent, Event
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


def own_roll(rules: Ruleset, event: CheckEvent) -> Phrase:
    """Words a check that a player made, without what it was against."""
    name = roll_name(rules, event.kind)
    total = check_total(event.check)
    return [f"{name}: {total}" if total else name, _working(event.check, shows_target=False)]


def _working(check: Check, *, shows_target: bool = True) -> Working:
    """Writes “rolled 13 + 2”, with whatever else went into it."""
    extra = check.extra
    style = check.test.thrown
    if extra.passed is not None:
        return Working([Die("rolled at the table", check.roll)])
    bonus = ""
    if extra.bonus or extra.bonus_dice:
        bonus = f" {term(extra.bonus)} ({extra.bonus_dice or 'bonus'})"
    if extra.total is not None:
        natural = f", a natural {check.natural}" if check.natural else ""
        return Working([Die(f"typed the total {extra.total}", check.roll), natural + bonus])
    faces = style.told_faces(extra.faces) if extra.faces else ""
    rolled = Die(f"rolled {style.told(check.kept)}" + (f" ({faces})" if faces else ""), check.roll)
    terms = (f" {term(n)}" + (f" ({name})" if name else "") for name, n in check.test.modifiers)
    modifiers = "".join(terms) + bonus
    if isinstance(style, Under):
        penalty = f" {term(-check.test.dc)} (penalty)" if check.test.dc else ""
        modifiers = _sum_for("the target", modifiers + penalty) if shows_target else ""
    elif isinstance(style, Pool):
        modifiers = _sum_for("the pool", modifiers)
    return Working([rolled, _edge_text(check) + modifiers])


def _sum_for(noun: str, terms: str) -> str:
    """Words terms that are not added to the dice. A lone number needs no working."""
    terms = terms.strip().removeprefix("+ ")
    return "" if terms.isdecimal() else f"; {noun} is {terms}"


def _edge_text(check: Check) -> str:
    lean = check.test.lean(check.extra.edge)
    if not lean:
        return ""
    causes = check.test.advantages if lean > 0 else check.test.disadvantages
    edge = "advantage" if lean > 0 else "disadvantage"
    return f" (of {check.faces[0]} and {check.faces[1]}, {': '.join([edge, *causes[:1]])})"


def check_total(check: Check) -> str:
    """Words what a check came to, as its game would. It is "" if only the outcome was given."""
    style = check.test.thrown
    if check.extra.passed is not None:
        return ""
    return str(check.total).replace("-", "−") if style.adds_bonus else style.told(check.kept)


def check_phrase(event: CheckEvent, target: str = "DC") -> Phrase:
    """Writes “Failed: 8 against DC 15”, and then the dice."""
    check = event.check
    test = check.test
    verdict = VERDICTS[event.result]
    total = check_total(check)
    if (check.total >= test.dc) != verdict.good:
        total = f"a natural {check.kept}"
    against = f" against {target} {test.dc}"
    if test.style:
        needed = test.style.target(test.dc, check.bonus)
        against = f" {needed}" if test.style.adds_bonus else f", had to {needed}"
    result = Verdict(capfirst(verdict.text), verdict.good)
    return [result, f": {total}{against}" if total else against, _working(check)]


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
    """Read this only to name somebody, since every search must word such a title again."""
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
