"""Reads what was typed into the search box, and says whether a text answers it."""

import re
import unicodedata
from functools import lru_cache

from rules.units.clock import DAY

_AS_TYPED = str.maketrans("‘’“”−–×", "''\"\"--x")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]{1,20}")
_A_DAY = re.compile(r"\bday ?([0-9]{1,6})\b,?")


class Query:
    def __init__(self, typed: str) -> None:
        text = searchable(typed)
        # “Day 2” is no pair of words, but the day on which to look. The first day is 0.
        self.day = int(found[1]) - 1 if (found := _A_DAY.search(text)) else None
        self.words = [Word(word) for word in _A_DAY.sub(" ", text, count=1).split()]

    @property
    def is_blank(self) -> bool:
        return not self.words and self.day is None

    def covers(self, time: int) -> bool:
        return self.day is None or time // DAY == self.day

    def day_is_in(self, text: str) -> bool:
        return any(int(day) - 1 == self.day for day in _A_DAY.findall(searchable(text)))

    def count_in(self, text: str) -> int:
        """Returns how many of its words the text holds."""
        folded = searchable(text) if self.words else ""
        return sum(word.is_in(folded) for word in self.words)

    def is_in(self, text: str) -> bool:
        return self.count_in(text) == len(self.words)


class Word:
    """A word is found within others, but 2 is not found in 12, nor Di in died."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._alone = None
        if text.isdecimal():
            self._alone = re.compile(rf"(?<![0-9]){text}(?![0-9])")
        elif re.fullmatch("[a-z]{1,2}", text):
            self._alone = re.compile(rf"\b{text}\b")

    def is_in(self, folded: str) -> bool:
        """Looks in a text that has been made `searchable`."""
        return self._text in folded and (not self._alone or bool(self._alone.search(folded)))


def searchable(text: str) -> str:
    """Returns it without case or accents, and with the marks that a keyboard has."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _unaccented(run[0]), text)
    return text.replace('"', " ").casefold()


@lru_cache(maxsize=1024)
def _unaccented(run: str) -> str:
    letters = unicodedata.normalize("NFKD", run).translate(_AS_TYPED)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
