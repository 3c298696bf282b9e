from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from campaigns.archive.importing import import_campaign
from campaigns.models import User
from rules.errors import RuleError


class Command(BaseCommand):
    help = "Makes a new campaign of an archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--gm", required=True, metavar="USERNAME", help="who will run it")

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            gm = User.objects.filter(username=options["gm"], runs_games=True).first()
            if not gm:
                raise CommandError(f"No account called “{options['gm']}” may run games.")
            with options["file"].open("rb") as file:
                campaign = import_campaign(file, gm)
        except RuleError as error:
            raise CommandError(f"{error} Nothing was imported.") from error
        except OSError as error:
            raise CommandError(f"Cannot import {options['file']}: {error.strerror}.") from error
        except DatabaseError as error:
            raise CommandError(f"Database error: {error}. Has Radsite been started?") from error
        self.stdout.write(f"Imported {campaign} for {gm}, at {campaign.get_absolute_url()}")
