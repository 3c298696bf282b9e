import json
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec.structs import asdict

from campaigns.homebrew.catalogue.cards import level_name
from campaigns.homebrew.importing.preview import spells_imported
from campaigns.homebrew.importing.services import spell_items
from campaigns.management.base import HomebrewCommand, first_admin, plain_errors, read_file
from rules.importing.spells.reading import read_spells
from rules.mechanics.registry import USUAL_FOR_CATALOGUE, all_mechanics
from rules.spells.spell import Spell
from rules.units.clock import plural


class Command(HomebrewCommand):
    help = "Imports spells from Markdown, JSON or CSV, as the first admin's."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the spells as JSON")
        parser.add_argument(
            "--mechanic",
            choices=[mechanic.key for mechanic in all_mechanics()],
            default=USUAL_FOR_CATALOGUE,
            help="default: %(default)s",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        mechanic = options["mechanic"]
        with plain_errors(f"Cannot read {path}"):
            reading = read_spells(read_file(path), path.name, mechanic)
            notes = [*reading.notes, *reading.left_out()]
            if not reading.certain:
                raise CommandError(
                    f"“{path.name}” has no spells that can be read. {' '.join(notes[:3])} "
                    "Import it in the admin, which asks for each level."
                )
            for note in notes:
                self.stderr.write(note)
            items = spell_items(reading.certain)
            self.bring_in(items, mechanic, options)
            if options["dry_run"]:
                outcome = f"Read {plural(len(items), 'spell')}, and saved nothing."
            else:
                outcome = spells_imported(items)
                if not first_admin():
                    self.stderr.write(
                        "There is no admin yet, so these spells have no owner. "
                        "To use one in a campaign, copy it in the admin."
                    )
        if options["json"]:
            records = [asdict(spell) | {"school": spell.school.lower()} for spell in reading.spells]
            self.stdout.write(json.dumps(records))
        else:
            self.stdout.write("\n".join([*map(_line, reading.spells), outcome]))


def _line(spell: Spell) -> str:
    facts = (level_name(spell.level), spell.school, spell.effect)
    return f"{spell.name} ({', '.join(filter(None, facts)).lower()})"
