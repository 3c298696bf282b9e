"""Lays a dose ruleset out as the editor's rows, and as the tables of a book."""

from msgspec import structs

from rules.homebrew.layout import Layout, Line, Row, Rows
from rules.importing.files.cells import ParsedFile
from rules.importing.rulesets.context import ImportContext
from rules.mechanics.dose.importing import exported
from rules.mechanics.dose.importing.reading import read_file
from rules.mechanics.dose.ruleset import DoseLevel, DoseRuleset, dose_rules
from rules.ruleset import Ruleset
from rules.units.clock import format_span

EACH_REST = "each rest"


class DoseLayout(Layout):
    def rows(self, rules: Ruleset) -> Rows:
        rules = dose_rules(rules)
        stages = [{"key": str(n)} | structs.asdict(stage) for n, stage in enumerate(rules.stages)]
        for stage in stages:
            stage |= {name: f"{stage[name]:.15g}" for name in ("share", "speed")}
        return Rows(_settings(rules), {"levels": list(map(_level, rules.levels)), "stages": stages})

    def write(self, rules: Ruleset) -> dict[str, list[Line]]:
        return exported.write(self.rows(rules))

    def read(self, file: ParsedFile, context: ImportContext) -> Rows | None:
        found = exported.read(file) if context.verbatim else None
        return found or read_file(file, context)


def _level(level: DoseLevel) -> Row:
    row = {name: "" if value is None else value for name, value in structs.asdict(level).items()}
    return row | {"every": format_span(level.every) if level.every > 0 else str(level.every)}


def _settings(rules: DoseRuleset) -> Row:
    dice = (f"{name}: {', '.join(map(str, values))}" for name, values in rules.dice.items())
    every = EACH_REST if rules.rest_recovers else ""
    if rules.recovery_interval is not None:
        every = format_span(rules.recovery_interval)
    values = structs.asdict(rules) | {
        "recovery_amount": rules.recovery.amount if rules.recovery else "",
        "recovery_every": every,
        "dice": "\n".join(dice),
    }
    return {name: values[name] for name in exported.SETTINGS}
