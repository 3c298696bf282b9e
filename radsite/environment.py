"""Checks the environment's addresses and DATABASE_URL, and turns them into settings."""

import re
from ipaddress import ip_network
from pathlib import Path
from typing import Any

import environ

from radsite.data_folder import DATABASE

KEEP_SECONDS = 600
LOCK_SECONDS = 10


_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?")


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
            # Each thread has a cache of its own, which any other's write empties.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA cache_size=-500",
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


def public_url(text: str) -> str:
    url = text.strip().rstrip("/").lower()
    if url and not _ORIGIN.fullmatch(url):
        raise SystemExit(
            f"RADSITE_URL is “{text}”, but must be an address with no path, "
            "such as http://192.168.1.20:8000."
        )
    # Browsers leave the usual port out of the origin that they send.
    return url.removesuffix(":443" if url.startswith("https:") else ":80")


def proxy_networks(text: str) -> list[str]:
    try:
        return [str(ip_network(one, strict=False)) for one in text.replace(",", " ").split()]
    except ValueError:
        raise SystemExit(
            f"RADSITE_PROXIES is “{text}”, but must list IP addresses or networks, "
            "such as 127.0.0.1,10.0.0.0/24."
        ) from None
