"""Reads spells from Markdown, JSON or CSV. The content decides which, never the file's name."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from rules.errors import RuleError
from rules.importing.files.reading import (
    as_text,
    check_json,
    check_size,
    rows_from_header,
    unfenced,
)
from rules.importing.spells.effects import for_mechanic, with_suggestion
from rules.importing.spells.fields import (
    Record,
    field_for,
    fitted,
    limit_same_names,
    named_fields,
    spell_from,
)
from rules.importing.spells.five_etools import FiveEToolsFile, is_5etools
from rules.importing.spells.markdown import markdown_records
from rules.mechanics.registry import USUAL_FOR_CATALOGUE
from rules.spells.spell import Spell, duration_warning
from rules.units.words import listed, listed_briefly, name_key

MOST_SPELLS = 10_000
MOST_LINES = 500_000
_EXPECTED = ("casting_time", "range", "components", "duration")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_SRD = re.compile(
    r"^(?:5e core rules|systems? reference document|(?:wotc|5e)[- ]srd)|(?:^|/)srd\b", re.I
)
_LOOKED_FOR = (
    "Radsite looked for Markdown with a name, a line such as “1st-level evocation” and a casting "
    "time; for JSON from Open5e, 5etools or Radsite; and for CSV with Name and Level columns."
)

_OWN_FIELDS = set(Spell.__struct_fields__)


class Offer(Struct):
    spell: Spell
    doubt: str = ""
    """It says why the level is unclear. The spell then has level 0."""
    preferred: bool = True
    """Only one of several spells with the same name is preferred."""
    exact: bool = False
    """It comes from a Radsite export, so its effect is no guess."""


@dataclass(frozen=True)
class ImportedSpells:
    offers: list[Offer]
    notes: list[str]
    """They tell what was skipped or assumed."""

    @property
    def certain(self) -> list[Offer]:
        """Returns the offers that are imported where nobody can be asked."""
        return [offer for offer in self.offers if offer.preferred and not offer.doubt]

    @property
    def spells(self) -> list[Spell]:
        return [offer.spell for offer in self.certain]

    def left_out(self) -> Iterator[str]:
        """Yields a note for each offer that is not certain."""
        for offer in self.offers:
            book = f" from {offer.spell.source}" if offer.spell.source else ""
            if offer.doubt:
                yield f"Skipped {offer.doubt}"
            elif not offer.preferred:
                yield f"Skipped a second “{offer.spell.name}”{book}: one of that name is kept."


def read_spells(
    data: bytes | str, filename: str = "", mechanic: str = USUAL_FOR_CATALOGUE
) -> ImportedSpells:
    """Returns spells that can be saved as they are under the mechanic."""
    subject = f"“{filename}”" if filename else "The text"
    notes: list[str] = []
    offers: dict[Spell, Offer] = {}
    for number, record in enumerate(_records(_text(data, subject), notes), start=1):
        if number > MOST_SPELLS:
            raise RuleError(f"{subject} has over {MOST_SPELLS:,} entries. Split it into parts.")
        try:
            offer = _offer(record, mechanic, notes)
        except RuleError as error:
            notes.append(f"Skipped {error}")
            continue
        if offers.setdefault(offer.spell, offer) is not offer:
            notes.append(f"Skipped a second “{offer.spell.name}”, which is the same as the first.")
    if not offers:
        cause = " ".join(notes[:3]) or _LOOKED_FOR
        raise RuleError(f"{subject} has no spells that can be read. {cause}")
    limit_same_names(spell.name for spell in offers)
    _prefer_one_of_each_name(offers.values())
    return ImportedSpells(list(offers.values()), [*notes, *_blank_fields(offers.values())])


def read_back(entry: str) -> Spell | None:
    """Returns the spell in one entry of a Markdown export."""
    with suppress(RuleError):
        for record in markdown_records(_text(entry, ""), []):
            return fitted(spell_from(record)[0], [])
    return None


def _prefer_one_of_each_name(offers: Iterable[Offer]) -> None:
    """Prefers the SRD's, or else the first. Open5e lists other games' books before it."""
    seen: set[str] = set()
    for offer in sorted(
        offers, key=lambda one: (bool(one.doubt), not _SRD.search(one.spell.source))
    ):
        offer.preferred = offer.exact or name_key(offer.spell.name) not in seen
        seen.add(name_key(offer.spell.name))


def _blank_fields(offers: Iterable[Offer]) -> Iterator[str]:
    """Yields a note for spells that lack the same fields. An export has no field to misread."""
    lacking = defaultdict(list)
    for spell in (offer.spell for offer in offers if not offer.exact):
        if blank := [name.replace("_", " ") for name in _EXPECTED if not getattr(spell, name)]:
            lacking[listed(blank, "or")].append(f"“{spell.name}”")
    for fields, names in lacking.items():
        yield f"Found no {fields} for {listed_briefly(list(dict.fromkeys(names)))}."


def _text(data: bytes | str, subject: str) -> str:
    check_size(data)
    text = re.sub(r"\r\n?", "\n", as_text(data)).replace("\ufeff", "")
    if not text.strip():
        raise RuleError(f"{subject} is empty.")
    if text.count("\n") + text.lower().count("<br") > MOST_LINES and not _JSON.match(text):
        raise RuleError(f"{subject} has over {MOST_LINES:,} lines. Split it into parts.")
    return text


def _records(text: str, notes: list[str]) -> Iterator[Record | Spell]:
    bare = unfenced(text)
    if _JSON.match(document := bare.strip("` \n").removeprefix("json")):
        yield from _json_records(document, notes)
        return
    # A table with pipes comes last, because a document may use one as its index.
    readers = (_csv_records(bare, ",;\t"), markdown_records(bare, notes), _csv_records(bare, "|"))
    for records in readers:
        if first := next(records, None):
            yield first
            yield from records
            return


def _offer(record: Record | Spell, mechanic: str, notes: list[str]) -> Offer:
    if isinstance(record, Spell):
        spell = fitted(record, notes)
        doubt = ""
    else:
        spell, doubt = spell_from(record)
        spell = with_suggestion(fitted(spell, notes), notes, is_cantrip=not (spell.level or doubt))
    spell = for_mechanic(spell, mechanic, notes)
    if warning := duration_warning(spell):
        notes.append(warning)
    return Offer(spell, doubt, exact=isinstance(record, Spell))


def _json_records(text: str, notes: list[str]) -> Iterator[Record | Spell]:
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
    check_json(text)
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


def _csv_records(text: str, separators: str) -> Iterator[Record]:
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
