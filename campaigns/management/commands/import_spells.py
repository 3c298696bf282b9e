import json
from functools import partial
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec.structs import asdict

from campaigns.management.errors import plain_errors
from campaigns.management.importing import ImportCommand, first_admin, read_file
from campaigns.presenters.arrivals import spells_imported
from campaigns.presenters.catalogue import level_name
from campaigns.services.arrivals import Arrival
from campaigns.services.importing import save_import, spell_arrivals
from rules.homebrew.importing.spells import read_spells
from rules.mechanics.registry import USUAL_FOR_CATALOGUE, all_mechanics
from rules.spells.spell import Spell
from rules.units.clock import plural


class Command(ImportCommand):
    help = "Imports spells from Markdown, JSON or CSV, as the first admin's."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--dry-run", action="store_true", help="read it, and save nothing")
        parser.add_argument("--json", action="store_true", help="print the spells as JSON")
        parser.add_argument(
            "--mechanic",
            choices=[mechanic.key for mechanic in all_mechanics()],
            default=USUAL_FOR_CATALOGUE,
            help="default: %(default)s",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path, mechanic = options["file"], options["mechanic"]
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
            arrivals = spell_arrivals(reading.certain)
            if options["dry_run"]:
                self.dry_run(arrivals, mechanic, keeping_both=options["keep_both"])
                outcome = f"Read {plural(len(arrivals), 'spell')}, and saved nothing."
            else:
                outcome = self._save(arrivals, mechanic, keeping_both=options["keep_both"])
        if options["json"]:
            records = [asdict(spell) | {"school": spell.school.lower()} for spell in reading.spells]
            self.stdout.write(json.dumps(records))
        else:
            self.stdout.write("\n".join([*map(_line, reading.spells), outcome]))

    def _save(self, arrivals: list[Arrival], mechanic: str, *, keeping_both: bool) -> str:
        owner = first_admin()
        if not owner:
            self.stderr.write(
                "There is no admin yet, so these spells have no owner. To use one in a campaign, "
                "copy it in the admin."
            )
        save_import(arrivals, mechanic, owner, partial(self.announce, keeping_both=keeping_both))
        return spells_imported(arrivals)


def _line(spell: Spell) -> str:
    facts = (level_name(spell.level), spell.school, spell.effect)
    return f"{spell.name} ({', '.join(filter(None, facts)).lower()})"
