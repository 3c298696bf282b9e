"""Puts 5etools' codes, tags and nested entries into the words of a printed spell.

Homebrew files keep loosely to its schema, so a part of an unknown shape gives no words.
"""

import re
from typing import Any

from rules.importing.spells.fields import Record
from rules.units.words import name_key

DEEPEST = 20
_SCHOOLS = {
    "A": "Abjuration",
    "C": "Conjuration",
    "D": "Divination",
    "E": "Enchantment",
    "I": "Illusion",
    "N": "Necromancy",
    "P": "Psionic",
    "T": "Transmutation",
    "V": "Evocation",
}
_ENDS = {"dispel": "dispelled", "trigger": "triggered", "discharge": "discharged"}
_ATTACKS = {"mw": "Melee Weapon", "rw": "Ranged Weapon", "ms": "Melee Spell", "rs": "Ranged Spell"}
_INNERMOST_TAG = re.compile(r"\{@(\w+) ?([^{}]*)\}")
_TAG_WORDS = {
    "b": "**{}**",
    "bold": "**{}**",
    "i": "*{}*",
    "italic": "*{}*",
    "dc": "DC {}",
    "chance": "{} percent",
    "h": "Hit: ",
}
# Which part of a tag, if it is there, is shown in place of the first. For most it is the third.
_SHOWN_PART = (
    dict.fromkeys(("dice", "damage", "d20", "hit", "dc"), 1)
    | dict.fromkeys(("filter", "link", "5etools", "book", "adventure", "color", "footnote"), 0)
    | {"deity": 3, "quickref": 4, "classFeature": 5, "subclassFeature": 7}
)


class FiveEToolsFile:
    """A 5etools file defines its own books and schools, which its spells name by code."""

    def __init__(self, meta: Any) -> None:
        books = _list(_at(meta, "sources"))
        self._books = {
            name_key(_word(_at(book, "json"))): _word(_at(book, "full")) for book in books
        }
        self._own_schools = _at(meta, "spellSchools")

    def record(self, spell: dict[str, Any], place: str) -> Record:
        code = _word(spell.get("school"))
        book = _word(spell.get("source"))
        durations = _list(spell.get("duration"))
        fields = {
            "name": _word(spell.get("name")),
            "level": _word(spell.get("level")),
            "school": _word(_at(self._own_schools, code, "full")) or _SCHOOLS.get(code, code),
            "source": self._books.get(name_key(book)) or book,
            "casting_time": " or ".join(map(_time, _list(spell.get("time")))),
            "range": _range(spell.get("range")),
            "components": _components(spell.get("components")),
            "duration": " or ".join(map(_duration, durations)),
            "ritual": str(bool(_at(spell, "meta", "ritual"))),
            "concentration": str(any(_at(one, "concentration") for one in durations)),
        }
        if "_copy" in spell:
            return Record(place, fields, "it only lists its changes to another book’s spell")
        try:
            fields["description"] = _prose([spell.get("entries"), spell.get("entriesHigherLevel")])
        except RecursionError:
            return Record(place, fields, f"its entries are nested over {DEEPEST} deep")
        return Record(place, fields)


def is_5etools(entry: Any) -> bool:
    if not isinstance(entry, dict):
        return False
    return "entries" in entry or "_copy" in entry or isinstance(entry.get("time"), list)


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def _word(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    text = f"{value:g}" if isinstance(value, float) else str(value)
    for _ in range(DEEPEST):
        text, tags = _INNERMOST_TAG.subn(_untagged, text)
        if not tags:
            break
    return text


def _untagged(tag: re.Match[str]) -> str:
    name = tag[1]
    parts = tag[2].split("|")
    shown = parts[_SHOWN_PART.get(name, 2) :][:1]
    text = "".join(shown) or parts[0]
    if name == "atk":
        return " or ".join(_ATTACKS.get(code, code) for code in text.split(",")) + " Attack:"
    if name == "hit" and text.isdecimal():
        return f"+{text}"
    return _TAG_WORDS.get(name, "{}").format(text)


def _counted(number: Any, unit: str) -> str:
    count = _word(number)
    return f"{count} {unit}{'' if count in ('', '1') else 's'}".strip()


def _time(time: Any) -> str:
    unit = _word(_at(time, "unit"))
    if unit == "special":
        return "Special"
    length = _counted(_at(time, "number"), "bonus action" if unit == "bonus" else unit)
    return _word(time) or ", ".join(filter(None, (length, _word(_at(time, "condition")))))


def _range(reach: Any) -> str:
    shape = _word(_at(reach, "type"))
    unit = _word(_at(reach, "distance", "type"))
    amount = _word(_at(reach, "distance", "amount"))
    if not amount or unit in ("self", "touch"):
        return _word(reach) or (unit or shape).capitalize()
    one = "foot" if unit == "feet" else unit.removesuffix("s")
    if shape in ("point", ""):
        return f"{amount} {one if amount == '1' else unit}"
    return f"Self ({amount}-{one} {shape})"


def _components(parts: Any) -> str:
    letters = ", ".join(letter.upper() for letter in "vsmr" if _at(parts, letter))
    material = _word(_at(parts, "m", "text")) or _word(_at(parts, "m"))
    return letters.replace("M", f"M ({material})") if material else letters


def _duration(duration: Any) -> str:
    kind = _word(_at(duration, "type"))
    span = _at(duration, "duration")
    if kind == "timed":
        length = _counted(_at(span, "amount"), _word(_at(span, "type")))
        is_at_most = _at(duration, "concentration") or _at(span, "upTo")
        return f"up to {length}" if is_at_most else length
    if ends := [_ENDS.get(end, end) for end in map(_word, _list(_at(duration, "ends")))]:
        return f"until {' or '.join(ends)}"
    return "instantaneous" if kind == "instant" else kind or _word(duration)


def _prose(entry: Any, depth: int = 0) -> str:
    """Returns an entry, and all that is nested in it, as Markdown."""
    if depth > DEEPEST:
        raise RecursionError
    if isinstance(entry, list):
        return "\n\n".join(filter(None, (_prose(part, depth + 1) for part in entry)))
    if not isinstance(entry, dict):
        return _word(entry)
    kind = entry.get("type")
    if kind == "list":
        items = (_prose(one, depth + 1).replace("\n", "\n  ") for one in _list(entry.get("items")))
        # A list inside a list is indented under the item before it.
        text = "\n".join(("  " if item.startswith("- ") else "- ") + item for item in items)
    elif kind == "table":
        return _table(entry, depth)
    elif roll := entry.get("roll"):
        ends = (_word(_at(roll, end)) for end in ("exact", "min", "max"))
        text = "–".join(filter(None, ends))
    else:
        text = _prose(entry.get("entries") or entry.get("entry"), depth + 1)
    if name := _word(entry.get("name")).rstrip(".:"):
        text = f"**{name}.**" + ("\n\n" if text.startswith(("- ", "|")) else " ") + text
    return "> " + text.replace("\n", "\n> ") if kind in ("quote", "inset") else text


def _table(table: dict[str, Any], depth: int) -> str:
    rows = [_list(_at(row, "row") or row) for row in _list(table.get("rows"))]
    header = _list(table.get("colLabels")) or [""] * max(map(len, rows), default=1)
    lines = []
    for row in (header, ["---"] * len(header), *rows):
        cells = (" ".join(_prose(cell, depth + 1).split()) for cell in row)
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    caption = _word(table.get("caption"))
    return "\n".join([f"**{caption}**", "", *lines] if caption else lines)
