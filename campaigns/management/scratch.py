from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connections
from django.db.utils import ConnectionHandler


@contextmanager
def scratch_database() -> Iterator[None]:
    """Stand an empty database in memory in for the real one."""
    real = connections["default"]
    memory = {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}
    connections["default"] = ConnectionHandler({"default": memory})["default"]
    try:
        call_command("migrate", verbosity=0)
        yield
    finally:
        connections["default"].connection.close()
        connections["default"] = real
