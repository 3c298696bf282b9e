"""Makes Django's settings for SQLite in the data folder, or for the PostgreSQL that a URL names."""

from pathlib import Path
from typing import Any

import environ

from radsite.data_folder import DATABASE

KEEP_SECONDS = 600
LOCK_SECONDS = 10


def database(url: str, folder: Path) -> dict[str, Any]:
    chosen = _postgresql(url.strip()) if url.strip() else _sqlite(folder)
    return chosen | {"CONN_MAX_AGE": KEEP_SECONDS}


def _sqlite(folder: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / DATABASE,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_SECONDS,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    if not url.startswith(("postgres://", "postgresql://")):
        raise _refusal("does not start with postgres://")
    try:
        parsed: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise _refusal("has a bad host or port, or a password that needs %-escapes") from None
    if not parsed.get("NAME"):
        raise _refusal("names no database")
    options = {"connect_timeout": 5, "options": f"-c lock_timeout={LOCK_SECONDS}s"}
    options |= parsed.get("OPTIONS", {})
    # A kept connection is tried before use, so a restart of the database fails no later request.
    return parsed | {"OPTIONS": options, "CONN_HEALTH_CHECKS": True}


def _refusal(fault: str) -> SystemExit:
    # The URL is never repeated, since it may hold a password.
    return SystemExit(
        f"DATABASE_URL {fault}. Write it as postgres://user:password@host:5432/name, "
        "or unset it to use SQLite."
    )
