from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management.base import CommandError
from django.db import DatabaseError

from campaigns.failures import DISK_FULL, is_disk_full
from rules.errors import RuleError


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
