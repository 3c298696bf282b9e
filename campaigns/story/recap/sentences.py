"""Deeds, and how those of one day are joined into sentences."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import groupby

from django.utils.text import capfirst

from campaigns.core.presenters.crowds import named
from campaigns.journal.chronicle.facts import Order
from rules.engine.state import Character
from rules.units.words import listed

MOST_CLAUSES = 3


@dataclass(frozen=True)
class Deed:
    place: Order
    text: str
    """In the past tense, as for one person."""
    who: tuple[str, ...] = ()
    subject: str = ""
    """It stands for their names, or for someone who is not of the party."""
    opening: str = ""
    """Such as “on the way”, with which its sentence begins."""


def sentences(deeds: Iterable[Deed], characters: Mapping[str, Character]) -> Iterator[str]:
    last_told: set[str] = set()
    for (who, subject, opening), alike in groupby(_shared(deeds), key=_doers):
        is_plural = len(who) > 1 and not subject
        texts = [_in_plural(deed.text) if is_plural else deed.text for deed in alike]
        names = named(sorted((characters[key] for key in who), key=lambda one: one.order))
        for start in range(0, len(texts), MOST_CLAUSES):
            doers = "they" if is_plural and who == last_told else subject or names
            words = [opening, doers, _in_turn(texts[start : start + MOST_CLAUSES])]
            yield f"{capfirst(' '.join(filter(None, words)))}."
            last_told = who


def times_text(times: int) -> str:
    """To follow a name in a list."""
    return {1: "", 2: " (twice)"}.get(times, f" ({times:,} times)")


def _doers(deed: Deed) -> tuple[set[str], str, str]:
    return set(deed.who), deed.subject, deed.opening


def _shared(deeds: Iterable[Deed]) -> list[Deed]:
    """What befell several is told once, unless that would put someone's story out of order."""
    shared: list[Deed] = []
    latest: dict[str, int] = {}
    places: dict[tuple[str, str, str], int] = {}
    for deed in sorted(deeds, key=lambda deed: deed.place):
        likeness = deed.text, deed.subject, deed.opening
        place = places.get(likeness, -1)
        if deed.subject or place <= max(latest.get(who, -1) for who in deed.who):
            place = places[likeness] = len(shared)
            shared.append(deed)
        else:
            shared[place] = replace(shared[place], who=shared[place].who + deed.who)
        latest |= dict.fromkeys(deed.who, place)
    return shared


def _in_plural(text: str) -> str:
    return f"were {text.removeprefix('was ')}" if text.startswith("was ") else text


def _in_turn(texts: list[str]) -> str:
    """A comma keeps clauses apart that have lists or commas of their own."""
    if len(texts) > 1 and any(", " in text or " and " in text for text in texts):
        return f"{', '.join(texts[:-1])}, and {texts[-1]}"
    return listed(texts)
