"""What a fact is."""

from collections.abc import Iterable
from typing import Any, Generic, NamedTuple, TypeVar

from rules.actions import Action
from rules.engine.ledger import Convalescence, Journey, OrderedWalk, Period, Stint
from rules.ruleset import Ruleset

What = TypeVar("What")
Doing = Stint | Convalescence | Journey | OrderedWalk | Action
Order = tuple[int, int, int]
"""Facts sort by it into the order in which they happened."""


class Fact(NamedTuple, Generic[What]):
    number: int
    """The number of its entry."""
    at: int
    position: int
    """It orders the facts of one instant."""
    elapsed: int
    """The time by a clock that is never set, for measuring from one fact to another."""
    rules: Ruleset
    what: What

    @property
    def place(self) -> Order:
        return self.number, self.at, self.position


def unbroken(facts: Iterable[Fact[Any]]) -> list[Fact[Any]]:
    """Returns the facts with each stint or convalescence whole, though time stopped in it."""
    whole: list[Fact[Any]] = []
    latest: dict[object, int] = {}
    for fact in facts:
        if isinstance(period := fact.what, Period):
            key = type(period), period.who
            earlier = whole[latest[key]] if key in latest else None
            if earlier and (longer := earlier.what.followed_by(period)):
                whole[latest[key]] = earlier._replace(what=longer)
                continue
            latest[key] = len(whole)
        whole.append(fact)
    return whole
