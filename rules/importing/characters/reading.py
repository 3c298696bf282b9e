"""Tells from a file's content what kind it is, and finds the characters in it."""

import json
import re
from collections.abc import Iterator

from rules.actions.roster import MOST_CHARACTERS
from rules.errors import RuleError
from rules.importing.characters.beyond.reading import (
    is_beyond_character,
    read_beyond,
)
from rules.importing.characters.draft import FoundCharacter
from rules.importing.characters.foundry.reading import is_foundry_document, read_actor, refusal_of
from rules.importing.characters.nodes import Node
from rules.importing.characters.sheet import D20_SHEET, Sheet
from rules.importing.characters.tables import read_table_text, read_tables
from rules.importing.files.reading import (
    as_text,
    check_json,
    check_size,
    formats_of,
    read_workbook,
    unfenced,
)

_WANTED = "Give a table, a Foundry dnd5e actor or a D&D Beyond character’s JSON."
_OTHER_FILES = {
    "a picture": {".png", ".jpg", ".gif", ".webp"},
    "a PDF": {".pdf"},
    "an old Excel or Word file": {".xls"},
    "a compressed archive": {".gz", ".7z", ".rar"},
}
_JSON = re.compile(r'(?:\s*+//.*+)*+\s*+(?:\{\s*+(?:["}]|\Z)|\[\s*+(?:[\[\]{"0-9]|\Z))')
_LINK = re.compile(r"\s*+(?:https?://|www\.)\S++\s*+")

MOST_BRACKETS = 500_000
DEEPEST_WRAPPER = 4


def read_characters(data: bytes, sheet: Sheet = D20_SHEET) -> list[FoundCharacter]:
    check_size(data)
    formats = formats_of(data)
    for kind, extensions in _OTHER_FILES.items():
        if formats & extensions:
            raise RuleError(f"This is {kind}, which cannot be read. {_WANTED}")
    if ".zip" in formats:
        return _finished(read_tables(read_workbook(data), sheet), sheet)
    return read_pasted(data, sheet)


def read_pasted(data: bytes | str, sheet: Sheet = D20_SHEET) -> list[FoundCharacter]:
    check_size(data)
    text = unfenced(as_text(data))
    if not text.strip():
        raise RuleError(f"It is empty. {_WANTED}")
    if _LINK.fullmatch(text):
        raise RuleError("This is a link, and Radsite fetches nothing. Give the file itself.")
    if _JSON.match(text):
        return _finished(list(map(sheet.from_d20, _read_json(text))), sheet)
    return _finished(read_table_text(text, sheet), sheet)


def _finished(characters: list[FoundCharacter], sheet: Sheet) -> list[FoundCharacter]:
    if sum(character.count for character in characters) > MOST_CHARACTERS:
        raise RuleError(
            f"There are more than {MOST_CHARACTERS} characters here, counting each member of a "
            "crowd. A campaign holds no more than that."
        )
    return list(map(sheet.without_needless_doubts, characters))


def _read_json(text: str) -> list[FoundCharacter]:
    """Reads up to one character too many, which is enough to refuse the file."""
    document = _parsed(text)
    characters = []
    refusals = []
    for sheet in _sheets(document, DEEPEST_WRAPPER):
        if is_beyond_character(sheet):
            characters.append(read_beyond(sheet))
        elif refusal := refusal_of(sheet):
            refusals.append(refusal)
        else:
            characters.append(read_actor(sheet))
        if len(characters) > MOST_CHARACTERS:
            break
    if not characters:
        raise RuleError(refusals[0] if refusals else _what_else(document))
    return characters


def _parsed(text: str) -> Node:
    if text.count("{") + text.count("[") > MOST_BRACKETS:
        raise RuleError(f"The JSON has over {MOST_BRACKETS:,} lists and objects.")
    check_json(text)
    try:
        return Node(json.loads(text, strict=False))
    except json.JSONDecodeError as error:
        raise RuleError(
            f"The JSON is damaged or cut short, at line {error.lineno:,}, column {error.colno:,}. "
            "Save or copy the whole of it again."
        ) from None
    except RecursionError:
        raise RuleError("The JSON is nested too deeply to be a character.") from None
    except ValueError:
        raise RuleError("The JSON holds a number that is too long to read.") from None


def _sheets(node: Node, depth: int) -> Iterator[Node]:
    """Yields the characters inside D&D Beyond's answer or an export macro's wrapper."""
    if not node.is_object and not node.is_list:
        return
    # A wrapper can have a `type` and `data` too, as a Foundry document has.
    is_document = is_foundry_document(node) and not is_foundry_document(node["data"])
    is_named = node["name"].is_given or node["items"].is_list
    if is_beyond_character(node) or (is_named and is_document):
        yield node
    elif depth:
        for member in node.members:
            yield from _sheets(member, depth - 1)


def _what_else(document: Node) -> str:
    if document["success"].is_false or document.first("serverMessage", "errorCode").is_given:
        said = document.first("data.serverMessage", "serverMessage", "message").label
        return (
            f"This is an error from D&D Beyond (“{said or 'no reason given'}”), not a character. "
            "The character is probably private: make it public, and save its JSON again."
        )
    if document["command"].is_given:
        return "This is a Foundry macro, and not an actor. Export the actor itself."
    return "This JSON holds neither a Foundry dnd5e actor nor a D&D Beyond character."
