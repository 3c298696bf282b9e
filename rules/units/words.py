"""Reads and writes names, amounts, lists and ranges as they are said."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from rules.errors import RuleError

MOST_NAMES = 6

AMOUNT = r"(?:[0-9]+ +)?[0-9]+/[0-9]+|[0-9]+(?:[.,][0-9]+)?|[.,][0-9]+"


def name_key(name: str) -> str:
    """Returns a key that is equal for two spellings of one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def may_be_one_name(first: str, second: str) -> bool:
    """Tells whether one is the other or its start, as “Brenna” is of “Brenna Slagfoot”."""
    shorter, longer = sorted((f"{name_key(first)} ", f"{name_key(second)} "), key=len)
    return longer.startswith(shorter)


def listed(names: list[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def listed_briefly(names: Sequence[str]) -> str:
    others = [f"{len(names) - MOST_NAMES} more"] if len(names) > MOST_NAMES else []
    return listed([*names[:MOST_NAMES], *others])


def ordinal(number: int) -> str:
    last = 0 if 11 <= number % 100 <= 13 else number % 10
    ending = {1: "st", 2: "nd", 3: "rd"}.get(last, "th")
    return f"{number}{ending}"


def ranges_from(starts: Sequence[int], highest: int | None = None) -> list[str]:
    """Writes ranges that each run up to the next start, and the last to `highest` or on."""
    ends = [*(start - 1 for start in starts[1:]), highest]
    return [
        f"{start}+" if end is None else str(start) if end == start else f"{start}–{end}"
        for start, end in zip(starts, ends, strict=False)
    ]


def with_plain_fractions(text: str) -> str:
    """Turns “1½” into “1 1/2”, which `AMOUNT` matches."""
    spelled = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    return spelled.replace("⁄", "/").strip()


def read_amount(text: str) -> Fraction:
    if re.fullmatch(r"[1-9][0-9]*,[0-9]{3}", text):
        raise RuleError(f"“{text}” can be read two ways. Leave out the comma.")
    if re.search(r"/0+$", text):
        raise RuleError(f"“{text}” divides by 0.")
    return sum(map(Fraction, text.replace(",", ".").split()), Fraction(0))
