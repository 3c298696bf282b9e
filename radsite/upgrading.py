"""Makes it safe to migrate: one process at a time, and SQLite backed up first."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from radsite.backups.archive import APP, is_newer
from radsite.backups.writing import back_up, dated_file
from radsite.locks import folder_lock

ADVISORY_LOCK = int.from_bytes(b"radsite")
_IF_IT_FAILS = (
    "Nothing in the database was changed. If nobody ever made an account in it, move it away "
    "and start again. Otherwise keep it, and mend the cause or restore a backup."
)


@contextmanager
def upgrading() -> Iterator[None]:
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
