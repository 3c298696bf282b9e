"""Defines a backup's format and writes one, whether or not a server is running."""

import hashlib
import os
import sqlite3
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from radsite.data_folder import DATABASE, KEY, PICTURES

APP = "campaigns"
FORMAT = "radsite-backup"
VERSION = 1
MANIFEST = "manifest.json"
_HAS_STAGES = "SELECT 1 FROM pragma_table_info('campaigns_campaign') WHERE name = 'stage'"
# One that is half built or half deleted is cleared away after a restore, and needs none.
_PICTURES_OF_WHOLE_CAMPAIGNS = """
    WITH maps AS (
        SELECT id, picture FROM campaigns_map
        WHERE campaign_id IN (SELECT id FROM campaigns_campaign WHERE stage = 'whole')
    )
    SELECT picture FROM maps
    UNION SELECT picture FROM campaigns_swap WHERE map_id IN (SELECT id FROM maps)"""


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


def back_up(target: Path) -> Path:
    require_sqlite("pg_dump")
    if not (settings.DATA_DIR / DATABASE).exists():
        sys.exit(f"There is no database in {settings.DATA_DIR}. Is RADSITE_DATA right?")
    target = _new_file(target)
    # Made beside the target and then renamed, so that half a backup never has its name.
    with TemporaryDirectory(dir=target.parent, prefix=".radsite-") as scratch:
        draft = Path(scratch, "draft.zip")
        draft.touch(mode=0o600)
        for name in sorted(_write_until_stable(draft)):
            print(f"Left out {name}, which is missing from {settings.MEDIA_ROOT}", file=sys.stderr)
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    return target


def dated_file(folder: Path, label: str) -> Path:
    """Returns a name not yet taken, since a quick restart can back up twice within a second."""
    stem = f"{label}-{stamp()}"
    path = folder / f"{stem}.zip"
    number = 1
    while path.exists():
        number += 1
        path = folder / f"{stem}_{number}.zip"
    return path


def _new_file(target: Path) -> Path:
    target = target.resolve()
    if target.is_dir():
        target = dated_file(target, "radsite-backup")
    if target.exists():
        sys.exit(f"{target} already exists. Choose another name.")
    if not target.parent.is_dir():
        sys.exit(f"There is no folder {target.parent}.")
    return target


def _write_until_stable(draft: Path) -> set[str]:
    """Writes again if a picture is discarded meanwhile, and returns those missing twice."""
    missing_before: set[str] = set()
    while not (missing := _write(draft)) <= missing_before:
        missing_before |= missing
    return missing


def _write(draft: Path) -> set[str]:
    """Returns the pictures that the database names but that were not there to copy."""
    snapshot = draft.with_name(DATABASE)
    missing = _take_snapshot(snapshot)
    with ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        sums = {KEY: _add(archive, KEY, settings.SECRET_KEY.encode())}
        for name in sorted(missing):
            with suppress(FileNotFoundError):
                picture = Path(settings.MEDIA_ROOT, name).read_bytes()
                sums[f"{PICTURES}/{name}"] = _add(archive, f"{PICTURES}/{name}", picture)
                missing.remove(name)
        archive.write(snapshot, DATABASE)
        with snapshot.open("rb") as copy:
            sums[DATABASE] = hashlib.file_digest(copy, "sha256").hexdigest()
        manifest = Manifest(FORMAT, VERSION, datetime.now(UTC), sums)
        archive.writestr(MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return missing


def _add(archive: ZipFile, name: str, content: bytes) -> str:
    archive.writestr(name, content)
    return hashlib.sha256(content).hexdigest()


def _take_snapshot(snapshot: Path) -> set[str]:
    """Copies the database as of one instant, and returns the pictures that it then named."""
    snapshot.unlink(missing_ok=True)
    with closing(sqlite3.connect(settings.DATA_DIR / DATABASE)) as live:
        live.execute("VACUUM INTO ?", [str(snapshot)])
    # Plain SQL, since before an upgrade the models are ahead of the tables.
    with closing(sqlite3.connect(snapshot)) as copy:
        tables = copy.execute(
            "SELECT name FROM sqlite_master WHERE name IN ('campaigns_map', 'campaigns_swap')"
        )
        queries = [f"SELECT picture FROM {table}" for (table,) in tables]
        if copy.execute(_HAS_STAGES).fetchone():
            queries = [_PICTURES_OF_WHOLE_CAMPAIGNS]
        return {name for query in queries for (name,) in copy.execute(query) if name}
