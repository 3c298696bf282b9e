"""Cuts a long job into short transactions, so that other campaigns can write between them."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import Model, QuerySet

Item = TypeVar("Item")
ROWS = 900
"""A batch writes or deletes at most this many small rows."""
LARGE_ROWS = 20
"""This is the most for rows that can be large, such as zones and tracks."""
MOST_VALUES = 999
"""Every SQLite takes this many in one statement."""
SHORTEST_REST = 0.003
LONGEST_REST = 0.2


class Batches:
    """These are the transactions of one job.

    SQLite keeps no queue for its lock. A writer that finds it taken sleeps and tries again, each
    time for about as long as it has waited so far, and for 0.1 seconds at most. So a job that came
    straight back would keep the lock. One that rests for twice as long as its last batch took
    is still away when everyone who waited for that batch wakes."""

    def __init__(self) -> None:
        self._rested = 0.0

    @contextmanager
    def next(self) -> Iterator[None]:
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(0, self._rested - time.monotonic()))
        started = time.monotonic()
        with transaction.atomic():
            yield
        ended = time.monotonic()
        self._rested = ended + min(SHORTEST_REST + 2 * (ended - started), LONGEST_REST)

    def delete(self, rows: QuerySet[Any]) -> None:
        for some in remaining(rows, ROWS):
            with self.next():
                some.delete()


class Insertion:
    """It makes rows ready to insert, which `bulk_create` would do while it held the lock.
    Each statement has many rows, since a thread waits for the interpreter after every one."""

    def __init__(
        self, model: type[Model], rows: Sequence[Mapping[str, Any]], updated: Iterable[str] = ()
    ) -> None:
        """A row whose id is taken changes the `updated` columns of the one that has it."""
        self._statements: list[tuple[str, list[Any]]] = []
        if not rows:
            return
        quoted = connection.ops.quote_name
        start = f"INSERT INTO {model._meta.db_table} ({', '.join(map(quoted, rows[0]))}) VALUES"
        marks = f"({', '.join('%s' for _ in rows[0])})"
        changes = ", ".join(f"{column} = excluded.{column}" for column in map(quoted, updated))
        end = f"ON CONFLICT (id) DO UPDATE SET {changes}" if changes else ""
        for group in in_groups(rows, MOST_VALUES // len(rows[0])):
            all_marks = ", ".join(marks for _ in group)
            values = [value for row in group for value in row.values()]
            self._statements.append((f"{start} {all_marks} {end}", values))

    def run(self) -> None:
        with connection.cursor() as cursor:
            for sql, values in self._statements:
                cursor.execute(sql, values)


def remaining(rows: QuerySet[Any], most: int) -> Iterator[QuerySet[Any]]:
    """Yields some of the rows for the caller to delete, until none is left."""
    while keys := list(rows.order_by().values_list("pk", flat=True)[:most]):
        yield rows.model._base_manager.filter(pk__in=keys).only("pk")


def in_groups(items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    rest = iter(items)
    while group := list(islice(rest, most)):
        yield group
