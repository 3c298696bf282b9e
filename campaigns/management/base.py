"""The commands share these ways to read arguments, report errors and import homebrew."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError, connection
from django.db.models import Q

from campaigns.core.failures import DISK_FULL, is_disk_full
from campaigns.homebrew.importing.items import (
    ImportItem,
    at_stake,
    compare,
    keep_both,
    replace_by_name,
)
from campaigns.homebrew.importing.preview import as_text
from campaigns.homebrew.importing.services import save_import
from campaigns.models import Campaign, User
from rules.errors import RuleError
from rules.importing.files.reading import LARGEST_FILE
from rules.ruleset import Ruleset
from rules.units.words import listed


@contextmanager
def plain_errors(file_trouble: str) -> Iterator[None]:
    """Turns errors into messages. `file_trouble` opens the one for an error from the system."""
    try:
        yield
    except RuleError as error:
        raise CommandError(str(error)) from error
    except (OSError, DatabaseError) as error:
        if is_disk_full(error):
            raise CommandError(DISK_FULL) from error
        if isinstance(error, OSError):
            raise CommandError(f"{file_trouble}: {error.strerror}.") from error
        raise CommandError(f"Database error: {error}. Has Radsite been started?") from error


def read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(LARGEST_FILE + 1)


def find_campaign(wanted: str) -> Campaign:
    found = list(Campaign.objects.filter(Q(pk=wanted) | Q(name__iexact=wanted)))
    if not found:
        raise CommandError(f"No campaign has the name or id “{wanted}”.")
    if len(found) > 1:
        ids = ", ".join(campaign.pk for campaign in found)
        raise CommandError(f"Several campaigns are called “{wanted}”. Give an id: {ids}.")
    return found[0]


def first_admin() -> User | None:
    return User.objects.filter(is_superuser=True).order_by("date_joined", "pk").first()


class HomebrewCommand(BaseCommand):
    """It imports as the first admin, and destroys nothing of theirs unless it is told to."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--dry-run", action="store_true", help="read it, but save nothing")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument(
            "--replace",
            action="store_true",
            help="replace your own spells and gear of the same name, which cannot be undone",
        )
        choice.add_argument(
            "--keep-both",
            action="store_true",
            help="add what differs beside your own of that name, and replace nothing",
        )

    def bring_in(self, items: list[ImportItem], mechanic: str, options: dict[str, Any]) -> None:
        """Lists the items and saves them. A dry run only lists them, if there is a database."""
        if not options["dry_run"]:
            save_import(items, mechanic, first_admin(), partial(self._decide, options=options))
        elif connection.vendor != "sqlite" or Path(connection.settings_dict["NAME"]).exists():
            with suppress(DatabaseError):
                compare(items, mechanic, first_admin())
                self._decide(items, options)

    def _decide(self, items: list[ImportItem], options: dict[str, Any]) -> None:
        undecided = []
        if options["keep_both"]:
            keep_both(items)
        elif options["replace"]:
            replace_by_name(items)
        else:
            replace_by_name([one for one in items if isinstance(one.content, Ruleset)])
            undecided = at_stake(items)
        self.stderr.write(as_text(items, set(undecided)), style_func=str)
        if not undecided:
            return
        names = listed([f"“{one.content.name}”" for one in undecided])
        cause = (
            f"your {names} would be lost. Give --replace to take the file’s version, "
            "or --keep-both to add it beside yours."
        )
        if not options["dry_run"]:
            raise RuleError(f"Nothing was saved, because {cause}")
        self.stderr.write(f"A real run would save nothing, because {cause}")
