"""Makes the processes that share a data folder take turns. A lock is freed when its holder dies."""

import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock, Timeout

from radsite.backups.swapping import finish_interrupted_swap
from radsite.backups.writing import APP, back_up, dated_file, is_newer

ADVISORY_LOCK = int.from_bytes(b"radsite")
_IF_IT_FAILS = (
    "Nothing in the database was changed. If nobody ever made an account in it, move it away "
    "and start again. Otherwise keep it, and mend the cause or restore a backup."
)


def folder_lock(folder: Path) -> FileLock:
    """Returns the lock that is held to start using the folder, to migrate or to restore."""
    return FileLock(folder / "turn.lock")


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Holds a lock of this process's own, as several servers and commands may share the folder."""
    mine = FileLock(folder / "servers" / f"{secrets.token_hex(8)}.lock")
    with folder_lock(folder):
        finish_interrupted_swap(folder)
        live_users(folder)
        mine.acquire()
    try:
        yield
    finally:
        mine.release()


def live_users(folder: Path) -> int:
    """Counts the processes in the folder, and clears dead ones' locks. Hold `folder_lock` first."""
    live = 0
    for path in folder.glob("servers/*.lock"):
        try:
            with FileLock(path, blocking=False):
                pass
            path.unlink(missing_ok=True)
        except Timeout:
            live += 1
    return live


@contextmanager
def upgrading() -> Iterator[None]:
    """Makes it safe to migrate: one process at a time, and SQLite backed up first."""
    with folder_lock(settings.DATA_DIR), _database_lock():
        executor = MigrationExecutor(connection)
        applied = [name for app, name in executor.loader.applied_migrations if app == APP]
        if is_newer(applied):
            sys.exit("A newer Radsite has used this database. Upgrade, or restore a backup.")
        pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if applied and pending and connection.vendor == "sqlite":
            folder = settings.DATA_DIR / "backups"
            folder.mkdir(exist_ok=True)
            print(f"Backed up to {back_up(dated_file(folder, 'before-upgrade'))}")
        try:
            yield
        except DatabaseError as error:
            error.add_note(_IF_IT_FAILS)
            raise


@contextmanager
def _database_lock() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        # The lock ends with the connection.
        connection.close()
