"""Makes it safe to migrate: one process at a time, and SQLite backed up first."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from radsite.backups.archive import APP, is_newer
from radsite.backups.writing import back_up, dated_file
from radsite.locks import turn

ADVISORY_LOCK = int.from_bytes(b"radsite")


@contextmanager
def upgrading() -> Iterator[None]:
    with turn(settings.DATA_DIR), _turn_among_hosts():
        executor = MigrationExecutor(connection)
        applied = [name for app, name in executor.loader.applied_migrations if app == APP]
        if is_newer(applied):
            sys.exit("A newer Radsite has used this database. Upgrade, or restore a backup.")
        pending = executor.migration_plan(executor.loader.graph.leaf_nodes())
        if pending and connection.vendor == "sqlite" and _is_half_made():
            _start_again()
        elif applied and pending and connection.vendor == "sqlite":
            folder = settings.DATA_DIR / "backups"
            folder.mkdir(exist_ok=True)
            print(f"Backed up to {back_up(dated_file(folder, 'before-upgrade'))}")
        yield


def _is_half_made() -> bool:
    """An older version's first run could be cut short between a migration and its record.
    Every run that finished has loaded the built-in rulesets."""
    tables = set(connection.introspection.table_names())
    with connection.cursor() as cursor:
        for table in tables & {"campaigns_ruleset", "campaigns_user"}:
            if cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone():
                return False
    return bool(tables)


def _start_again() -> None:
    tables = connection.introspection.table_names()
    with connection.schema_editor() as editor:
        for table in tables:
            editor.execute(f"DROP TABLE {editor.quote_name(table)}")


@contextmanager
def _turn_among_hosts() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET lock_timeout = 0")
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        # The lock ends with the connection.
        connection.close()
