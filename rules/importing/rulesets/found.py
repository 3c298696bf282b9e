"""What a file held, as rows for the editor. It need not be playable, or even readable, yet."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from rules.errors import RuleError
from rules.gear import Gear
from rules.mechanics.registry import mechanic_named, mechanic_of
from rules.ruleset import Ruleset
from rules.spells.spell import Spell
from rules.units.clock import format_span

Row = dict[str, Any]
Tables = dict[str, list[Row]]
OPTIONAL_TABLES = {"bands": "damage table", "stages": "Creep stages", "injuries": "injuries"}


@dataclass
class Found:
    name: str
    source: str
    mechanic: str | None
    """None when the file has no sickness table. Its cells then hold the file's own words."""
    tables: Tables
    notes: list[str] = field(default_factory=list)
    """Everything that was assumed or skipped."""
    spells: list[Spell] = field(default_factory=list)
    gear: list[Gear] = field(default_factory=list)
    is_untitled: bool = False
    """Its name is made up, so a ruleset of that name is no earlier version of it."""
    settings: Row = field(default_factory=dict)
    """What its mechanic reads beside its tables."""
    may_be_partial: bool = False
    """Documents of its kind often give only part of a ruleset."""

    @property
    def about(self) -> Row:
        return {"name": self.name, "source": self.source} | self.settings


def slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", re.sub("['’]", "", name.casefold())))


def tables_of(rules: Ruleset) -> Tables:
    tables = {
        name: [
            {"key": str(place)} | structs.asdict(part)
            for place, part in enumerate(getattr(rules, name))
        ]
        for name in mechanic_of(rules).tables
        if name != "columns"
    }
    for level in tables["levels"]:
        level |= {f"cell-{place}": cell or "" for place, cell in enumerate(level.pop("cells"))}
    spans = [{"key": str(n), "span": format_span(span)} for n, span in enumerate(rules.columns)]
    return {"columns": spans} | tables


def link_severities(tables: Tables) -> Tables:
    """Turn the severities' names in cells and bands into keys. Other words stay as they are."""
    keys = {slug(row["name"]): row["key"] for row in tables["severities"] if slug(row["name"])}
    keys |= {row["name"].casefold(): row["key"] for row in tables["severities"] if row["name"]}

    def linked(row: Row) -> Row:
        return row | {
            name: keys.get(word.casefold()) or keys.get(slug(word), word)
            for name, word in row.items()
            if name == "severity" or name.startswith("cell-")
        }

    return {name: [linked(row) for row in rows] for name, rows in tables.items()}


def borrow_severities(found: Found, rules: Ruleset) -> Found:
    """Complete an exposure table with the mechanic and the other tables of `rules`."""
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
    """Notes on what the file has and the mechanic does not read."""
    unused = [
        n
        for key, n in OPTIONAL_TABLES.items()
        if tables.get(key) and key not in mechanic_named(mechanic).tables
    ]
    has_creep = "creep" in mechanic_named(mechanic).level_fields
    if not has_creep and any(level["creep"] != "0" for level in tables["levels"]):
        unused.append("Creep column")
    return [f"Skipped the {noun}, which the {mechanic} mechanic does not use." for noun in unused]
