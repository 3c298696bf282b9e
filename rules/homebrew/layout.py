"""How the tables of a mechanic with no grid are laid out, in the editor and in a document."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from rules.importing.files.grids import Document
from rules.importing.rulesets.found import Row, Tables, tables_of
from rules.importing.rulesets.reading import Reading
from rules.mechanics.registry import mechanic_of
from rules.ruleset import Ruleset

Line = Sequence[str | int]


class Rows(NamedTuple):
    """A ruleset as the editor's fields hold it."""

    settings: Row
    tables: Tables


class Layout(Protocol):
    def rows(self, rules: Ruleset) -> Rows: ...

    def write(self, rules: Ruleset) -> dict[str, list[Line]]:
        """Each table by its title, with its header first."""

    def read(self, document: Document, reading: Reading) -> Rows | None:
        """Whatever it has of these tables, however incomplete."""


def rows_of(rules: Ruleset) -> Rows:
    """With a grid or without."""
    layout = mechanic_of(rules).layout
    return layout.rows(rules) if layout else Rows({}, tables_of(rules))
