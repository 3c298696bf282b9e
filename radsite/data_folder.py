"""The one folder that holds an install's database, uploads and secret key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

DATABASE = "radsite.sqlite3"
KEY = "secret-key"
PICTURES = "uploads"
SHORTEST_KEY = 50


def data_folder() -> Path:
    return _folder("RADSITE_DATA", user_data_path("radsite", appauthor=False))


def media_folder(data: Path) -> Path:
    return _folder("RADSITE_MEDIA", data)


def secret_key(folder: Path) -> str:
    given = os.environ.get("RADSITE_SECRET_KEY", "").strip()
    if 0 < len(given) < SHORTEST_KEY:
        raise SystemExit(f"RADSITE_SECRET_KEY must be at least {SHORTEST_KEY} random characters.")
    return given or _stored_key(folder / KEY)


def _folder(variable: str, default: Path) -> Path:
    folder = Path(os.environ.get(variable) or default).expanduser()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(
            f"Cannot use {folder} for data: {error.strerror}. Set {variable}."
        ) from None
    return folder.resolve()


def _stored_key(path: Path) -> str:
    # Two servers that start together must end up with the same key.
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(SHORTEST_KEY), encoding="ascii")
        return path.read_text(encoding="utf-8").strip()
