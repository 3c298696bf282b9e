"""Lays a ruleset out as the editor's rows. A mechanic with no grid brings its own `Layout`."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from msgspec import structs

from rules.importing.files.cells import ParsedFile
from rules.importing.rulesets.context import ImportContext
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset
from rules.units.clock import format_span

Row = dict[str, Any]
Tables = dict[str, list[Row]]
Line = Sequence[str | int]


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


class Rows(NamedTuple):
    """These rows are a ruleset as the editor's fields hold it."""

    settings: Row
    tables: Tables


class Layout(Protocol):
    def rows(self, rules: Ruleset) -> Rows: ...

    def write(self, rules: Ruleset) -> dict[str, list[Line]]:
        """Returns each table by its title, with its header first."""

    def read(self, file: ParsedFile, context: ImportContext) -> Rows | None:
        """Returns whatever the file has of these tables, however incomplete."""


def rows_of(rules: Ruleset) -> Rows:
    layout = mechanic_of(rules).layout
    return layout.rows(rules) if layout else Rows({}, tables_of(rules))
