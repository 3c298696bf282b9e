"""The cup is where an action's dice come from: its record, the app, or a person who is asked."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct

from rules.dice.expressions import Dice
from rules.sequences import shared_length

Roller = Callable[[str, str, int], int]
"""A roller gives one face for a character's id, a purpose and a number of sides."""
Edge = Literal["", "advantage", "disadvantage"]
Typed = Literal["none", "saves", "all"]
D20S = frozenset({"save", "concentration", "spell-save", "attack", "treat-injury"})
"""A table likes to make these rolls by hand. Each is also a kind of event."""
NATURALS = (1, 20)


class Test(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A test is a d20 roll to be made, with every modifier under its name."""

    __test__ = False

    dc: int
    modifiers: tuple[tuple[str, int], ...] = ()
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    severity: str | None = None

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    def lean(self, edge: Edge = "") -> int:
        """Returns 1 with advantage, −1 with disadvantage, and 0 with neither or both."""
        better = bool(self.advantages) or edge == "advantage"
        worse = bool(self.disadvantages) or edge == "disadvantage"
        return int(better) - int(worse)


class Roll(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A roll holds the recorded dice, and what a person added to them."""

    sides: list[int] = []
    faces: list[int] = []
    by_app: bool = False
    """The app rolls any face that is missing."""
    summed: bool = False
    """Only the sum was typed, so the single faces are not worth showing."""
    bonus: int = 0
    bonus_dice: str = ""
    edge: Edge = ""
    total: int | None = None
    """A d20 that was rolled elsewhere has this. Its faces then tell only of a natural 1 or 20."""


class Ask(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    who: str
    purpose: str
    dice: str
    test: Test | None = None


class Check(Struct, frozen=True, forbid_unknown_fields=True):
    """A check is a d20 roll that was made."""

    roll: str
    test: Test
    faces: list[int]
    kept: int
    extra: Roll

    @property
    def total(self) -> int:
        if self.extra.total is not None:
            return self.extra.total + self.extra.bonus
        return self.kept + self.test.bonus + self.extra.bonus


class Rolled(Struct, frozen=True, forbid_unknown_fields=True):
    roll: str
    dice: str
    faces: list[int]
    total: int


class OwedError(Exception):
    def __init__(self, ask: Ask) -> None:
        self.ask = ask


class Cup:
    """Dice are filed by character, purpose and index, so a rerun leaves the others' standing."""

    def __init__(self, record: dict[str, Roll], roller: Roller, typed: Typed = "none") -> None:
        self.record = record
        self._roller = roller
        self._typed = typed
        self._used: Counter[tuple[str, str]] = Counter()
        self.never_asked: Collection[str] = ()
        """The app rolls for these characters, whoever rolls for the rest."""

    def roll(self, who: str, purpose: str, dice: Dice) -> Rolled:
        if not dice.terms:
            return Rolled("", str(dice), [], dice.constant)
        ask = Ask(self._next_id(who, purpose), who, purpose, str(dice))
        faces = self._faces(ask, dice.sides)
        shown = [sum(faces)] if self.record[ask.id].summed else faces
        return Rolled(ask.id, ask.dice, shown, dice.total(faces))

    def check(self, who: str, purpose: str, test: Test) -> Check:
        ask = Ask(self._next_id(who, purpose), who, purpose, "1d20", test)
        lean = test.lean(self.record.get(ask.id, Roll()).edge)
        faces = self._faces(ask, [20, 20] if lean else [20])
        roll = self.record[ask.id]
        extra = Roll(bonus=roll.bonus, bonus_dice=roll.bonus_dice, edge=roll.edge, total=roll.total)
        return Check(ask.id, test, faces, max(faces) if lean > 0 else min(faces), extra)

    def skip(self, who: str, purpose: str) -> None:
        """Leaves the place of a roll that is not needed this time."""
        self._next_id(who, purpose)

    def _next_id(self, who: str, purpose: str) -> str:
        self._used[who, purpose] += 1
        return f"{who}.{purpose}.{self._used[who, purpose]}"

    def _faces(self, ask: Ask, sides: list[int]) -> list[int]:
        roll = self.record.get(ask.id, Roll())
        kept = shared_length(roll.sides, sides)
        if kept < len(sides):
            is_typed = self._typed == "all" or (self._typed == "saves" and ask.purpose in D20S)
            if is_typed and not roll.by_app and ask.who not in self.never_asked:
                raise OwedError(ask)
            fresh = [self._roller(ask.who, ask.purpose, size) for size in sides[kept:]]
            roll.sides = sides
            roll.faces = roll.faces[:kept] + fresh
            self.record[ask.id] = roll
        return roll.faces[: len(sides)]
