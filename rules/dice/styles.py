"""A style is the way in which a game rolls its saves.

One *throw* has a *value*, which is what the table reads off the dice. The style turns that and
the bonus into a *total*, which passes if it is at least the DC.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from math import comb
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from rules.dice.expressions import MOST_DICE, parse_dice
from rules.errors import RuleError

StyleName = Literal["over", "under", "wild", "pool"]
Die = Callable[[int], int]
"""A die gives one face for a number of sides."""
PLAIN_DICE = "[1-9][0-9]?d[1-9][0-9]{0,2}"
"""A save's dice are all of one size, with nothing added."""
TRAIT_DICE = (4, 6, 8, 10, 12)
WILD_DIE = 6
HIGHEST_EXPLOSION = 200
"""A die stops exploding here, which it reaches less than once in 10**17 throws."""


class _Style(Struct, frozen=True, tag_field="style", forbid_unknown_fields=True):
    """The defaults suit a style whose total is the value plus the bonus."""

    adds_bonus: ClassVar[bool] = True

    def total(self, value: int, bonus: int) -> int:
        return value + bonus

    def told(self, value: int) -> str:
        """Words a throw's value."""
        return str(value)

    def told_faces(self, faces: Sequence[int]) -> str:
        """Words the faces of one throw, or returns "" if its value says as much."""
        return ", ".join(map(str, faces)) if len(faces) > 1 else ""

    def rating(self, bonus: int) -> str:
        """Words how good a character is at the save, as their game's sheet would."""
        return _with_minus(f"{bonus:+}")

    def target(self, dc: int, bonus: int) -> str:
        """Words what it takes to pass."""
        return f"against {dc}"


class _Summed(_Style, frozen=True):
    """These styles add up some dice of one size."""

    dice: Annotated[str, Meta(pattern=f"^{PLAIN_DICE}$")]

    @property
    def reading(self) -> str:
        """Says how the table reads a throw's value."""
        return "the roll" if self.dice.startswith("1d") else "the sum of the dice"

    def name(self, bonus: int) -> str:
        """Names the dice of one throw."""
        return self.dice.removeprefix("1") if self.dice.startswith("1d") else self.dice

    def throw(self, die: Die, bonus: int) -> int:
        return sum(map(die, parse_dice(self.dice).sides))

    def check_value(self, value: int, bonus: int) -> None:
        """Raises RuleError unless one throw can have this value."""
        dice = parse_dice(self.dice)
        if not dice.low <= value <= dice.high:
            verb = "comes to" if len(dice.sides) > 1 else "shows"
            raise RuleError(f"{self.name(bonus)} {verb} {dice.low} to {dice.high}, not {value}.")


class Over(_Summed, frozen=True, tag="over"):
    def highest_total(self, bonus: int) -> int:
        return parse_dice(self.dice).high + bonus

    def chance_up_to(self, total: int, bonus: int) -> float:
        """Returns the chance that one throw's total is no higher."""
        return _chance_of_sum_up_to(self.dice, total - bonus)

    def target(self, dc: int, bonus: int) -> str:
        return f"DC {dc}" if self == D20 else f"against {dc}"


class Under(_Summed, frozen=True, tag="under"):
    adds_bonus = False

    def total(self, value: int, bonus: int) -> int:
        return bonus - value

    def highest_total(self, bonus: int) -> int:
        return bonus - parse_dice(self.dice).low

    def chance_up_to(self, total: int, bonus: int) -> float:
        return 1 - _chance_of_sum_up_to(self.dice, bonus - total - 1)

    def rating(self, bonus: int) -> str:
        return _with_minus(f"{bonus}%" if self.dice == "1d100" else str(bonus))

    def target(self, dc: int, bonus: int) -> str:
        return _with_minus(f"roll {bonus - dc} or under")


