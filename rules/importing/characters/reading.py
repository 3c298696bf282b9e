"""Tells what kind of file holds the characters. The content decides, never the file's name."""

import re

from rules.actions.roster import MOST_CHARACTERS
from rules.errors import RuleError
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.json_files import read_json
from rules.importing.characters.tables import read_table_text, read_tables
from rules.importing.files.spreadsheets import read_workbook
from rules.importing.files.text import as_text, check_size, formats_of, unfenced

_WANTED = "Give a table, a Foundry dnd5e actor or a D&D Beyond character’s JSON."
_OTHER_FILES = {
    "a picture": {".png", ".jpg", ".gif", ".webp"},
    "a PDF": {".pdf"},
    "an old Excel or Word file": {".xls"},
    "a compressed archive": {".gz", ".7z", ".rar"},
}
_JSON = re.compile(r'(?:\s*+//.*+)*+\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[\[\]{"0-9]|\Z))')
_LINK = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+")


def read_characters(data: bytes) -> list[FoundCharacter]:
    check_size(data)
    formats = formats_of(data)
    for kind, extensions in _OTHER_FILES.items():
        if formats & extensions:
            raise RuleError(f"This is {kind}, which cannot be read. {_WANTED}")
    if ".zip" in formats:
        return _not_too_many(read_tables(read_workbook(data)))
    return read_pasted(data)


def read_pasted(data: bytes | str) -> list[FoundCharacter]:
    check_size(data)
    text = unfenced(as_text(data)).replace("\0", "")
    if not text.strip():
        raise RuleError(f"It is empty. {_WANTED}")
    if _LINK.fullmatch(text):
        raise RuleError("This is a link, and Radsite fetches nothing. Give the file itself.")
    return _not_too_many(read_json(text) if _JSON.match(text) else read_table_text(text))


def _not_too_many(characters: list[FoundCharacter]) -> list[FoundCharacter]:
    if sum(character.count for character in characters) > MOST_CHARACTERS:
        raise RuleError(
            f"There are more than {MOST_CHARACTERS} characters here, counting each member of a "
            "crowd. A campaign holds no more than that."
        )
    return characters
