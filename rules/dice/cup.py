"""The cup is where an action's dice come from: its record, the app, or a person who is asked."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal, NamedTuple

from msgspec import Struct

from rules.dice.expressions import Dice
from rules.dice.styles import D20, TRAIT_DICE, Style, Wild
from rules.sequences import shared_length

Roller = Callable[[str, str, int], int]
"""A roller gives one face for a character's id, a purpose and a number of sides."""
Edge = Literal["", "advantage", "disadvantage"]
Typed = Literal["none", "saves", "all"]
CHECKS = frozenset({"save", "concentration", "spell-save", "attack", "treat-injury"})
"""A table likes to make these rolls by hand. Each is also a kind of event."""
NATURALS = (1, 20)


class Test(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A test is a roll to be made against a DC, with every modifier under its name."""

    __test__ = False

    dc: int
    modifiers: tuple[tuple[str, int], ...] = ()
    advantages: tuple[str, ...] = ()
    disadvantages: tuple[str, ...] = ()
    severity: str | None = None
    style: Style | None = None
    """A plain d20 has none."""

    @property
    def thrown(self) -> Style:
        return self.style or D20

    @property
    def dice(self) -> str:
        """Names the dice of one throw."""
        return self.thrown.name(self.bonus)

    @property
    def rating(self) -> str:
        return self.thrown.rating(self.bonus)

    @property
    def target(self) -> str:
        return self.thrown.target(self.dc, self.bonus)

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)

    def lean(self, edge: Edge = "") -> int:
        """Returns 1 with advantage, −1 with disadvantage, and 0 with neither or both."""
        better = bool(self.advantages) or edge == "advantage"
        worse = bool(self.disadvantages) or edge == "disadvantage"
        return int(better) - int(worse)

    def throws(self, edge: Edge = "") -> int:
        return 2 if self.lean(edge) else 1

    def chance_up_to(self, total: int) -> float:
        """Returns the chance that the total which counts is no higher."""
        once = self.thrown.chance_up_to(total, self.bonus)
        return once + self.lean() * once * (once - 1)


def own_test(style: Style, number: int) -> Test:
    """Returns the save of a character who has this number on their sheet, and nothing else."""
    if isinstance(style, Wild):
        return Test(0, style=Wild(min(TRAIT_DICE, key=lambda sides: abs(sides - number))))
    return Test(0, (("", number),), style=None if style == D20 else style)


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
    """A test that was rolled elsewhere has this. A d20's faces then tell only of a natural."""
    at: int | None = None
    """It was rolled ahead, for the save at this time. Its total then lacks that save's bonus."""
    values: list[int] = []
    """These were typed for the throws of a test that is no d20. The faces are of any others."""
    passed: bool | None = None
    """A person said how the test came out, and gave no dice."""
    test: Test | None = None
    """It was given for this test. A d20 needs none, unless only its outcome was given."""

    @property
    def is_left_to_app(self) -> bool:
        return self.by_app and not (self.faces or self.values)

    def is_typed_for(self, test: Test) -> bool:
        """Returns whether its values or its outcome hold for the test as it now stands."""
        if self.passed is not None:
            return self.test == test
        return self.test is not None and self.test.dice == test.dice


class Ask(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    who: str
    purpose: str
    dice: str
    test: Test | None = None
    at: int | None = None
    """It is asked ahead, for a save at this time."""


class Check(Struct, frozen=True, forbid_unknown_fields=True):
    """A check is a test that was made."""

    roll: str
    test: Test
    faces: list[int]
    """These are the values of its throws, which for a d20 are its faces."""
    kept: int
    extra: Roll
    """It has what a person added or said, and the faces of a kept throw that is no d20."""

    @property
    def bonus(self) -> int:
        return self.test.bonus + self.extra.bonus

    @property
    def total(self) -> int:
        if self.extra.passed is not None:
            return self.test.dc if self.extra.passed else self.test.dc - 1
        if self.extra.total is not None:
            return self.extra.total + self.extra.bonus
        return self.test.thrown.total(self.kept, self.bonus)

    @property
    def natural(self) -> int | None:
        return self.kept if self.kept in NATURALS and not self.test.style else None


class Throw(NamedTuple):
    value: int
    faces: list[int]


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
        ask = ask_for(self._next_id(who, purpose), purpose, test)
        if purpose == "save" and ask.id not in self.record:
            self._find_unrecorded(ask.id, who, test)
        roll = self.record.get(ask.id, Roll())
        if roll.passed is not None and roll.is_typed_for(test):
            return Check(ask.id, test, [], 0, Roll(passed=roll.passed))
        extra = Roll(bonus=roll.bonus, bonus_dice=roll.bonus_dice, edge=roll.edge, total=roll.total)
        if test.style and roll.total is not None:
            return Check(ask.id, test, [], 0, extra)
        throws = self.throws(ask, test)
        choose = max if test.lean(roll.edge) > 0 else min
        kept = choose(throws, key=lambda throw: test.thrown.total(throw.value, 0))
        extra.faces = kept.faces if test.style else []
        return Check(ask.id, test, [throw.value for throw in throws], kept.value, extra)

    def throws(self, ask: Ask, test: Test) -> list[Throw]:
        """Returns a test's one or two throws: those that were typed, and then those of the dice."""
        roll = self.record.get(ask.id, Roll())
        wanted = test.throws(roll.edge)
        typed = roll.values[:wanted] if roll.is_typed_for(test) else []
        throws = [Throw(value, []) for value in typed]
        sides: list[int] = []

        def die(size: int) -> int:
            sides.append(size)
            return self._faces(ask, sides.copy())[-1]

        while len(throws) < wanted:
            first = len(sides)
            value = test.thrown.throw(die, test.bonus + roll.bonus)
            throws.append(Throw(value, self.record[ask.id].faces[first : len(sides)]))
        return throws

    def skip(self, who: str, purpose: str) -> None:
        """Leaves the place of a roll that is not needed this time."""
        self._next_id(who, purpose)

    def _find_unrecorded(self, key: str, who: str, test: Test) -> None:
        """Files the die that was rolled ahead for this save, unless it is of another style."""
        waiting = self.rolled_ahead.pop((who, self.clock()), None)
        roll = self.record.pop(waiting) if waiting else None
        if roll and (roll.test.style if roll.test else None) == test.style:
            self.record[key] = roll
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
            is_typed = self._typed == "all" or (self._typed == "saves" and ask.purpose in CHECKS)
            if is_typed and not roll.by_app and ask.who not in self.never_asked:
                raise OwedError(ask)
            fresh = [self._roller(ask.who, ask.purpose, size) for size in sides[kept:]]
            roll.sides = sides
            roll.faces = roll.faces[:kept] + fresh
            self.record[ask.id] = roll
        return roll.faces[: len(sides)]


class LuckyCup(Cup):
    """It passes saves and rolls the least harm, so that no death or new sickness hides a save."""

    def __init__(self, record: dict[str, Roll]) -> None:
        super().__init__(record, lambda _who, purpose, sides: sides if purpose == "save" else 1)

    def _find_unrecorded(self, key: str, who: str, test: Test) -> None:
        super()._find_unrecorded(key, who, test)
        # The highest face is not the best in every style.
        if test.style and key not in self.record:
            self.record[key] = Roll(passed=True, test=test)


def ask_for(key: str, purpose: str, test: Test, at: int | None = None) -> Ask:
    return Ask(key, who_rolls(key), purpose, test.dice, test, at)


def who_rolls(key: str) -> str:
    return key.partition(".")[0]
