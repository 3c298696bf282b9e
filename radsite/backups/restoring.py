"""Puts a checked backup in place, and keeps what was there."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from django.conf import settings

from radsite.backups.archive import PICTURE_PATTERN, require_sqlite, stamp
from radsite.backups.checking import UnusableError, unpack
from radsite.data_folder import DATABASE, KEY, PICTURES
from radsite.locks import live_servers, turn

Move = tuple[Path, Path]


def restore(source: Path) -> Path:
    """Returns the folder that holds what was replaced, which is itself a data folder."""
    require_sqlite("pg_restore")
    data, pictures = settings.DATA_DIR, Path(settings.MEDIA_ROOT)
    with turn(data), TemporaryDirectory(dir=data, prefix="restoring-") as scratch:
        if live_servers(data):
            sys.exit(f"Radsite is running on {data}. Stop it first. Nothing was changed.")
        fresh = Path(scratch)
        try:
            unpack(source, fresh)
        except UnusableError as error:
            sys.exit(f"{source} {error}. Nothing was changed.")
        kept = Path(mkdtemp(dir=data, prefix=f"replaced-{stamp()}-"))
        outgoing = _moves(data, pictures, kept, kept / PICTURES)
        _move_all_or_none(outgoing + _moves(fresh, fresh / PICTURES, data, pictures))
    return kept


def _moves(data: Path, pictures: Path, new_data: Path, new_pictures: Path) -> list[Move]:
    # After a crash, the write-ahead log holds the newest part of the database.
    names = (KEY, DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm")
    moves = [(path, new_pictures / path.name) for path in pictures.glob(PICTURE_PATTERN)]
    return moves + [(data / name, new_data / name) for name in names if (data / name).exists()]


def _move_all_or_none(moves: list[Move]) -> None:
    done: list[Move] = []
    try:
        for source, target in moves:
            target.parent.mkdir(exist_ok=True)
            shutil.move(source, target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            shutil.move(target, source)
        raise
