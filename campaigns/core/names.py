import re
import unicodedata
from collections.abc import Container
from itertools import count

from rules.homebrew.validation import LONGEST_NAME


def name_apart(name: str, word: str, taken: Container[str]) -> str:
    """Returns the first free one of “X (copy)”, “X (copy 2)”…, or with no word, of “X (2)”…"""
    stem = re.sub(rf" \({word}( \d+)?\)$", "", name)
    marks = (word if number == 1 else f"{word} {number}".strip() for number in count(1))
    endings = (f" ({mark})" for mark in marks if mark)
    names = (stem[: LONGEST_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name not in taken)


def without_ending(name: str, word: str) -> str:
    """Takes off what `name_apart` adds, with this word or with none."""
    return re.sub(rf" \((?:{word}(?: \d+)?|\d+)\)$", "", name)


def file_stem(name: str, fallback: str) -> str:
    """Names a download. It keeps the letters of any script, with their marks."""
    kept = (one for one in name.lower() if one in " -_" or unicodedata.category(one)[0] in "LMN")
    return re.sub(r"[- ]+", "-", "".join(kept)).strip("-_") or fallback
