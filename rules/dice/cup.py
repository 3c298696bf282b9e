"""The cup is where an action's dice come from: its record, the app, or a person who is asked."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal

from msgspec import Struct

from rules.dice.expressions import Dice, parse_dice
from rules.errors import RuleError
from rules.sequences import shared_length

Roller = Callable[[str, str, int], int]
"""A roller gives one face for a character's id, a purpose and a number of sides."""
Edge = Literal["", "advantage", "disadvantage"]
Typed = Literal["none", "saves", "all"]
D20S = frozenset({"save", "concentration", "spell-save", "attack", "treat-injury"})
"""A table likes to make these rolls by hand. Each is also a kind of event."""
NATURALS = (1, 20)

LARGEST_BONUS = 100
_NO_NATURAL = 10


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
    at: int | None = None
    """It was rolled ahead, for the save at this time. Its total then lacks that save's bonus."""


class Ask(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    who: str
    purpose: str
    dice: str
    test: Test | None = None
    at: int | None = None
    """It is asked ahead, for a save at this time."""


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
        self.rolled_ahead = {
            (who_rolls(key), roll.at): key for key, roll in record.items() if roll.at is not None
        }
        """These are the ids of the dice that wait for a save, by its character and time."""
        self.clock: Callable[[], int] = lambda: 0
        """A game sets this to its own clock."""

    def rewind(self) -> None:
        """Makes it ready for the action to be played again."""
        self._used.clear()

    def roll(self, who: str, purpose: str, dice: Dice) -> Rolled:
        if not dice.terms:
            return Rolled("", str(dice), [], dice.constant)
        ask = Ask(self._next_id(who, purpose), who, purpose, str(dice))
        faces = self._faces(ask, dice.sides)
        shown = [sum(faces)] if self.record[ask.id].summed else faces
        return Rolled(ask.id, ask.dice, shown, dice.total(faces))

    def check(self, who: str, purpose: str, test: Test) -> Check:
        ask = Ask(self._next_id(who, purpose), who, purpose, "1d20", test)
        if purpose == "save" and ask.id not in self.record:
            self._take_rolled_ahead(ask.id, who, test)
        lean = test.lean(self.record.get(ask.id, Roll()).edge)
        faces = self._faces(ask, [20, 20] if lean else [20])
        roll = self.record[ask.id]
        extra = Roll(bonus=roll.bonus, bonus_dice=roll.bonus_dice, edge=roll.edge, total=roll.total)
        return Check(ask.id, test, faces, max(faces) if lean > 0 else min(faces), extra)

    def skip(self, who: str, purpose: str) -> None:
        """Leaves the place of a roll that is not needed this time."""
        self._next_id(who, purpose)

    def _take_rolled_ahead(self, key: str, who: str, test: Test) -> None:
        if waiting := self.rolled_ahead.pop((who, self.clock()), None):
            roll = self.record[key] = self.record.pop(waiting)
            roll.at = None
            if roll.total is not None:
                roll.total += test.bonus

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


def lucky_roll(_who: str, purpose: str, sides: int) -> int:
    """Passes saves and rolls the least harm, so that no death or new sickness hides a save."""
    return sides if purpose == "save" else 1


def who_rolls(key: str) -> str:
    return key.partition(".")[0]


def read_answer(ask: Ask, typed: str, edge: Edge = "", *, in_part: bool = False) -> Roll:
    """Reads the typed faces. The app rolls if there are none, or a second d20 if `in_part`."""
    words = re.findall(r"[^\s,;+]+", typed)
    if not words:
        return Roll(by_app=True, edge=edge)
    if not all(re.fullmatch(r"[0-9]{1,5}", word) for word in words):
        raise RuleError(f"“{typed.strip()[:30]}” is not what a die shows. Type whole numbers.")
    faces = [int(word) for word in words]
    dice = parse_dice("2d20" if ask.test and ask.test.lean(edge) else ask.dice)
    is_half = in_part and ask.test is not None and len(faces) < len(dice.sides)
    if is_half:
        dice = parse_dice(ask.dice)
    if not ask.test and len(faces) == 1 < len(dice.sides) and dice.follows_from_sum:
        return Roll(dice.sides, _spread(faces[0], dice), summed=True)
    _check_faces(ask, faces, dice)
    return Roll(dice.sides, faces, by_app=is_half, edge=edge)


def from_total(total: int, natural: int | None, edge: Edge = "") -> Roll:
    """Records a d20 rolled elsewhere, with both faces so that it stands under any advantage."""
    return Roll([20, 20], [natural or _NO_NATURAL] * 2, edge=edge, total=total)


def read_bonus(text: str) -> Dice:
    dice = parse_dice(text.strip() or "0")
    if max(dice.high, -dice.low) > LARGEST_BONUS:
        raise RuleError(f"A bonus can be at most {LARGEST_BONUS} either way.")
    return dice


def add_bonus(roll: Roll, who: str, bonus: Dice, roller: Roller) -> None:
    roll.bonus = bonus.total([roller(who, "bonus", sides) for sides in bonus.sides])
    roll.bonus_dice = str(bonus) if bonus.terms else ""


def _check_faces(ask: Ask, faces: list[int], dice: Dice) -> None:
    if len(faces) != len(dice.sides):
        if ask.test and len(dice.sides) == 2:
            raise RuleError("Advantage or disadvantage takes two dice.")
        wanted = "one die" if len(dice.sides) == 1 else f"{len(dice.sides)} dice"
        raise RuleError(f"This roll takes {wanted}.")
    for face, sides in zip(faces, dice.sides, strict=True):
        if not 1 <= face <= sides:
            hint = " If that is the whole roll, type it as the total." if ask.test else ""
            raise RuleError(f"A d{sides} shows 1 to {sides}, not {face}.{hint}")


def _spread(total: int, dice: Dice) -> list[int]:
    low = len(dice.sides)
    high = sum(dice.sides)
    if not low <= total <= high:
        raise RuleError(f"These dice add up to between {low} and {high}, not {total}.")
    faces = []
    spare = total - low
    for sides in dice.sides:
        faces.append(1 + min(spare, sides - 1))
        spare -= faces[-1] - 1
    return faces
