"""Joins the clauses of one day into sentences."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.text import capfirst

from campaigns.core.presenters.phrases import named
from campaigns.journal.chronicle import Order
from rules.engine.character import Character
from rules.units.words import listed

MOST_CLAUSES = 3
MOST_NAMED = 3
THE_PARTY = "the party"
_NAMED_THING = re.compile(r"(\w+ the \w+) (“.*”)")


@dataclass(frozen=True)
class Clause:
    """A clause tells one thing in the past tense, as of one person."""

    order: Order
    text: str
    who: tuple[str, ...] = ()
    subject: str = ""
    """It stands for their names, or for someone who is not of the party."""
    opening: str = ""
    """Its sentence begins with this, such as “on the way”."""


def sentences(clauses: Iterable[Clause], characters: Mapping[str, Character]) -> Iterator[str]:
    last_told: set[str] = set()
    party: set[str] = set()
    runs = groupby(_shared(clauses), key=lambda one: (set(one.who), one.subject, one.opening))
    for (who, given, opening), alike in runs:
        if given == THE_PARTY:
            party = who
        # Once many have walked as the party, their names need not be listed again.
        is_the_party = who == party != last_told and len(who) > MOST_NAMED
        subject = given or (THE_PARTY if is_the_party else "")
        is_plural = len(who) > 1 and not subject
        texts = [_in_plural(clause.text) if is_plural else clause.text for clause in alike]
        texts = _things_together(texts)
        names = named(sorted((characters[key] for key in who), key=lambda one: one.order))
        for start in range(0, len(texts), MOST_CLAUSES):
            doers = "they" if is_plural and who == last_told else subject or names
            words = [opening, doers, _in_turn(texts[start : start + MOST_CLAUSES])]
            yield f"{capfirst(' '.join(filter(None, words)))}."
            last_told = who


def times_text(times: int) -> str:
    """Returns a count that can follow a name in a list."""
    return {1: "", 2: " (twice)"}.get(times, f" ({times:,} times)")


def _shared(clauses: Iterable[Clause]) -> list[Clause]:
    """Tells once what befell several, unless that would put someone's story out of order."""
    shared: list[Clause] = []
    latest: dict[str, int] = {}
    places: dict[tuple[str, str, str], int] = {}
    for clause in sorted(clauses, key=lambda clause: clause.order):
        likeness = clause.text, clause.subject, clause.opening
        place = places.get(likeness, -1)
        if clause.subject or place <= max(latest.get(who, -1) for who in clause.who):
            place = places[likeness] = len(shared)
            shared.append(clause)
        else:
            shared[place] = replace(shared[place], who=shared[place].who + clause.who)
        latest |= dict.fromkeys(clause.who, place)
    return shared


def _things_together(texts: list[str]) -> list[str]:
    """Joins a run of texts that differ only in a name, as in: gained the mutations “A” and “B”."""
    together = []
    for lead, run in groupby(texts, key=_lead_to_name):
        alike = list(run)
        if lead and len(alike) > 1:
            names = [text.removeprefix(f"{lead} ") for text in alike]
            together.append(f"{lead}s {listed(names)}")
        else:
            together += alike
    return together


def _lead_to_name(text: str) -> str:
    found = _NAMED_THING.fullmatch(text)
    return found[1] if found else ""


def _in_plural(text: str) -> str:
    return f"were {text.removeprefix('was ')}" if text.startswith("was ") else text


def _in_turn(texts: list[str]) -> str:
    """Joins the texts, with a comma before the last if any has a list or comma of its own."""
    if len(texts) > 1 and any(", " in text or " and " in text for text in texts):
        return f"{', '.join(texts[:-1])}, and {texts[-1]}"
    return listed(texts)
