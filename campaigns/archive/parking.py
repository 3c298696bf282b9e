"""Keeps an uploaded zip while its GM reads the preview, so that it is sent only once."""

import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from django.conf import settings

from campaigns.models import User
from rules.errors import RuleError

KEPT_SECONDS = 24 * 3600
TICKET_PATTERN = r"\A[0-9a-f]{32}\Z"


def park(upload: IO[bytes], gm: User) -> str:
    """Keeps an upload and returns its ticket. A GM has one place, so the disk cannot fill up."""
    _folder().mkdir(exist_ok=True)
    for earlier in _folder().glob(f"{gm.pk}-*"):
        earlier.unlink(missing_ok=True)
    ticket = secrets.token_hex(16)
    upload.seek(0)
    try:
        with _path_of(ticket, gm).open("wb") as copy:
            shutil.copyfileobj(upload, copy)
    except OSError:
        discard(ticket, gm)
        raise
    return ticket


def fetch(ticket: str, gm: User) -> IO[bytes]:
    try:
        return _path_of(ticket, gm).open("rb")
    except FileNotFoundError:
        raise RuleError("That upload is no longer here, so choose the file again.") from None


def discard(ticket: str, gm: User) -> None:
    # Windows refuses while a second tap has it open. It is then cleared as abandoned.
    with suppress(PermissionError):
        _path_of(ticket, gm).unlink(missing_ok=True)


def clear_abandoned() -> None:
    for path in _folder().glob("*.zip"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


def _path_of(ticket: str, gm: User) -> Path:
    return _folder() / f"{gm.pk}-{ticket}.zip"


def _folder() -> Path:
    """Returns a folder beside the pictures, which every server can reach."""
    return Path(settings.MEDIA_ROOT).with_name("imports")
