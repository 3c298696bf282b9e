"""Reads JSON that somebody else wrote, in which anything may be missing or of the wrong type."""

import re
import unicodedata
from dataclasses import dataclass

from rules.errors import RuleError
from rules.importing.characters.draft import shortened

LONGEST_LIST = 5000
_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,12}(\.[0-9]{1,12})?\s*")


@dataclass(frozen=True)
class Node:
    """A node wraps a JSON value, and gives an empty answer where that is of another type."""

    raw: object = None

    def __getitem__(self, path: str) -> "Node":
        """Follows a path of keys within keys, as in “abilities.con.value”."""
        value = self.raw
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return Node(value)

    def first(self, *paths: str) -> "Node":
        """Returns the first that is given, for a value that has moved between versions."""
        return next((self[path] for path in paths if self[path].is_given), Node())

    @property
    def is_given(self) -> bool:
        return self.raw is not None and self.raw != ""

    @property
    def is_object(self) -> bool:
        return isinstance(self.raw, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.raw, list)

    @property
    def is_true(self) -> bool:
        return self.raw in (True, "true", "1")

    @property
    def is_false(self) -> bool:
        """What is missing is neither true nor false."""
        return self.raw in (False, "false", "0")

    @property
    def text(self) -> str:
        """Returns a string or a number as text, since ids and formulas come both ways."""
        if isinstance(self.raw, bool) or not isinstance(self.raw, str | int | float):
            return ""
        if isinstance(self.raw, float):
            return str(self.raw).removesuffix(".0")
        return str(self.raw).strip()

    @property
    def keyword(self) -> str:
        """Returns the text in the form in which a format's own words are compared."""
        return unicodedata.normalize("NFKC", self.text[:100]).lower().removesuffix(".")

    @property
    def label(self) -> str:
        return shortened(self.text)

    @property
    def number(self) -> float | None:
        return float(self.text) if _NUMBER.fullmatch(self.text) else None

    @property
    def whole(self) -> int | None:
        number = self.number
        return int(number) if number is not None and number.is_integer() else None

    @property
    def members(self) -> list["Node"]:
        """Returns the entries of a list, or the values of an object."""
        values = list(self.raw.values()) if isinstance(self.raw, dict) else self.raw
        if not isinstance(values, list):
            return []
        if len(values) > LONGEST_LIST:
            raise RuleError(f"The JSON has a list of over {LONGEST_LIST:,} entries.")
        return [Node(value) for value in values]
