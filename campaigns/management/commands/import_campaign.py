from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.archive.importing import import_campaign
from campaigns.homebrew.importing.items import ImportItem
from campaigns.homebrew.importing.preview import as_text
from campaigns.management.base import plain_errors
from campaigns.models import User
from rules.errors import RuleError


class Command(BaseCommand):
    help = "Makes a new campaign of an archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--gm", required=True, metavar="USERNAME", help="who will run it")
        parser.add_argument(
            "--keep-both",
            action="store_true",
            help="the default here: an archive replaces none of your homebrew",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with plain_errors(f"Cannot import {options['file']}"):
            username = User.objects.spelling(options["gm"])
            gm = User.objects.filter(username=username, runs_games=True).first()
            if not gm:
                raise CommandError(f"No account called “{options['gm']}” may run games.")
            with options["file"].open("rb") as file:
                try:
                    campaign = import_campaign(
                        file, gm, decide=self._announce, warn=self.stderr.write
                    )
                except RuleError as error:
                    raise CommandError(f"{error} Nothing was imported.") from error
        self.stdout.write(f"Imported {campaign} for {gm}, at {campaign.get_absolute_url()}")

    def _announce(self, items: list[ImportItem]) -> None:
        if items:
            self.stderr.write(as_text(items), style_func=str)
