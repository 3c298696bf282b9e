"""Puts a checked backup in place, and keeps what was there."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

from django.conf import settings

from radsite.backups.archive import require_sqlite
from radsite.backups.checking import UnusableError, unpack
from radsite.backups.swapping import SCRATCH_PREFIX, finish_interrupted_swap, scratch_folders, swap
from radsite.data_folder import DATABASE
from radsite.locks import folder_lock, live_users


def restore(source: Path) -> Path | None:
    """Returns the data folder that holds what was replaced, or None if nothing was."""
    require_sqlite("pg_restore")
    data = settings.DATA_DIR
    with folder_lock(data):
        finish_interrupted_swap(data)
        if live_users(data):
            sys.exit(f"Radsite is running on {data}. Stop it first. Nothing was changed.")
        if _is_open(data / DATABASE):
            sys.exit(f"A program has {data / DATABASE} open. Stop it first. Nothing was changed.")
        for abandoned in scratch_folders(data):
            shutil.rmtree(abandoned)
        fresh = Path(mkdtemp(dir=data, prefix=SCRATCH_PREFIX))
        try:
            unpack(source, fresh)
        except UnusableError as error:
            shutil.rmtree(fresh)
            sys.exit(f"{source} {error}. Nothing was changed.")
        kept = swap(fresh, data, Path(settings.MEDIA_ROOT))
        if any(kept.iterdir()):
            return kept
        kept.rmdir()
        return None


def _is_open(database: Path) -> bool:
    """Tells whether any program has the database open, even one with none of Radsite's locks."""
    # The log is there for as long as any connection is, and after a crash.
    if not database.exists() or not Path(f"{database}-wal").exists():
        return False
    try:
        with closing(sqlite3.connect(database, timeout=0)) as probe:
            probe.execute("PRAGMA locking_mode=EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False
