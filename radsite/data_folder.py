"""Looks after the one folder that holds an install's database, uploads and secret key."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

DATABASE = "radsite.sqlite3"
KEY = "secret-key"
PICTURES = "uploads"
SHORTEST_KEY = 50
PICTURE_PATTERN = "*.webp"


class LostKey(SystemExit):
    """A database is there, and the key that signed its sign-ins is not."""


def data_folder() -> Path:
    return _folder("RADSITE_DATA", user_data_path("radsite", appauthor=False))


def media_folder(data: Path) -> Path:
    return _folder("RADSITE_MEDIA", data)


def given_key() -> str:
    given = os.environ.get("RADSITE_SECRET_KEY", "").strip()
    if 0 < len(given) < SHORTEST_KEY:
        raise SystemExit(f"RADSITE_SECRET_KEY must be at least {SHORTEST_KEY} random characters.")
    return given


def secret_key(folder: Path) -> str:
    return given_key() or _stored_key(folder / KEY)


def random_key() -> str:
    return secrets.token_urlsafe(SHORTEST_KEY)


def key_refusal(path: Path, fault: str) -> LostKey:
    return LostKey(
        f"The secret key {path} {fault}. Without it everyone is signed out, and players with no "
        f"password must join again.\nPut the file back (a backup’s zip holds it as “{KEY}”), or "
        "set RADSITE_SECRET_KEY if you used to. If it is lost, run “radsite new-key”."
    )


def write_whole(path: Path, content: bytes) -> None:
    """Writes a file so that a kill or a full disk leaves the old one or the new, and never half."""
    draft = path.with_suffix(".part")
    try:
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
        key = path.read_text("utf-8", "replace").strip() if path.exists() else ""
        if key:
            return key
        if path.with_name(DATABASE).exists():
            raise key_refusal(path, "is empty" if path.exists() else "is missing")
        key = random_key()
        write_whole(path, key.encode())
        return key
