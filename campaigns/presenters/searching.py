"""What was typed into the journal's search, and whether some text holds it."""

import re
import unicodedata
from dataclasses import dataclass

from rules.units.clock import DAY

_AS_TYPED = str.maketrans("‘’“”−–×", "''\"\"--x")
_A_DAY = re.compile(r"\bday ?([0-9]{1,6})\b,?")


@dataclass(frozen=True)
class Query:
    words: list[re.Pattern[str]]
    day: int | None
    """“Day 2” is no pair of words, but the day on which to look. The first day is 0."""

    @classmethod
    def read(cls, typed: str) -> "Query":
        text = _searchable(typed)
        day = _A_DAY.search(text)
        words = _A_DAY.sub(" ", text, count=1).split()
        return cls([_pattern(word) for word in words], int(day[1]) - 1 if day else None)

    def covers(self, time: int) -> bool:
        return self.day is None or time // DAY == self.day

    def day_is_in(self, text: str) -> bool:
        return any(int(day) - 1 == self.day for day in _A_DAY.findall(_searchable(text)))

    def count_in(self, text: str) -> int:
        """Returns how many of its words the text holds."""
        searchable = _searchable(text) if self.words else ""
        return sum(bool(word.search(searchable)) for word in self.words)

    def is_in(self, text: str) -> bool:
        return self.count_in(text) == len(self.words)


def _pattern(word: str) -> re.Pattern[str]:
    """A word is found within others, but 2 is not found in 12, nor Di in died."""
    if word.isdecimal():
        return re.compile(rf"(?<![0-9]){word}(?![0-9])")
    return re.compile(rf"\b{word}\b" if re.fullmatch("[a-z]{1,2}", word) else re.escape(word))


def _searchable(text: str) -> str:
    """Returns it without case or accents, and with the marks that a keyboard has."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text).translate(_AS_TYPED)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return text.replace('"', " ").casefold()
