"""A ruleset as it is being typed. It need not be playable, or even readable, yet."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

from campaigns.mechanics.registry import display_named
from rules.homebrew.layout import rows_of
from rules.mechanics.registry import mechanic_named
from rules.ruleset import Ruleset

Row = dict[str, Any]

NEW = "new:"
"""Starts the key of a row that has never been saved. No slug has a colon."""
_FIELD_NAME = re.compile(r"([a-z]+)-([0-9]{1,2})-(.+)")


def cell_name(column_key: str) -> str:
    """Cells go by their column's key and not its place, so they follow it when it moves."""
    return f"cell-{column_key}"


@dataclass
class Draft:
    mechanic: str
    about: Row
    tables: dict[str, list[Row]]

    @classmethod
    def of(cls, rules: Ruleset) -> Self:
        settings, tables = rows_of(rules)
        return cls(rules.mechanic, {"name": rules.name, "source": rules.source} | settings, tables)

    @classmethod
    def read(cls, mechanic: str, data: Mapping[str, Any]) -> Self:
        """Gather posted fields, which are named like “levels-2-name”."""
        found: dict[str, dict[int, Row]] = defaultdict(lambda: defaultdict(dict))
        for name, value in data.items():
            if match := _FIELD_NAME.fullmatch(name):
                found[match[1]][int(match[2])][match[3]] = value
        tables = {
            name: [{"key": ""} | row for _, row in sorted(found[name].items())]
            for name in mechanic_named(mechanic).tables
        }
        about = display_named(mechanic).tables.about_form.base_fields
        return cls(mechanic, {name: data.get(name, "") for name in about}, tables)

    def keys(self, table: str) -> list[str]:
        return [row["key"] for row in self.tables.get(table, [])]

    def add(self, table: str) -> None:
        keys = (f"{NEW}{number}" for number in count(1))
        row = {"key": next(key for key in keys if key not in self.keys(table))}
        if table == "columns":
            # Longer stays already read the last column, so the new one starts out the same.
            last = cell_name(self.keys(table)[-1]) if self.tables[table] else ""
            for level in self.tables["levels"]:
                level[cell_name(row["key"])] = level.get(last, "")
        self.tables[table].append(row)

    def move(self, table: str, place: int, step: int) -> int:
        """Returns the row's new place."""
        rows = self.tables[table]
        target = min(max(place + step, 0), len(rows) - 1)
        rows.insert(target, rows.pop(place))
        return target

    def replace_severities(self, keys: Mapping[str, str]) -> None:
        names = ["severity", *map(cell_name, self.keys("columns"))]
        for row in self.tables["levels"] + self.tables.get("bands", []):
            row.update({name: keys[row[name]] for name in names if row.get(name) in keys})

    def givers_of(self, severity: str) -> list[str]:
        """The levels and damage bands that give a severity, in words."""
        cells = [cell_name(key) for key in self.keys("columns")]
        levels = [
            level.get("name") or "a new level"
            for level in self.tables["levels"]
            if any(level.get(cell) == severity for cell in cells)
        ]
        banded = any(band.get("severity") == severity for band in self.tables.get("bands", []))
        return [*levels, "a damage band"] if banded else levels
