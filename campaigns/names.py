import re
from collections.abc import Container
from itertools import chain, count

from rules.validation import LONGEST_NAME


def name_apart(name: str, word: str, taken: Container[str]) -> str:
    """“X (copy)”, then “X (copy 2)”, so that it can be told apart in a list."""
    stem = re.sub(rf" \({word}( \d+)?\)$", "", name)
    endings = chain([f" ({word})"], (f" ({word} {number})" for number in count(2)))
    names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)
