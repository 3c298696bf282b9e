"""Fits the numbers on a character's sheet to the ruleset that reads them."""

from functools import partial
from typing import Any

from campaigns.core.forms.fields import ParsedField
from campaigns.core.registry import display_of
from rules.dice.save_numbers import how_to_type, read_save, usual_save
from rules.importing.characters.sheet import Sheet
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset


def sheet_of(rules: Ruleset) -> Sheet:
    mechanic = mechanic_of(rules)
    return Sheet(
        mechanic.save_style(rules),
        display_of(rules).status.save_name(rules),
        mechanic.has_saves(rules),
        mechanic.reads_con(rules),
    )


def save_field(sheet: Sheet, **options: Any) -> ParsedField[int]:
    options.setdefault("label", sheet.save_label)
    messages = dict.fromkeys(("required", "max_length"), how_to_type(sheet.style))
    return ParsedField(partial(read_save, sheet.style), error_messages=messages, **options)


def usual_save_text(sheet: Sheet) -> str:
    return sheet.written("save", usual_save(sheet.style))


def sheets_warning(old: Ruleset, new: Ruleset) -> str:
    """Says which numbers to check on the sheets that were filled in under the old rules."""
    before = sheet_of(old)
    sheet = sheet_of(new)
    sentences = []
    if sheet.has_saves and before.style != sheet.style:
        sentences.append(
            f"Saves are now rolled another way, so check each character’s {sheet.save_label} "
            "under Edit. Their old numbers were kept, and not converted."
        )
    elif sheet.has_saves and not before.has_saves:
        sentences.append(
            f"There are now saves, so check each character’s {sheet.save_label} under Edit."
        )
    if sheet.reads_con and not before.reads_con:
        sentences.append("Con now counts, and is 10 for anyone who was given none.")
    return " ".join(sentences)