class Wild(_Style, frozen=True, tag="wild"):
    """The higher of a character's own die and the wild die counts, and both explode."""

    reading: ClassVar[str] = "the higher die with its explosions"
    sides: Annotated[int, Meta(ge=TRAIT_DICE[0], le=TRAIT_DICE[-1])] = WILD_DIE

    def name(self, bonus: int) -> str:
        return f"d{self.sides} or wild"

    def throw(self, die: Die, bonus: int) -> int:
        return max(_exploded(die, self.sides), _exploded(die, WILD_DIE))

    def check_value(self, value: int, bonus: int) -> None:
        if not 1 <= value <= HIGHEST_EXPLOSION:
            raise RuleError(f"The higher die comes to 1 to {HIGHEST_EXPLOSION}, not {value}.")

    def highest_total(self, bonus: int) -> int:
        return HIGHEST_EXPLOSION + self.sides + bonus

    def chance_up_to(self, total: int, bonus: int) -> float:
        value = total - bonus
        return _chance_exploded_up_to(self.sides, value) * _chance_exploded_up_to(WILD_DIE, value)

    def told_faces(self, faces: Sequence[int]) -> str:
        own = next((n for n, face in enumerate(faces, start=1) if face < self.sides), len(faces))
        first = " + ".join(map(str, faces[:own]))
        return f"d{self.sides}: {first}, wild die: {' + '.join(map(str, faces[own:]))}"

    def rating(self, bonus: int) -> str:
        return _with_minus(f"d{self.sides}{bonus:+}" if bonus else f"d{self.sides}")


class Pool(_Style, frozen=True, tag="pool"):
    """The bonus is the number of d6s, and the sixes among them count."""

    reading: ClassVar[str] = "the number of sixes"
    adds_bonus = False

    def name(self, bonus: int) -> str:
        return f"sixes in {_pool_size(bonus)}d6"

    def throw(self, die: Die, bonus: int) -> int:
        return sum(die(6) == 6 for _ in range(_pool_size(bonus)))

    def total(self, value: int, bonus: int) -> int:
        return value

    def check_value(self, value: int, bonus: int) -> None:
        if value > _pool_size(bonus):
            raise RuleError(f"{self.rating(bonus)} cannot show {value} sixes. Type how many did.")

    def highest_total(self, bonus: int) -> int:
        return _pool_size(bonus)

    def chance_up_to(self, total: int, bonus: int) -> float:
        return _chance_of_sixes_up_to(_pool_size(bonus), total)

    def told(self, value: int) -> str:
        return "1 six" if value == 1 else f"{value or 'no'} sixes"

    def told_faces(self, faces: Sequence[int]) -> str:
        return ", ".join(map(str, faces))

    def rating(self, bonus: int) -> str:
        return "1 die" if bonus <= 1 else f"{_pool_size(bonus)} dice"

    def target(self, dc: int, bonus: int) -> str:
        return f"roll at least {self.told(dc)}"


Style = Over | Under | Wild | Pool
D20 = Over("1d20")


def style_named(name: StyleName, dice: str) -> Style:
    """Returns a ruleset's style. Only over and under read `dice`."""
    if name in ("wild", "pool"):
        return Wild() if name == "wild" else Pool()
    spelled = str(parse_dice(dice))
    return Over(spelled) if name == "over" else Under(spelled)


def _with_minus(text: str) -> str:
    return text.replace("-", "−")


def _pool_size(bonus: int) -> int:
    return min(max(bonus, 1), MOST_DICE)


def _exploded(die: Die, sides: int) -> int:
    value = face = die(sides)
    while face == sides and value < HIGHEST_EXPLOSION:
        face = die(sides)
        value += face
    return value


def _chance_exploded_up_to(sides: int, value: int) -> float:
    explosions, last = divmod(max(value, 0), sides)
    return 1 - (sides - last) / sides * float(sides) ** -explosions


@lru_cache(maxsize=1024)
def _chance_of_sum_up_to(dice: str, value: int) -> float:
    """Counts the ways by inclusion and exclusion of the dice that would go past their sides."""
    (term,) = parse_dice(dice).terms
    number = term.number
    highest = min(value, number * term.sides)
    past = range((highest - number) // term.sides + 1)
    ways = sum((-1) ** n * comb(number, n) * comb(highest - n * term.sides, number) for n in past)
    return float(ways / term.sides**number)


@lru_cache(maxsize=1024)
def _chance_of_sixes_up_to(size: int, sixes: int) -> float:
    ways = sum(comb(size, n) * 5 ** (size - n) for n in range(min(sixes, size) + 1))
    return float(ways / 6**size)
