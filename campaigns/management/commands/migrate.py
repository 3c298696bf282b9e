from typing import Any

from django.core.management.commands import migrate
from django.db import connections, transaction


class Command(migrate.Command):
    """Applies all migrations or none. Django records one only after committing it, and a kill
    between the two would leave tables that every later start tries to create again."""

    def handle(self, *args: Any, **options: Any) -> None:
        alias = options["database"]
        self.connection = connections[alias]
        # SQLite alters tables with its foreign keys off, and cannot switch them in a transaction.
        with self.connection.constraint_checks_disabled(), transaction.atomic(alias):
            super().handle(*args, **options)

    def migration_progress_callback(self, action: str, *args: Any, **kwargs: Any) -> None:
        # PostgreSQL will not alter a table while an earlier migration's checks are put off.
        if action.endswith("apply_success") and self.connection.vendor == "postgresql":
            self.connection.check_constraints()
        super().migration_progress_callback(action, *args, **kwargs)
