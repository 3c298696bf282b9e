"""Text is built from these pieces: coloured severities, dice, numbers and the names of crowds."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from rules.engine.character import Character
from rules.errors import RuleError
from rules.ruleset import Ruleset
from rules.units.clock import HOUR, format_time, parse_duration, roughly
from rules.units.words import listed

Item = TypeVar("Item")
Key = TypeVar("Key")


class Tag(NamedTuple):
    text: str
    tone: int


class Die(NamedTuple):
    """A die is a roll as it fell, which the GM may be able to retype."""

    text: str
    roll: str


class Verdict(NamedTuple):
    text: str
    good: bool


class Working(NamedTuple):
    """The working says how a result came about. It is told after the result, and more quietly."""

    parts: "Phrase"

    @property
    def text(self) -> str:
        return f" ({plain(self.parts)})"


class Reminder(NamedTuple):
    """A reminder is something for the table to do. It has a line of its own, after the result."""

    words: str

    @property
    def text(self) -> str:
        return f" · {self.words}"


Part = str | Tag | Die | Verdict | Working | Reminder
Phrase = list[Part]


def joined(phrases: Iterable[Phrase], separator: str) -> Phrase:
    whole: Phrase = []
    for phrase in filter(None, phrases):
        if whole:
            whole.append(separator)
        whole += phrase
    return whole


def severity_tag(rules: Ruleset, key: str | None) -> Tag:
    return Tag(rules.severity(key).name if key else "None", rules.tone(key))


def level_tag(rules: Ruleset, key: str) -> Tag:
    return Tag(rules.level(key).name, rules.level_tone(key))


def plain(phrase: Phrase) -> str:
    text = "".join(part if isinstance(part, str) else part.text for part in phrase)
    # A reminder that stands alone has nothing to be set apart from.
    return text.removeprefix(" · ").strip()


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def term(number: int) -> str:
    """Writes “+ 2” or “− 1”, to follow a die."""
    return f"{'−' if number < 0 else '+'} {abs(number)}"


def time_text(rules: Ruleset, rounds: int) -> str:
    """Writes a time without its odd rounds, unless they decide its column of the exposure table.

    It rounds down, so that it never tells of a rest or a dose that did not come."""
    whole = roughly(rounds, math.floor)
    return format_time(whole if rules.column(whole) == rules.column(rounds) else rounds)


def span_text(text: str) -> str:
    """Gives a bare number its unit. Words that are not a time yet are left as they are."""
    with suppress(RuleError):
        return str(parse_duration(text, HOUR))
    return text


def grouped_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def grouped_by_crowd(characters: Iterable[Character]) -> list[list[Character]]:
    """Puts each in a group alone, but a crowd's members together, in the place of the first."""
    groups = grouped_by(characters, lambda one: ("crowd", one.crowd) if one.crowd else one.id)
    return list(groups.values())


def counted(name: str, count: int) -> str:
    """Returns “Ghoul × 3”, or only the name if there is one."""
    return f"{name} × {count}" if count > 1 else name


def name_of(group: Sequence[Character]) -> str:
    """Returns “Drover × 12”, or the name of one who is alone."""
    return group[0].name if len(group) == 1 else counted(group[0].crowd, len(group))


def names_of(characters: Iterable[Character]) -> list[str]:
    return [name_of(group) for group in grouped_by_crowd(characters)]


def named(characters: Iterable[Character]) -> str:
    """Returns a list such as “Mira, Old Tam and Drover × 12”."""
    return listed(names_of(characters))
