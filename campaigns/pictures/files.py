"""Where finished pictures are kept."""

import secrets
from pathlib import Path

from django.conf import settings
from django.utils._os import safe_join


def new_name() -> str:
    return f"{secrets.token_hex(16)}.webp"


def path_of(name: str) -> Path:
    return Path(safe_join(settings.MEDIA_ROOT, name))


def discard(name: str) -> None:
    """Deletes a picture. A blank name, or one already deleted, is no error."""
    if name:
        path_of(name).unlink(missing_ok=True)
