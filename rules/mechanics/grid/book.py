"""Each grid mechanic reads and writes its own columns in the sickness table of a book."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence

from rules.homebrew.layout import Row
from rules.importing.files.cells import Cells, folded, is_nothing
from rules.importing.rulesets.context import ImportContext
from rules.importing.rulesets.tables import Table
from rules.ruleset import Severity

_FAILURES = ("both", "fail", "damage", "effect")


class Book(ABC):
    roles: tuple[str, ...]
    """It reads these columns beyond a DC, a pass and a failure."""
    headings: tuple[str, ...]
    """They head the DC, and each cell that `write` gives."""

    @abstractmethod
    def clues(self, roles: Collection[str], words: str) -> Iterator[tuple[int, str]]:
        """Yields signs that a table is this mechanic's, with weights. The heaviest decides."""

    @abstractmethod
    def read(self, table: Table, record: Cells, context: ImportContext) -> Row: ...

    @abstractmethod
    def write(self, severity: Severity) -> Sequence[str]: ...


def failure_role(table: Table) -> str:
    return next((role for role in _FAILURES if role in table.header.roles), "")


def outcomes(table: Table, record: Cells, context: ImportContext) -> tuple[str, str]:
    """Returns the cells for a pass and for a failure."""
    role = failure_role(table)
    cell = table.cell(record, role)
    heading = folded(table.heading(role))
    if "pass" in table.header.roles:
        return table.cell(record, "pass"), cell
    if cell.count("/") != 1 or is_nothing(cell) or re.search("initial|secondary|crit", heading):
        context.notes.append("The file gives no result for a passed save, so a pass does no harm.")
        return "", cell
    first, second = (part.strip() for part in cell.split("/"))
    if role != "both":
        context.notes.append("Read results with a “/” as a pass, then a failure.")
    return (second, first) if re.search("fail.*(success|pass)", heading) else (first, second)
