import json
from functools import partial
from typing import Any

import msgspec
from django.core.management.base import CommandParser

from campaigns import models
from campaigns.admin.editor.draft import Draft
from campaigns.admin.editor.form import RulesetForm
from campaigns.management.errors import plain_errors
from campaigns.management.importing import ImportCommand, first_admin, read_file
from campaigns.queries import rules_at
from campaigns.services.importing import checked_cargo, ruleset_arrivals, save_import
from rules.errors import RuleError
from rules.homebrew.importing.found import Found, borrow_severities
from rules.homebrew.importing.tables import read_tables
from rules.homebrew.library import BUILT_IN, built_in
from rules.ruleset import Ruleset
from rules.units.clock import format_span


class Command(ImportCommand):
    help = "Imports a ruleset from Markdown, HTML, CSV, xlsx or a Radsite export."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="read it, but save nothing")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        parser.add_argument("--name", help="default: the file’s title, or else its name")
        parser.add_argument(
            "--severities-from",
            metavar="RULESET",
            help=f"for an exposure table alone: {', '.join(BUILT_IN)} or a saved ruleset’s name",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path, keeping_both = options["file"], options["keep_both"]
        with plain_errors(f"Cannot read {path}"):
            found = checked_cargo(read_tables(read_file(path), path.name))
            found = _completed(found, options["severities_from"])
            rules = _playable(found, options["name"] or found.name)
            arrivals = ruleset_arrivals(rules, [*found.spells, *found.gear])
            if options["dry_run"]:
                self.dry_run(arrivals, rules.mechanic, keeping_both=keeping_both)
            else:
                announce = partial(self.announce, keeping_both=keeping_both)
                save_import(arrivals, rules.mechanic, first_admin(), announce)
        if options["json"]:
            self.stdout.write(json.dumps(_summary(rules, found)))
        else:
            self.stdout.write("\n".join([*_lines(rules), *found.notes]))
            self.stdout.write("Nothing was saved." if options["dry_run"] else "Saved.")


def _completed(found: Found, lender: str | None) -> Found:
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


def _playable(found: Found, name: str) -> Ruleset:
    if found.mechanic is None:
        raise RuleError(
            "The file has an exposure table, but no sickness table with a DC for its severities. "
            f"Borrow them with --severities-from {' or '.join(BUILT_IN)}."
        )
    about = {"name": name, "source": found.source}
    form = RulesetForm(Draft(found.mechanic, about, found.tables), bound=True)
    if rules := form.playable_rules():
        return rules
    faults = [f"{each.where}: {each.message}".removeprefix(": ") for each in form.problems]
    raise RuleError("\n".join(["Mend these in the file, or import it in the admin:", *faults]))


def _cells(rules: Ruleset, keys: tuple[str | None, ...]) -> list[str]:
    return [rules.severity(key).name.lower() if key else "none" for key in keys]


def _summary(rules: Ruleset, found: Found) -> dict[str, Any]:
    summary: dict[str, Any] = msgspec.to_builtins(rules)
    for row, level in zip(summary["levels"], rules.levels, strict=True):
        row["cells"] = _cells(rules, level.cells)
    return summary | {
        "spells": [spell.name for spell in found.spells],
        "gear": [item.name for item in found.gear],
        "notes": found.notes,
    }


def _lines(rules: Ruleset) -> list[str]:
    return [
        f"{rules.name} ({rules.mechanic})",
        f"Times: {', '.join(map(format_span, rules.columns))}",
        *(f"  {level.name}: {', '.join(_cells(rules, level.cells))}" for level in rules.levels),
        f"Severities: {', '.join(f'{each.name} (DC {each.dc})' for each in rules.severities)}",
    ]
