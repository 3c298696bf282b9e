"""Dice expressions such as 2d6+1 or 1d6×10. Nothing here rolls: faces come from a `Cup`."""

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
_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+)(?:x([0-9]+))?(?:/([0-9]+))?|([0-9]+))")
_SIGNS = str.maketrans("−–—‐‑×*÷", "-----xx/")
# A stat block gives the average beside the dice: “10 (3d6)”.
_WITH_AVERAGE = re.compile(r"[0-9]+ *\((.*d.*)\)|(.*d.*?) *\([0-9]+\)")


class Term(NamedTuple):
    """Dice of one size. Their sum is multiplied, then divided and rounded down."""

    number: int
    """A negative number subtracts them."""
    sides: int
    multiplier: int = 1
    divisor: int = 1

    def worth(self, rolled: int) -> int:
        scaled = rolled * self.multiplier // self.divisor
        return scaled if self.number > 0 else -scaled

    @property
    def extremes(self) -> tuple[int, int]:
        return self.worth(abs(self.number)), self.worth(abs(self.number) * self.sides)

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
        """Whether the sum of the faces is enough to give the total."""
        return len(self.terms) == 1 or all(t.number > 0 and not t.scale for t in self.terms)

    def total(self, faces: Sequence[int]) -> int:
        left = iter(faces)
        return self.constant + sum(t.worth(sum(islice(left, abs(t.number)))) for t in self.terms)

    def __add__(self, other: "Dice") -> "Dice":
        counts: Counter[tuple[bool, int, int, int]] = Counter()
        for count, sides, multiplier, divisor in (*self.terms, *other.terms):
            counts[count > 0, sides, multiplier, divisor] += count
        terms = tuple(Term(count, *kind[1:]) for kind, count in counts.items() if count)
        return _checked(Dice(terms, self.constant + other.constant))

    def rolled(self, times: int) -> "Dice":
        """Its dice so many times over, as on a critical hit, and its constant once."""
        return Dice(self.terms * times) + Dice((), self.constant if times else 0)

    def times(self, factor: int) -> "Dice":
        terms = tuple(term._replace(number=term.number * factor) for term in self.terms if factor)
        return Dice(terms, self.constant * factor)

    def __str__(self) -> str:
        text = "".join(f"{term.number:+}d{term.sides}{term.scale}" for term in self.terms)
        if self.constant or not text:
            text += f"{self.constant:+}"
        return text.removeprefix("+").replace("-", "−")


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    tidy = re.sub(r" ?([dx/+-]) ?", r"\1", " ".join(text.lower().translate(_SIGNS).split()))
    if len(tidy) <= LONGEST_TEXT and (averaged := _WITH_AVERAGE.fullmatch(tidy)):
        tidy = (averaged[1] or averaged[2]).strip()
    signed = ("" if tidy.startswith(("+", "-")) else "+") + tidy.replace("d%", "d100")
    if len(signed) > LONGEST_TEXT or _TERM.sub("", signed):
        raise RuleError(f"“{text[:60]}” is not a number or dice. Try 7, 2d6, 1d4−2 or 1d6×10.")
    found = _TERM.findall(signed)
    terms = tuple(
        Term(int(sign + (count or "1")), int(sides), int(multiplier or 1), int(divisor or 1))
        for sign, count, sides, multiplier, divisor, _ in found
        if sides
    )
    return _checked(Dice(terms, sum(int(sign + n) for sign, *_, n in found if n)))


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
