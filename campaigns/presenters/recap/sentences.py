"""Deeds, and how those of one day are joined into sentences."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.text import capfirst

from campaigns.presenters.crowds import named
from rules.engine.state import Character
from rules.units.words import listed

MOST_CLAUSES = 3


@dataclass(frozen=True)
class Deed:
    place: int
    """Among the day's facts."""
    text: str
    """In the past tense, as for one person."""
    who: tuple[str, ...] = ()
    subject: str = ""
    """It stands for their names, or for someone who is not of the party."""


@dataclass
class _Clause:
    text: str
    subject: str
    who: list[str] = field(default_factory=list)


def sentences(deeds: Iterable[Deed], characters: Mapping[str, Character]) -> Iterator[str]:
    def subject_of(clause: _Clause) -> str:
        who = sorted((characters[key] for key in clause.who), key=lambda one: one.order)
        return clause.subject or named(who)

    for subject, clauses in groupby(_clauses(deeds), key=subject_of):
        texts = [_agreeing(clause) for clause in clauses]
        for start in range(0, len(texts), MOST_CLAUSES):
            yield f"{capfirst(subject)} {_in_turn(texts[start : start + MOST_CLAUSES])}."


def times_text(times: int) -> str:
    """To follow a name in a list."""
    return {1: "", 2: " (twice)"}.get(times, f" ({times:,} times)")


def _clauses(deeds: Iterable[Deed]) -> list[_Clause]:
    """What befell several is told once, unless that would put someone's story out of order."""
    clauses: list[_Clause] = []
    latest: dict[str, int] = {}
    places: dict[tuple[str, str], int] = {}
    for deed in sorted(deeds, key=lambda deed: deed.place):
        place = places.get((deed.text, deed.subject), -1)
        if deed.subject or place <= max(latest.get(who, -1) for who in deed.who):
            place = places[deed.text, deed.subject] = len(clauses)
            clauses.append(_Clause(deed.text, deed.subject))
        clauses[place].who += deed.who
        latest |= dict.fromkeys(deed.who, place)
    return clauses


def _agreeing(clause: _Clause) -> str:
    is_plural = len(clause.who) > 1 and not clause.subject
    if is_plural and clause.text.startswith("was "):
        return f"were {clause.text.removeprefix('was ')}"
    return clause.text


def _in_turn(texts: list[str]) -> str:
    """A comma keeps clauses apart that have lists or commas of their own."""
    if len(texts) > 1 and any(", " in text or " and " in text for text in texts):
        return f"{', '.join(texts[:-1])}, and {texts[-1]}"
    return listed(texts)
