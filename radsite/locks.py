"""Who is using a data folder. The system frees each lock when its holder dies."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from radsite.backups.swapping import finish_interrupted_swap


def turn(folder: Path) -> FileLock:
    """Held to start using the folder, to migrate or to restore."""
    return FileLock(folder / "turn.lock")


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Each server, worker and command has a lock of its own, as several may share the folder."""
    mine = FileLock(folder / "servers" / f"{secrets.token_hex(8)}.lock")
    with turn(folder):
        finish_interrupted_swap(folder)
        live_users(folder)
        mine.acquire()
    try:
        yield
    finally:
        mine.release()


def live_users(folder: Path) -> int:
    """Counts them, and clears away the locks of those that have stopped. Needs the turn."""
    live = 0
    for path in folder.glob("servers/*.lock"):
        try:
            with FileLock(path, blocking=False):
                pass
            path.unlink(missing_ok=True)
        except Timeout:
            live += 1
    return live
