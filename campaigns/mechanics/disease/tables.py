from campaigns.core.displays import TablesDisplay
from campaigns.core.presenters.figures import Grid
from campaigns.core.presenters.phrases import Phrase
from campaigns.mechanics.disease.editor import EDITOR_TABLES
from campaigns.mechanics.grid.tables import exposure_grid, sickness_grid, symptom_grid
from rules.dice.expressions import parse_dice
from rules.ruleset import Ruleset, Severity
from rules.units.clock import DAY, UNIT_NAMES, format_span


class DiseaseTables(TablesDisplay):
    rulings_template = "mechanics/disease/rulings.html"
    editor_template = "mechanics/disease/editor.html"
    editor_tables = EDITOR_TABLES

    def grids(self, rules: Ruleset) -> list[Grid]:
        header = ["Incubation", "Damage on a pass", "Damage on a failure"]
        sickness = sickness_grid(rules, header, _results)
        return [_exposure_with_creep(rules), sickness, symptom_grid(rules), _stage_grid(rules)]


def _exposure_with_creep(rules: Ruleset) -> Grid:
    grid = exposure_grid(rules)
    grid.header.append("Creep")
    for row, level in zip(grid.rows, rules.levels, strict=True):
        row.append([str(parse_dice(level.creep))])
    return grid


def _results(severity: Severity) -> list[str]:
    failure = f"{parse_dice(severity.fail_damage)} Con" + (", 1 as drain" if severity.drain else "")
    return [_incubation_text(severity), f"{parse_dice(severity.pass_damage)} Con", failure]


def _incubation_text(severity: Severity) -> str:
    dice, unit = parse_dice(severity.incubation), severity.incubation_unit
    if not dice.terms:
        return format_span(max(1, dice.constant * unit))
    return f"{dice} {UNIT_NAMES[unit]}s" if unit in UNIT_NAMES else f"{dice} × {unit / DAY:g} days"


def _stage_grid(rules: Ruleset) -> Grid:
    rows: list[list[Phrase]] = [
        [[f"{s.multiple}× the threshold" if s.multiple else "Any Creep"], [s.name], [s.text or "—"]]
        for s in rules.stages
    ]
    return Grid("Creep stages", ["From", "Stage", "Effect"], rows)
