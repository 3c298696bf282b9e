import json
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from campaigns import models
from campaigns.core.forms.editor_tables import Draft
from campaigns.core.registry import display_of
from campaigns.core.scene import rules_at
from campaigns.homebrew.importing.preview import warnings_after
from campaigns.homebrew.importing.services import ruleset_items, with_checked_extras
from campaigns.homebrew.rulesets.editor import RulesetForm
from campaigns.management.base import HomebrewCommand, plain_errors, read_file
from rules.errors import RuleError
from rules.homebrew.library import BUILT_IN, built_in
from rules.importing.rulesets.imported import ImportedRuleset, borrow_severities
from rules.importing.rulesets.reading import read_tables
from rules.ruleset import Ruleset
from rules.units.clock import format_span


class Command(HomebrewCommand):
    help = "Imports a ruleset from Markdown, HTML, CSV, xlsx or a Radsite export."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.add_argument("--name", help="default: the file’s title, or else its name")
        parser.add_argument(
            "--severities-from",
            metavar="RULESET",
            help=f"for an exposure table alone: {', '.join(_lenders())} or a saved ruleset’s name",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        with plain_errors(f"Cannot read {path}"):
            found = with_checked_extras(read_tables(read_file(path), path.name))
            found = _completed(found, options["severities_from"])
            form = _form(found, options["name"] or found.name)
            rules = form.playable_rules()
            if not rules:
                self._report_faults(form, found, options)
                return
            items = ruleset_items(rules, [*found.spells, *found.gear])
            self.bring_in(items, rules.mechanic, options)
        for warning in warnings_after(items):
            self.stderr.write(warning, style_func=str)
        if options["json"]:
            self.stdout.write(json.dumps(_summary(rules, found)))
        else:
            self.stdout.write("\n".join([*_lines(rules), *found.notes]))
            self.stdout.write("Nothing was saved." if options["dry_run"] else "Saved.")

    def _report_faults(
        self, form: RulesetForm, found: ImportedRuleset, options: dict[str, Any]
    ) -> None:
        faults = [f"{each.where}: {each.message}".removeprefix(": ") for each in form.problems]
        if not (found.may_be_partial and options["dry_run"]):
            advice = "Mend these in the file, or import it in the admin:"
            raise RuleError("\n".join([advice, *faults]))
        if options["json"]:
            summary = form.as_far_as_read() | _extras(found) | {"missing": faults}
            self.stdout.write(json.dumps(summary))
        else:
            advice = "Import it in the admin to fill in what is missing:"
            self.stdout.write("\n".join([*found.notes, advice, *faults, "Nothing was saved."]))


def _lenders() -> list[str]:
    return [key for key in BUILT_IN if built_in(key).severities]


def _completed(found: ImportedRuleset, lender: str | None) -> ImportedRuleset:
    if lender is None:
        return found
    if found.mechanic:
        found.notes.append("Ignored --severities-from, as the file has its own severities.")
        return found
    if lender in BUILT_IN:
        return borrow_severities(found, built_in(lender))
    rows = list(models.Ruleset.objects.filter(name__iexact=lender))
    if len(rows) != 1:
        raise RuleError(f"{len(rows) or 'No'} rulesets are called “{lender}”.")
    return borrow_severities(found, rules_at(rows[0].version_id))


def _form(found: ImportedRuleset, name: str) -> RulesetForm:
    if found.mechanic is None:
        raise RuleError(
            "The file has an exposure table, but no sickness table with a DC for its severities. "
            f"Borrow them with --severities-from {' or '.join(_lenders())}."
        )
    draft = Draft(found.mechanic, found.about | {"name": name}, found.tables)
    return RulesetForm(draft, bound=True)


def _cells(rules: Ruleset, keys: tuple[str | None, ...]) -> list[str]:
    return [rules.severity(key).name.lower() if key else "none" for key in keys]


def _summary(rules: Ruleset, found: ImportedRuleset) -> dict[str, Any]:
    summary: dict[str, Any] = msgspec.to_builtins(rules)
    for row, level in zip(summary["levels"], rules.levels, strict=True):
        row["cells"] = _cells(rules, level.cells)
    return summary | _extras(found) | {"missing": []}


def _extras(found: ImportedRuleset) -> dict[str, Any]:
    return {
        "spells": [spell.name for spell in found.spells],
        "gear": [item.name for item in found.gear],
        "notes": found.notes,
    }


def _lines(rules: Ruleset) -> list[str]:
    title = f"{rules.name} ({rules.mechanic})"
    if not rules.columns:
        return [title, *display_of(rules).tables.lines(rules)]
    return [
        title,
        f"Times: {', '.join(map(format_span, rules.columns))}",
        *(f"  {level.name}: {', '.join(_cells(rules, level.cells))}" for level in rules.levels),
        f"Severities: {', '.join(f'{each.name} (DC {each.dc})' for each in rules.severities)}",
        *([f"Mutations: {len(rules.mutations)}"] if rules.mutations else []),
    ]
