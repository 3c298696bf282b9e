"""Runs requests in threads, one after another, and overtakes only one that turns out slow.

Threads that compete for the interpreter do much less work between them than one alone.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Result = TypeVar("Result")
SLOW_SECONDS = 0.15


class Lane:
    """A lane has the threads for one kind of request. Lanes that share a `turn` take it in turn,
    so a long queue in one holds no other up."""

    def __init__(self, threads: int, turn: asyncio.Lock) -> None:
        self._threads = ThreadPoolExecutor(threads)
        self._free = asyncio.Semaphore(threads)
        self._front = asyncio.Lock()
        self._turn = turn

    async def run(self, job: Callable[[], Result]) -> Result:
        """Once cancelled, it drops the job unless that has begun."""
        async with self._free:
            async with self._front, self._turn:
                running = asyncio.wrap_future(self._threads.submit(job))
                try:
                    await asyncio.wait([running], timeout=SLOW_SECONDS)
                except asyncio.CancelledError:
                    running.cancel()
                    raise
            return await running
