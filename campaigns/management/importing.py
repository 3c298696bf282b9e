"""What the commands that import have in common."""

from contextlib import suppress
from pathlib import Path

from django.core.management.base import BaseCommand, CommandParser
from django.db import DatabaseError, connection

from campaigns.models import User
from campaigns.presenters.arrivals import as_text
from campaigns.services.arrivals import Arrival, compare, keep_both, replace_by_name
from rules.homebrew.importing.text import LARGEST_FILE


def first_admin() -> User | None:
    return User.objects.filter(is_superuser=True).order_by("date_joined", "pk").first()


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_FILE + 1)


class ImportCommand(BaseCommand):
    keep_both_help = "add what differs beside your own of that name, and replace nothing"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--keep-both", action="store_true", help=self.keep_both_help)

    def announce(self, arrivals: list[Arrival], *, keeping_both: bool) -> None:
        if keeping_both:
            keep_both(arrivals)
        else:
            replace_by_name(arrivals)
        if arrivals:
            self.stderr.write(as_text(arrivals), style_func=str)

    def dry_run(self, arrivals: list[Arrival], mechanic: str, *, keeping_both: bool) -> None:
        """A dry run needs no database, and lists nothing without one."""
        if connection.vendor == "sqlite" and not Path(connection.settings_dict["NAME"]).exists():
            return
        with suppress(DatabaseError):
            compare(arrivals, mechanic, first_admin())
            self.announce(arrivals, keeping_both=keeping_both)
