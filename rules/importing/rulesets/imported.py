"""An imported ruleset is rows for the editor. It need not be playable, or even readable, yet."""

import re
from dataclasses import dataclass, field, replace
from itertools import chain, count

from rules.errors import RuleError
from rules.gear import Gear
from rules.homebrew.layout import Row, Tables, tables_of
from rules.mechanics.registry import mechanic_named, mechanic_of
from rules.ruleset import Ruleset
from rules.spells.spell import Spell

OPTIONAL_TABLES = {
    "bands": "damage table",
    "stages": "Creep stages",
    "injuries": "injuries",
    "mutations": "mutations",
}


@dataclass
class ImportedRuleset:
    name: str
    source: str
    mechanic: str | None
    """It is None when the file has no sickness table. Its cells then hold the file's own words."""
    tables: Tables
    notes: list[str] = field(default_factory=list)
    """They tell everything that was assumed or skipped."""
    spells: list[Spell] = field(default_factory=list)
    gear: list[Gear] = field(default_factory=list)
    is_untitled: bool = False
    """Its name is made up, so a ruleset of that name is no earlier version of it."""
    settings: Row = field(default_factory=dict)
    """These are what its mechanic reads beside its tables."""
    may_be_partial: bool = False
    """Documents of its kind often give only part of a ruleset."""

    @property
    def about(self) -> Row:
        return {"name": self.name, "source": self.source} | self.settings


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", name.casefold())))


def link_severities(tables: Tables) -> Tables:
    """Turns the severities' names in cells and bands into keys. Other words stay as they are."""
    keys = {slug(row["name"]): row["key"] for row in tables["severities"] if slug(row["name"])}
    keys |= {row["name"].casefold(): row["key"] for row in tables["severities"] if row["name"]}

    def linked(row: Row) -> Row:
        return row | {
            name: keys.get(word.casefold()) or keys.get(slug(word), word)
            for name, word in row.items()
            if name == "severity" or name.startswith("cell-")
        }

    return {name: [linked(row) for row in rows] for name, rows in tables.items()}


def borrow_severities(found: ImportedRuleset, rules: Ruleset) -> ImportedRuleset:
    """Completes an exposure table with the mechanic and the other tables of `rules`."""
    if not rules.severities:
        raise RuleError(f"{rules.name} has no severities to lend.", "borrow")
    lent = tables_of(rules)
    own = {name: rows for name, rows in found.tables.items() if rows and name != "severities"}
    tables = link_severities(lent | own)
    notes = [*found.notes, f"The severities, and any other missing tables, are {rules.name}’s."]
    notes += unused_parts(tables, rules.mechanic)
    kept = {name: tables[name] for name in mechanic_of(rules).tables}
    return replace(found, mechanic=rules.mechanic, tables=kept, notes=notes)


def unused_parts(tables: Tables, mechanic: str) -> list[str]:
    """Returns notes on what the file has and the mechanic does not read."""
    reader = mechanic_named(mechanic)
    offered = (key for key in OPTIONAL_TABLES if tables.get(key))
    unused = [OPTIONAL_TABLES[key] for key in offered if key not in reader.tables]
    if "creep" not in reader.level_fields and any(
        level["creep"] != "0" for level in tables["levels"]
    ):
        unused.append("Creep column")
    return [f"Skipped the {noun}, which {mechanic} rules do not use." for noun in unused]


def with_keys(rows: list[Row], noun: str) -> list[Row]:
    taken: set[str] = set()
    for row in rows:
        stem = slug(row["name"]) or noun
        keys = chain([stem], (f"{stem}-{number}" for number in count(2)))
        row["key"] = next(key for key in keys if key not in taken)
        taken.add(row["key"])
    return rows
