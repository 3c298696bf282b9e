"""Dice expressions such as 2d6+1. Nothing here rolls: faces come from a `Cup`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rules.errors import RuleError

MOST_DICE = 100
MOST_SIDES = 100
LARGEST_CONSTANT = 9999
_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+)|([0-9]+))")
_MINUSES = str.maketrans("−–—‐‑", "-----")


@dataclass(frozen=True)
class Dice:
    groups: tuple[tuple[int, int], ...] = ()
    """(count, sides). A negative count subtracts those dice."""
    constant: int = 0

    @property
    def sides(self) -> list[int]:
        return [sides for count, sides in self.groups for _ in range(abs(count))]

    @property
    def low(self) -> int:
        return self.constant + sum(min(count, count * sides) for count, sides in self.groups)

    @property
    def high(self) -> int:
        return self.constant + sum(max(count, count * sides) for count, sides in self.groups)

    def total(self, faces: Sequence[int]) -> int:
        signs = [1 if count > 0 else -1 for count, _ in self.groups for _ in range(abs(count))]
        return self.constant + sum(sign * face for sign, face in zip(signs, faces, strict=True))

    def __add__(self, other: "Dice") -> "Dice":
        counts: Counter[tuple[bool, int]] = Counter()
        for count, sides in (*self.groups, *other.groups):
            counts[count > 0, sides] += count
        groups = tuple((count, sides) for (_, sides), count in counts.items() if count)
        return _checked(Dice(groups, self.constant + other.constant))

    def rolled(self, times: int) -> "Dice":
        """Its dice so many times over, as on a critical hit, and its constant once."""
        return Dice(self.groups * times) + Dice((), self.constant * bool(times))

    def times(self, factor: int) -> "Dice":
        groups = tuple((count * factor, sides) for count, sides in self.groups if factor)
        return Dice(groups, self.constant * factor)

    def __str__(self) -> str:
        text = "".join(f"{count:+}d{sides}" for count, sides in self.groups)
        if self.constant or not text:
            text += f"{self.constant:+}"
        return text.removeprefix("+").replace("-", "−")


@lru_cache(maxsize=1024)
def parse_dice(text: str) -> Dice:
    tidy = re.sub(r"\s*([d+-])\s*", r"\1", text.strip().lower().translate(_MINUSES))
    signed = tidy if tidy.startswith(("+", "-")) else f"+{tidy}"
    if len(signed) > 60 or _TERM.sub("", signed):
        raise RuleError(f"“{text[:60]}” is not a number or dice. Try 7, 2d6 or 1d4−2.")
    terms = _TERM.findall(signed)
    groups = tuple(
        (int(sign + (count or "1")), int(sides)) for sign, count, sides, _ in terms if sides
    )
    return _checked(Dice(groups, sum(int(sign + n) for sign, _, _, n in terms if n)))


def _checked(dice: Dice) -> Dice:
    if any(not 2 <= sides <= MOST_SIDES for _, sides in dice.groups):
        raise RuleError(f"A die has 2 to {MOST_SIDES} sides.")
    counts = [abs(count) for count, _ in dice.groups]
    if 0 in counts or sum(counts) > MOST_DICE:
        raise RuleError(f"Roll 1 to {MOST_DICE} dice at a time.")
    if abs(dice.constant) > LARGEST_CONSTANT:
        raise RuleError(f"A number here can be at most {LARGEST_CONSTANT:,}.")
    return dice
