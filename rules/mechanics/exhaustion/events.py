from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.character import Poison, RestKind
from rules.engine.events import Event

Defence = Poison | Literal["shielded", "radiation-immune"]


class Exhausted(Event):
    kind = "exhausted"
    noticeable = True
    levels: int
    earlier: int
    severity: str


class AlreadyGiven(Event):
    kind = "already-given"
    levels: int


class Injured(Event):
    kind = "injury"
    noticeable = True
    rolled: Rolled
    name: str


class Relieved(Event):
    kind = "relieved"
    noticeable = True
    rest: RestKind | None
    levels: int
    ends_sickness: bool = False
    """This says whether it took the last level that came from radiation."""

    @property
    def is_recovery(self) -> bool:
        return self.ends_sickness or not self.numbers["exhaustion"]


class HitTaken(Event):
    kind = "hit"
    noticeable = True
    dealt: int
    taken: int
    other: int
    other_type: str
    defence: Defence
    severity: str | None
    tireless: bool = False
    """This says whether immunity to exhaustion spared them the save for that severity."""
