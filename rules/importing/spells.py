"""Spells from Markdown, JSON or CSV. The content decides which, never the file's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rules.errors import RuleError
from rules.importing.spells_effects import for_mechanic, with_suggestion
from rules.importing.spells_fields import Record, fitted, name_key, spell_from
from rules.importing.spells_markdown import markdown_records
from rules.importing.spells_records import csv_records, json_records
from rules.importing.text import as_text, check_size
from rules.ruleset import Mechanic
from rules.spells import Spell, duration_warning

MOST_SPELLS = 10_000
MOST_LINES = 500_000
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
_LOOKED_FOR = (
    "Radsite looked for Markdown with a name, a line such as “1st-level evocation” and a casting "
    "time; for Open5e JSON or a Radsite export; and for CSV with Name and Level columns."
)


@dataclass(frozen=True)
class Reading:
    spells: list[Spell]
    notes: list[str]
    """What was skipped or assumed."""


def read_spells(
    data: bytes | str, filename: str = "", mechanic: Mechanic = "exhaustion"
) -> Reading:
    """Every spell given can be saved as it is under the mechanic."""
    subject = f"“{filename}”" if filename else "The text"
    notes: list[str] = []
    spells: dict[str, Spell] = {}
    for number, record in enumerate(_records(_text(data, subject), notes), start=1):
        if number > MOST_SPELLS:
            raise RuleError(f"{subject} has over {MOST_SPELLS:,} entries. Split it into parts.")
        try:
            spell = _spell(record, mechanic, notes)
        except RuleError as error:
            notes.append(f"Skipped {error}")
            continue
        if spells.setdefault(name_key(spell.name), spell) is not spell:
            notes.append(f"Skipped a second “{spell.name}”: the first of that name is kept.")
    if not spells:
        cause = " ".join(notes[:3]) or _LOOKED_FOR
        raise RuleError(f"{subject} has no spells that can be read. {cause}")
    return Reading(list(spells.values()), notes)


def _text(data: bytes | str, subject: str) -> str:
    check_size(data)
    text = re.sub(r"\r\n?", "\n", as_text(data)).replace("\ufeff", "").replace("\0", "")
    if not text.strip():
        raise RuleError(f"{subject} is empty.")
    if text.count("\n") + text.lower().count("<br") > MOST_LINES and not _JSON.match(text):
        raise RuleError(f"{subject} has over {MOST_LINES:,} lines. Split it into parts.")
    return text


def _records(text: str, notes: list[str]) -> Iterator[Record | Spell]:
    unfenced = text.strip().strip("`").removeprefix("json")
    if _JSON.match(unfenced):
        yield from json_records(unfenced, notes)
        return
    # A table with pipes comes last, because a document may use one as its index.
    for records in (csv_records(text, ",;\t"), markdown_records(text), csv_records(text, "|")):
        if first := next(records, None):
            yield first
            yield from records
            return


def _spell(record: Record | Spell, mechanic: Mechanic, notes: list[str]) -> Spell:
    if isinstance(record, Spell):
        spell = fitted(record, notes)
    else:
        spell = with_suggestion(fitted(spell_from(record), notes), notes)
    spell = for_mechanic(spell, mechanic, notes)
    if warning := duration_warning(spell):
        notes.append(warning)
    return spell
