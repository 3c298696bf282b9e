"""Defines the archive's format, and what writing and restoring share."""

import sys
from collections.abc import Iterable
from datetime import UTC, datetime

import msgspec
from django.db import connection
from django.db.migrations.loader import MigrationLoader

APP = "campaigns"
FORMAT = "radsite-backup"
VERSION = 1
MANIFEST = "manifest.json"
PICTURE_PATTERN = "*.webp"


class Header(msgspec.Struct):
    """A header is the part of a manifest that no later version will change."""

    format: str
    version: int


class Manifest(Header):
    made: datetime
    sha256: dict[str, str]


def stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}"


def is_newer(applied: Iterable[str]) -> bool:
    """Tells whether a database has had a migration that this version does not know."""
    known = MigrationLoader(None).disk_migrations
    return any((APP, name) not in known for name in applied)


def require_sqlite(tool: str) -> None:
    if connection.vendor != "sqlite":
        sys.exit(
            f"This command is for SQLite, but DATABASE_URL names PostgreSQL. Use {tool} for "
            "the database, and copy the pictures and the secret key as files."
        )
