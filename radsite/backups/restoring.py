"""Unpacks a backup and, only if all of it is sound, puts it in place and keeps what was there."""

import hashlib
import re
import shutil
import sqlite3
import sys
import zlib
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings

from campaigns.core.failures import is_disk_full
from radsite.backups.swapping import SCRATCH_PREFIX, finish_interrupted_swap, scratch_folders, swap
from radsite.backups.writing import (
    APP,
    FORMAT,
    MANIFEST,
    VERSION,
    Header,
    Manifest,
    is_newer,
    require_sqlite,
)
from radsite.data_folder import DATABASE, KEY, PICTURES
from radsite.locks import folder_lock, live_users

MOST_MANIFEST_BYTES = 16 * 2**20
NEWER = "was made by a newer Radsite, so upgrade first"
FOREIGN = "is not a Radsite backup (a campaign’s export is imported on the site)"
_PICTURE = re.compile(rf"{PICTURES}/[\w-]+\.webp", re.ASCII)


class UnusableError(Exception):
    """It says why a backup is refused, as the end of a sentence that starts with its name."""


def restore(source: Path) -> Path | None:
    """Returns the data folder that holds what was replaced, or None if nothing was."""
    require_sqlite("pg_restore")
    data = settings.DATA_DIR
    with folder_lock(data):
        finish_interrupted_swap(data)
        if live_users(data):
            sys.exit(f"Radsite is running on {data}. Stop it first. Nothing was changed.")
        if _is_open(data / DATABASE):
            sys.exit(f"A program has {data / DATABASE} open. Stop it first. Nothing was changed.")
        for abandoned in scratch_folders(data):
            shutil.rmtree(abandoned)
        fresh = Path(mkdtemp(dir=data, prefix=SCRATCH_PREFIX))
        try:
            unpack(source, fresh)
        except UnusableError as error:
            shutil.rmtree(fresh)
            sys.exit(f"{source} {error}. Nothing was changed.")
        kept = swap(fresh, data, Path(settings.MEDIA_ROOT))
        if any(kept.iterdir()):
            return kept
        kept.rmdir()
        return None


def _is_open(database: Path) -> bool:
    """Tells whether any program has the database open, even one with none of Radsite's locks."""
    # The log is there for as long as any connection is, and after a crash.
    if not database.exists() or not Path(f"{database}-wal").exists():
        return False
    try:
        with closing(sqlite3.connect(database, timeout=0)) as probe:
            probe.execute("PRAGMA locking_mode=EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname.startswith("SQLITE_BUSY")
    return False


def unpack(source: Path, folder: Path) -> None:
    try:
        with ZipFile(source) as archive:
            sums = _manifest(archive).sha256
            _check_contents(archive, set(sums), folder)
            for name, expected in sums.items():
                _extract(archive, name, expected, folder)
        _check_database(folder / DATABASE)
    except BadZipFile as error:
        raise UnusableError(f"is damaged, cut short or no zip archive ({error})") from None
    # Zipfile raises RuntimeError for a password or a kind of compression that it lacks.
    except (zlib.error, EOFError, RuntimeError, ValueError, sqlite3.DatabaseError) as error:
        raise UnusableError(f"is damaged ({error})") from None
    except OSError as error:
        if is_disk_full(error):
            raise UnusableError("cannot be unpacked, because the disk is full") from None
        raise UnusableError(f"cannot be read ({error.strerror or error})") from None


def _manifest(archive: ZipFile) -> Manifest:
    if MANIFEST not in archive.namelist():
        raise UnusableError(FOREIGN)
    with archive.open(MANIFEST) as member:
        text = member.read(MOST_MANIFEST_BYTES)
    try:
        header = msgspec.json.decode(text, type=Header)
    except msgspec.ValidationError:
        raise UnusableError(FOREIGN) from None
    if header.format != FORMAT:
        raise UnusableError(FOREIGN)
    if header.version > VERSION:
        raise UnusableError(NEWER)
    return msgspec.json.decode(text, type=Manifest)


def _check_contents(archive: ZipFile, listed: set[str], folder: Path) -> None:
    if strange := [name for name in listed - {DATABASE, KEY} if not _PICTURE.fullmatch(name)]:
        raise UnusableError(f"lists {min(strange)!r}, which no backup holds")
    if absent := (listed | {DATABASE, KEY}) - (listed & set(archive.namelist())):
        raise UnusableError(f"is damaged ({min(absent)} is missing)")
    size = sum(archive.getinfo(name).file_size for name in listed)
    if size > shutil.disk_usage(folder).free:
        raise UnusableError(
            f"unpacks to {size // 2**20:,} MB, which is more than the disk has free"
        )


def _extract(archive: ZipFile, name: str, expected: str, folder: Path) -> None:
    path = Path(archive.extract(name, folder))
    with path.open("rb") as copy:
        if hashlib.file_digest(copy, "sha256").hexdigest() != expected:
            raise UnusableError(f"is damaged ({name} does not match its checksum)")
    if name == KEY:
        path.chmod(0o600)


def _check_database(path: Path) -> None:
    with closing(sqlite3.connect(path)) as database:
        (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise UnusableError(f"is damaged ({verdict})")
        applied = database.execute("SELECT name FROM django_migrations WHERE app = ?", [APP])
        if is_newer(name for (name,) in applied):
            raise UnusableError(NEWER)
