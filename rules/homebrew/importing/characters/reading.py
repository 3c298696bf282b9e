"""Tells what kind of file holds the characters, and hands it to its reader."""

from rules.errors import RuleError
from rules.homebrew.importing.characters.found import FoundCharacter
from rules.homebrew.importing.text import LARGEST_FILE, as_text, check_size

__all__ = ["LARGEST_FILE", "read_characters", "read_pasted"]


def read_characters(data: bytes) -> list[FoundCharacter]:
    check_size(data)
    return read_pasted(as_text(data))


def read_pasted(text: str) -> list[FoundCharacter]:
    check_size(text)
    raise RuleError("No characters were found.")
