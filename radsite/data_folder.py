"""The one folder that holds an install's database, uploads and secret key."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    chosen = os.environ.get("RADSITE_DATA")
    folder = Path(chosen).expanduser() if chosen else user_data_path("radsite", appauthor=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(
            f"Cannot use {folder} for data: {error.strerror}. Set RADSITE_DATA."
        ) from None
    return folder.resolve()


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50), encoding="ascii")
    return path.read_text(encoding="ascii").strip()
