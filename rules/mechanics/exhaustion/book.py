"""Reads and writes levels of exhaustion, as a book prints them."""

from collections.abc import Collection, Iterator, Sequence

from rules.homebrew.layout import Row
from rules.importing.files import cells
from rules.importing.files.cells import Cells
from rules.importing.rulesets.context import ImportContext, or_raw
from rules.importing.rulesets.tables import Table
from rules.mechanics.grid.book import Book, outcomes
from rules.ruleset import Severity
from rules.units.clock import plural


class ExhaustionBook(Book):
    roles = ("critical",)
    headings = ("Con DC", "Exhaustion on a pass", "On a failure", "On a critical failure")

    def clues(self, roles: Collection[str], words: str) -> Iterator[tuple[int, str]]:
        if "exhaust" in words:
            yield 5, "speaks of exhaustion"
        if "critical" in roles or "level" in words:
            yield 2, "has levels or a critical failure"
        yield 0, "shows no sign of another kind"

    def read(self, table: Table, record: Cells, context: ImportContext) -> Row:
        passed, failed = outcomes(table, record, context)
        critical = table.cell(record, "critical")
        if not critical:
            critical = failed
            context.notes.append("Where the file gives no critical failure, it is a plain failure.")
        context.note_marks(f"{passed} {failed} {critical}")
        return {
            "pass_levels": or_raw(cells.levels_in(passed), passed),
            "fail_levels": or_raw(cells.levels_in(failed), failed) if failed else "",
            "critical_levels": or_raw(cells.levels_in(critical), critical) if critical else "",
        }

    def write(self, severity: Severity) -> Sequence[str]:
        counts = (severity.pass_levels, severity.fail_levels, severity.critical_levels)
        return [plural(count, "level") if count else "—" for count in counts]
