"""The commands share these ways to read their arguments and report their errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.base import CommandError
from django.db import DatabaseError
from django.db.models import Q

from campaigns.core.failures import DISK_FULL, is_disk_full
from campaigns.models import Campaign
from rules.errors import RuleError
from rules.importing.files.text import LARGEST_FILE


@contextmanager
def plain_errors(file_trouble: str) -> Iterator[None]:
    """`file_trouble` opens the message for an error from the system."""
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
