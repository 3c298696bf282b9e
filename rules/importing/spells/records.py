"""Reads spells that are kept as the objects of a JSON file, or the rows of a table."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from rules.errors import RuleError
from rules.importing.files.reading import rows_from_header
from rules.importing.spells.fields import Record, field_for, named_fields
from rules.importing.spells.five_etools import FiveEToolsFile, is_5etools
from rules.spells.spell import Spell

_OWN_FIELDS = set(Spell.__struct_fields__)


def json_records(text: str, notes: list[str]) -> Iterator[Record | Spell]:
    document = _parsed(text)
    entries = document
    exported = False
    brew = FiveEToolsFile(None)
    if isinstance(document, dict):
        exported = "spells" in document
        brew = FiveEToolsFile(document.get("_meta"))
        lists = (document[key] for key in ("spells", "results", "spell") if key in document)
        entries = next(lists, [] if "_meta" in document else [document])
        if isinstance(entries, str) and entries == document.get("spell"):
            entries = [document]
        if document.get("next"):
            notes.append("This is one page of a longer list. Import the other pages as well.")
    if not isinstance(entries, list):
        raise RuleError("The JSON’s “spells”, “spell” or “results” must be a list.")
    for number, entry in enumerate(entries, start=1):
        if is_5etools(entry):
            yield brew.record(entry, f"entry {number}")
        else:
            yield _json_record(entry, f"entry {number}", exported)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.strip(), strict=False)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise RuleError(f"The JSON is broken or cut short at {where}: {error.msg}.") from error
    except (ValueError, RecursionError) as error:
        raise RuleError("The JSON is nested too deeply, or has a number too long.") from error


def _json_record(entry: Any, place: str, exported: bool) -> Record | Spell:
    if not isinstance(entry, dict):
        return Record(place, {}, "it is not an object")
    is_fixture = isinstance(entry.get("fields"), dict)
    values = entry["fields"] if is_fixture else entry
    fields = named_fields({label: _as_text(value) for label, value in values.items()})
    if is_fixture and not _as_text(entry.get("model", "spell")).lower().endswith("spell"):
        return Record(place, fields, "it is not a spell")
    if exported and entry.keys() <= _OWN_FIELDS:
        try:
            return msgspec.convert(entry, Spell)
        except (msgspec.ValidationError, UnicodeError) as error:
            # Without an effect there is nothing to lose by reading it as anyone's JSON.
            if "effect" in entry:
                return Record(place, fields, f"the export is damaged ({ascii(error.args[0])[:99]})")
    return Record(place, fields)


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("name")
    if isinstance(value, list):
        parts = [part for part in value if isinstance(part, str)]
        # Either components or paragraphs.
        return (", " if all(len(part) == 1 for part in parts) else "\n\n").join(parts)
    return str(value) if isinstance(value, str | int | float) else ""


def csv_records(text: str, separators: str) -> Iterator[Record]:
    """Yields nothing unless one of the separators gives a header of a spell's fields."""
    header: list[str] = []
    for line, cells in rows_from_header(text, separators, _is_header):
        header = header or cells
        if cells != header and re.search(r"\w", "".join(cells)):
            spills = any(cell.strip() for cell in cells[len(header) :])
            fault = "it has more cells than the header, so a text may lack its quotation marks"
            fields = named_fields(dict(zip(header, cells, strict=False)))
            yield Record(f"line {line}", fields, fault if spills else "")


def _is_header(cells: list[str]) -> bool:
    fields = {field_for(cell) for cell in cells}
    return {"name", "level"} <= fields or {"name", "casting_time", "duration"} <= fields
