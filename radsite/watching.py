"""Tells waiting polls when a row that they watch has changed.

One query reads a table for all of a worker's polls. Since it asks the database, it sees what any
worker, server or command has done.
"""

import asyncio
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from django import db

from campaigns.core.polling import ACCOUNTS, REVISIONS, SIGN_INS, Columns, Watch

# One value goes in and one comes out. SQLite would otherwise keep a statement for each number of
# keys, and wait for the interpreter again after every row.
_QUERIES = {
    "sqlite": "SELECT json_group_array(json_array({})) FROM {} "
    "WHERE {} IN (SELECT value FROM json_each(%s))",
    "postgresql": "SELECT json_agg(json_build_array({}))::text FROM {} WHERE {} = ANY(%s)",
}

Failure = asyncio.Future[Watch]


class Watcher:
    """A watcher serves one event loop, with one thread and one database connection."""

    def __init__(self) -> None:
        thread = ThreadPoolExecutor(1)
        self._tables = {one: _Table(one, thread) for one in (REVISIONS, ACCOUNTS, SIGN_INS)}

    async def first_to_fail(self, watches: Iterable[Watch]) -> Watch:
        failed: Failure = asyncio.Future()
        with ExitStack() as watching:
            for watch in watches:
                watching.enter_context(self._tables[watch.columns].watching(watch, failed))
            return await failed

    def hurry(self) -> None:
        """Reads the campaigns' revisions now, as this worker may have raised one."""
        self._tables[REVISIONS].is_due.set()


class _Table:
    def __init__(self, columns: Columns, thread: Executor) -> None:
        self.is_due = asyncio.Event()
        self._columns = columns
        self._thread = thread
        self._waiting: dict[Watch, set[Failure]] = defaultdict(set)
        self._reader: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, watch: Watch, failed: Failure) -> Iterator[None]:
        self._waiting[watch].add(failed)
        if not self._reader or self._reader.done():
            self._reader = asyncio.create_task(self._keep_reading())
        try:
            yield
        finally:
            self._waiting[watch].discard(failed)
            if not self._waiting[watch]:
                del self._waiting[watch]

    async def _keep_reading(self) -> None:
        while self._waiting:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._columns.interval):
                    await self.is_due.wait()
            self.is_due.clear()
            # The polls wait on through an outage, and learn afterwards what they missed.
            with suppress(db.Error):
                await self._compare(list(self._waiting))

    async def _compare(self, watches: list[Watch]) -> None:
        keys = list({watch.key for watch in watches})
        found = await asyncio.wrap_future(self._thread.submit(_read, self._columns, keys))
        for watch in watches:
            if found.get(watch.key) != watch.values:
                for failed in self._waiting.get(watch, ()):
                    if not failed.done():
                        failed.set_result(watch)


def _read(columns: Columns, keys: list[object]) -> dict[object, tuple[Any, ...]]:
    meta = columns.model._meta
    names = ", ".join((meta.pk.attname, *columns.names))
    query = _QUERIES[db.connection.vendor].format(names, meta.db_table, meta.pk.attname)
    try:
        with db.connection.cursor() as cursor:
            cursor.execute(
                query, [keys if db.connection.vendor == "postgresql" else json.dumps(keys)]
            )
            (rows,) = cursor.fetchone()
    except db.Error:
        db.connection.close()
        raise
    return {row[0]: tuple(row[1:]) for row in json.loads(rows or "[]")}
