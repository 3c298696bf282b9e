"""Reads amounts as people write them: 3, 1.5, 1,5, 1/2, 1 1/2 or 1½."""

import re
import unicodedata
from fractions import Fraction

from rules.errors import RuleError

AMOUNT = r"(?:[0-9]+ +)?[0-9]+/[0-9]+|[0-9]+(?:[.,][0-9]+)?|[.,][0-9]+"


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
