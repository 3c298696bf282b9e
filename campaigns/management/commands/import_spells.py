import json
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from msgspec.structs import asdict

from campaigns.models import User
from campaigns.presenters.catalogue import level_name
from campaigns.services.spell_import import import_spells
from rules.clock import plural
from rules.errors import RuleError
from rules.importing.spells import read_spells
from rules.importing.text import LARGEST_FILE
from rules.ruleset import Mechanic
from rules.spells import Spell


class Command(BaseCommand):
    help = "Imports spells from Markdown, Open5e JSON, CSV or an export, as the first admin's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="read it, and save nothing")
        parser.add_argument("--json", action="store_true", help="print the spells as JSON")
        parser.add_argument(
            "--mechanic",
            choices=get_args(Mechanic),
            default="exhaustion",
            help="default: exhaustion",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path, mechanic = options["file"], options["mechanic"]
        try:
            reading = read_spells(_read(path), path.name, mechanic)
            for note in reading.notes:
                self.stderr.write(note)
            outcome = f"Read {plural(len(reading.spells), 'spell')}, and saved nothing."
            if not options["dry_run"]:
                outcome = self._save(reading.spells, mechanic)
        except RuleError as error:
            raise CommandError(error) from error
        except DatabaseError as error:
            raise CommandError(f"Database error: {error}. Has Radsite been started?") from error
        if options["json"]:
            listing = [asdict(spell) | {"school": spell.school.lower()} for spell in reading.spells]
            self.stdout.write(json.dumps(listing))
        else:
            self.stdout.write("\n".join([*map(_line, reading.spells), outcome]))

    def _save(self, spells: list[Spell], mechanic: Mechanic) -> str:
        owner = User.objects.filter(is_superuser=True).order_by("date_joined", "pk").first()
        if not owner:
            self.stderr.write(
                "There is no admin yet, so these spells have no owner. To use one in a campaign, "
                "copy it in the admin."
            )
        return import_spells(spells, mechanic, owner)


def _line(spell: Spell) -> str:
    facts = (level_name(spell.level), spell.school, spell.effect)
    return f"{spell.name} ({', '.join(filter(None, facts)).lower()})"


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
