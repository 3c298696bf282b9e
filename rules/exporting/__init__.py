"""Writes a ruleset as files that can be imported again."""

from collections.abc import Sequence

import msgspec

from rules.exporting.markdown import to_markdown
from rules.exporting.workbook import to_xlsx
from rules.gear import Gear
from rules.library import Export
from rules.ruleset import Ruleset
from rules.spells import Spell

__all__ = ["to_json", "to_markdown", "to_xlsx"]


def to_json(rules: Ruleset, spells: Sequence[Spell], gear: Sequence[Gear]) -> bytes:
    export = Export(ruleset=rules, spells=tuple(spells), gear=tuple(gear))
    return msgspec.json.format(msgspec.json.encode(export)) + b"\n"
