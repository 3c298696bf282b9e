"""Tracks who is using a data folder. The system frees each lock when its holder dies."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from radsite.backups.swapping import finish_interrupted_swap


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
