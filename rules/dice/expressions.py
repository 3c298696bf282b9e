"""Reads dice such as 2d6+1, 3D×10, (1d4+1)×10 or 3d{1,2,0,0,1,1}. Only a `Cup` rolls them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rules.errors import RuleError

MOST_DICE = 100
MOST_SIDES = 100
LARGEST_ROLL = MOST_DICE * MOST_SIDES
LARGEST_CONSTANT = 9999
LONGEST_TEXT = 60
MOST_SPECIAL_SIDES = 20
HIGHEST_WORTH = 999
_WORTHS = re.compile(rf"\{{[0-9]{{1,3}}(?:,[0-9]{{1,3}}){{1,{MOST_SPECIAL_SIDES - 1}}}\}}")
_TERM = re.compile(
    rf"([+-])(?:([0-9]*)d([0-9]+|{_WORTHS.pattern})(?:x([0-9]+))?(?:/([0-9]+))?|([0-9]+))"
)
_THOUSANDS = re.compile(r"(?<![0-9d{,])([1-9][0-9]?),([0-9]{3})(?![0-9,}])")
_SIGNS = str.maketrans("−–—‐‑×*÷", "-----xx/")
# A stat block gives the average beside the dice: “10 (3d6)”.
_WITH_AVERAGE = re.compile(r"[0-9]+ *\((.*d.*)\)|(.*d.*?) *\([0-9]+\)")
_LABEL = re.compile(
    r"(?<=[0-9d%)}])(?: points?(?: of)?)?(?: ?(?:radiation|rads?|rems?))?(?: damage| dmg)?\.?$"
)
_NO_SIDES = re.compile(r"(?<=[0-9])d(?! ?[0-9{%]|[a-wyz])")
_BRACKETED = re.compile(r"(?:([0-9]+)x)?\(([^()]+)\)(?:x([0-9]+))?([+-][^()]+)?")


class Term(NamedTuple):
    """A term is dice of one size. Their sum is multiplied, then divided and rounded down."""

    number: int
    """A negative number subtracts them."""
    sides: int
    multiplier: int = 1
    divisor: int = 1
    special: tuple[int, ...] = ()
    """The sides of a special die count for these."""

    @property
    def values(self) -> Sequence[int]:
        """Returns what each side counts for, from the first."""
        return self.special or range(1, self.sides + 1)

    @property
    def die(self) -> str:
        return special_die(self.special) if self.special else f"d{self.sides}"

    def worth(self, rolled: int) -> int:
        scaled = rolled * self.multiplier // self.divisor
        return scaled if self.number > 0 else -scaled

    @property
    def extremes(self) -> tuple[int, int]:
        least, most = (min(self.special), max(self.special)) if self.special else (1, self.sides)
        return self.worth(abs(self.number) * least), self.worth(abs(self.number) * most)

    @property
    def scale(self) -> str:
        multiplied = f"×{self.multiplier}" if self.multiplier != 1 else ""
        return multiplied + (f"/{self.divisor}" if self.divisor != 1 else "")


@dataclass(frozen=True)
class Dice:
    terms: tuple[Term, ...] = ()
    constant: int = 0

    @property
    def sides(self) -> list[int]:
        return [term.sides for term in self.terms for _ in range(abs(term.number))]

    @property
    def low(self) -> int:
        return self.constant + sum(min(term.extremes) for term in self.terms)

    @property
    def high(self) -> int:
        return self.constant + sum(max(term.extremes) for term in self.terms)

    @property
    def follows_from_sum(self) -> bool:
        """Tells whether the sum of the faces is enough to give the total."""
        if any(term.special for term in self.terms):
            return False
        return len(self.terms) == 1 or all(t.number > 0 and not t.scale for t in self.terms)

    def total(self, faces: Sequence[int]) -> int:
        left = iter(faces)
        total = self.constant
        for term in self.terms:
            values = term.values
            total += term.worth(sum(values[face - 1] for face in islice(left, abs(term.number))))
        return total

    def __add__(self, other: "Dice") -> "Dice":
        counts: Counter[Term] = Counter()
        for term in (*self.terms, *other.terms):
            counts[term._replace(number=1 if term.number > 0 else -1)] += term.number
        terms = tuple(kind._replace(number=count) for kind, count in counts.items() if count)
        return _checked(Dice(terms, self.constant + other.constant))

    def rolled(self, times: int) -> "Dice":
        """Returns its dice so many times over, as on a critical hit, and its constant once."""
        return Dice(self.terms * times) + Dice((), self.constant if times else 0)

    def times(self, factor: int) -> "Dice":
        terms = tuple(term._replace(number=term.number * factor) for term in self.terms if factor)
        return Dice(terms, self.constant * factor)

    def multiplied(self, factor: int) -> "Dice":
        """Returns the same dice, with their total multiplied. No term may be divided."""
        terms = tuple(term._replace(multiplier=term.multiplier * factor) for term in self.terms)
        return _checked(Dice(terms, self.constant * factor))

    def __str__(self) -> str:
        text = "".join(f"{term.number:+}{term.die}{term.scale}" for term in self.terms)
        if self.constant or not text:
            text += f"{self.constant:+}"
        return text.removeprefix("+").replace("-", "−")


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    tidy = re.sub(r" ?([dx/+-]) ?", r"\1", bare_dice(text).translate(_SIGNS))
    tidy = _THOUSANDS.sub(r"\1\2", tidy)
    if len(tidy) <= LONGEST_TEXT and (averaged := _WITH_AVERAGE.fullmatch(tidy)):
        tidy = (averaged[1] or averaged[2]).strip()
    if len(tidy) <= LONGEST_TEXT and (bracketed := _BRACKETED.fullmatch(tidy)):
        before, inside, after, rest = bracketed.groups()
        dice = _read_sum(inside.strip(), text)
        # Dividing rounds down, so it cannot change places with the multiplying.
        if all(term.divisor == 1 for term in dice.terms):
            factor = int(before or 1) * int(after or 1)
            return dice.multiplied(factor) + _read_sum(rest or "0", text)
    return _read_sum(tidy, text)


def bare_dice(text: str) -> str:
    """Drops a label such as “radiation”, and spells out the six sides that “2D” leaves unsaid."""
    return _NO_SIDES.sub("d6", _LABEL.sub("", " ".join(text.lower().split())))


def _read_sum(tidy: str, text: str) -> Dice:
    """Reads dice and numbers that are added up. `text` is what was typed, for the error."""
    signed = ("" if tidy.startswith(("+", "-")) else "+") + tidy.replace("d%", "d100")
    if len(_WORTHS.sub("", signed)) > LONGEST_TEXT or _TERM.sub("", signed):
        raise RuleError(f"“{text[:60]}” is not a number or dice. Try 7, 2d6, 1d4−2 or 1d6×10.")
    found = _TERM.findall(signed)
    terms = tuple(
        _term(int(sign + (count or "1")), sides, int(multiplier or 1), int(divisor or 1))
        for sign, count, sides, multiplier, divisor, _ in found
        if sides
    )
    return _checked(Dice(terms, sum(int(sign + n) for sign, *_, n in found if n)))


def special_die(values: Sequence[int]) -> str:
    """Spells a special die as an expression does."""
    return f"d{{{','.join(map(str, values))}}}"


def _term(number: int, sides: str, multiplier: int, divisor: int) -> Term:
    if sides.isdecimal():
        return Term(number, int(sides), multiplier, divisor)
    special = tuple(map(int, sides.strip("{}").split(",")))
    return Term(number, len(special), multiplier, divisor, special)


def _checked(dice: Dice) -> Dice:
    if any(not 2 <= term.sides <= MOST_SIDES for term in dice.terms):
        raise RuleError(f"A die has 2 to {MOST_SIDES} sides.")
    counts = [abs(term.number) for term in dice.terms]
    if 0 in counts or sum(counts) > MOST_DICE:
        raise RuleError(f"Roll 1 to {MOST_DICE} dice at a time.")
    if not all(term.multiplier and term.divisor for term in dice.terms):
        raise RuleError("Dice cannot be multiplied or divided by 0.")
    if sum(abs(term.extremes[1]) for term in dice.terms) > LARGEST_ROLL:
        raise RuleError(f"Dice can come to at most {LARGEST_ROLL:,}.")
    if abs(dice.constant) > LARGEST_CONSTANT:
        raise RuleError(f"A number here can be at most {LARGEST_CONSTANT:,}.")
    return dice
