"""Shows the dose mechanic's tables and rulings on the Rules page."""

from django.utils.text import capfirst

from campaigns.core.displays import TablesDisplay
from campaigns.core.forms.editor_tables import table
from campaigns.core.presenters.graphics import Grid
from campaigns.core.presenters.phrases import Phrase, level_tag
from campaigns.mechanics.dose import words
from campaigns.mechanics.dose.blanks import BLANKS
from campaigns.mechanics.dose.editor import LevelForm, SettingsForm, StageForm
from rules.mechanics.dose.ruleset import DoseRuleset, dose_rules
from rules.ruleset import MOST_LEVELS, MOST_ROWS, Ruleset
from rules.units.clock import format_span

_LIMIT = "It is a number on each character’s sheet, or else their Con"
_INSTANT_DOSES = (
    "What a level gives at once comes in a character’s first round there, with no save. It comes "
    "again only after 24 hours clear of radiation"
)
_HIT_POINTS = (
    "They are lost at a character’s first save at each level, and again after 24 hours clear of "
    "radiation. In a stage that says so, they are lost at every save. The journal adds them up"
)


class DoseTables(TablesDisplay):
    rulings_template = "mechanics/dose/rulings.html"
    editor_template = "mechanics/dose/editor.html"
    main_table_template = "mechanics/dose/levels.html"
    editor_tables = {
        "levels": table(LevelForm, MOST_LEVELS, least=1),
        "stages": table(StageForm, MOST_ROWS),
    }
    about_form = SettingsForm
    blanks = BLANKS

    def grids(self, rules: Ruleset) -> list[Grid]:
        rules = dose_rules(rules)
        return [_without_empty_columns(grid) for grid in (_level_grid(rules), _stage_grid(rules))]

    def rulings(self, rules: Ruleset) -> list[tuple[str, str]]:
        rules = dose_rules(rules)
        rulings = [("The save", words.style_sentence(rules))] if rules.has_saves else []
        rulings.append(("Recovery", _recovery(rules)))
        if rules.has_shares:
            rulings.append(("The limit", _LIMIT))
        if any(level.first for level in rules.levels):
            rulings.append(("Instant doses", _INSTANT_DOSES))
        if any(level.hit_points for level in rules.levels):
            rulings.append(("Hit points", _HIT_POINTS))
        if rules.is_poison:
            rulings.append(("Poison", "Radiation is a poison, so immunity to poison stops it"))
        if rules.naturals:
            rulings.append(
                ("Natural 1s and 20s", "A natural 1 fails a save, and a natural 20 passes it")
            )
        if rules.drains_con:
            rulings.append(("Lost Con", "The count is lost Con, so it lowers the next save"))
        if rules.dc_rise:
            until = "a day clear" if rules.rise_on == "save" else "the count is brought down to 0"
            dc = words.dc_name(rules.style)
            rise = f"Each {rules.rise_on} adds {rules.dc_rise} to a character’s {dc}, until {until}"
            rulings.append((f"A rising {dc}", rise))
        for name, values in rules.dice.items():
            rulings.append((f"The die “{name}”", f"Its sides count {', '.join(map(str, values))}"))
        return rulings

    def left_to_table(self, rules: Ruleset) -> str:
        usual = "Radsite keeps the count. Whatever else a stage’s text says is yours to run."
        return dose_rules(rules).left_to_table or usual

    def lines(self, rules: Ruleset) -> list[str]:
        rules = dose_rules(rules)
        counter = rules.counter
        return [
            *(f"  {one.name}. {words.level_sentence(one, rules)}" for one in rules.levels),
            *(f"  {one.name}. {words.stage_sentence(one, counter)}" for one in rules.stages),
        ]


def _level_grid(rules: DoseRuleset) -> Grid:
    rows: list[list[Phrase]] = [
        [
            [level_tag(rules, level.key)],
            [words.level_sentence(level, rules)],
            [level.reminder],
        ]
        for level in rules.levels
    ]
    return Grid("Levels", ["Level", "What it does", "Reminder"], rows)


def _stage_grid(rules: DoseRuleset) -> Grid:
    rows: list[list[Phrase]] = [
        [
            [words.stage_tag(rules, number)],
            [capfirst(words.threshold_text(stage, rules.counter))],
            ["Death" if stage.dead else capfirst(", ".join(words.stage_effects(stage)))],
            [stage.text],
            [stage.reminder],
        ]
        for number, stage in enumerate(rules.stages, start=1)
    ]
    return Grid("Stages", ["Stage", "From", "Effect", "To narrate", "Reminder"], rows)


def _without_empty_columns(grid: Grid) -> Grid:
    kept = [n for n in range(len(grid.header)) if any(any(row[n]) for row in grid.rows)]
    rows = [[row[n] for n in kept] for row in grid.rows]
    return Grid(grid.title, [grid.header[n] for n in kept], rows)


def _recovery(rules: DoseRuleset) -> str:
    if not rules.recovery:
        return "The count never falls by itself. Only treatment lowers it"
    amount = words.amount_text(rules, rules.recovery.amount)
    if interval := rules.recovery_interval:
        return f"A character sheds {amount} for every {format_span(interval)} clear of radiation"
    return f"Each rest of 8 hours, or each night of a longer one, removes {amount}"
