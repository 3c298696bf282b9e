"""Hands uploads to the decoder, one at a time, and keeps the finished pictures."""

import logging
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils._os import safe_join
from filelock import FileLock, Timeout

from campaigns.maps.pictures.screening import HEAD_BYTES, Kind, screen
from rules.errors import RuleError
from rules.space.places import Point
from rules.space.walls import Segment

WAIT_SECONDS = 45
DECODE_SECONDS = 120
SCRATCH_PREFIX = "tmp"
DECODER = Path(__file__).with_name("decoder.py")

logger = logging.getLogger(__name__)


class BusyError(RuleError):
    """The file has not been looked at, and may be sound."""


class Layout(msgspec.Struct, frozen=True):
    """A layout is what a VTT file draws on its picture, with the picture's width as the unit."""

    walls: tuple[tuple[Point, ...], ...] = ()
    furniture: tuple[tuple[Point, ...], ...] = ()
    doors: tuple[tuple[Segment, bool], ...] = ()  # With whether each is closed.
    windows: tuple[Segment, ...] = ()
    problem: str = ""  # Why none of it could be read.


@dataclass(frozen=True)
class Picture:
    """Describes a stored picture. Its size is the upright original's, in pixels."""

    name: str
    width: int
    height: int
    squares: tuple[float, float] | None = None  # Across and down, from a VTT file.
    layout: Layout | None = None


class _Report(msgspec.Struct):
    refusal: str = ""
    errno: int = 0
    width: int = 0
    height: int = 0
    squares: tuple[float, float] | None = None
    layout: Layout | None = None


def prepare(upload: "UploadedFile[bytes]") -> Picture:
    """Stores the upload as a WebP, or raises RuleError. Slow, so call it outside a transaction."""
    upload.seek(0)
    kind = screen(upload.size or 0, upload.read(HEAD_BYTES))
    upload.seek(0)
    Path(settings.MEDIA_ROOT).mkdir(parents=True, exist_ok=True)
    # Working beside the pictures keeps the last step a rename within one disk.
    with (
        decoder_lock(),
        TemporaryDirectory(dir=settings.MEDIA_ROOT, prefix=SCRATCH_PREFIX) as folder,
    ):
        source = Path(folder, "upload")
        target = Path(folder, "picture")
        with source.open("wb") as copy:
            shutil.copyfileobj(upload, copy)
        report = _decode(kind, source, target)
        if report.errno:
            raise OSError(report.errno, os.strerror(report.errno))
        if report.refusal:
            raise RuleError(report.refusal)
        name = f"{secrets.token_hex(16)}.webp"
        target.replace(path_of(name))
    return Picture(name, report.width, report.height, report.squares, report.layout)


def path_of(name: str) -> Path:
    return Path(safe_join(settings.MEDIA_ROOT, name))


def discard(name: str) -> None:
    """Deletes a picture. A blank name, or one already deleted, is no error."""
    if name:
        path_of(name).unlink(missing_ok=True)


def clear_leftovers() -> None:
    """Removes the folders of uploads that were cut short by a kill."""
    with suppress(BusyError), decoder_lock(seconds=0):
        for folder in Path(settings.MEDIA_ROOT).glob(f"{SCRATCH_PREFIX}*/"):
            shutil.rmtree(folder)


@contextmanager
def decoder_lock(seconds: float | None = None) -> Iterator[None]:
    """Locks the decoder against other threads and processes, until the holder ends or dies."""
    timeout = WAIT_SECONDS if seconds is None else seconds
    try:
        with FileLock(f"{Path(settings.MEDIA_ROOT)}.lock", timeout=timeout):
            yield
    except Timeout:
        raise BusyError("The server is busy with another picture. Try again in a minute.") from None


def _decode(kind: Kind, source: Path, target: Path) -> _Report:
    # -P keeps this package's modules from shadowing the decoder's imports.
    command = [sys.executable, "-P", str(DECODER), kind, str(source), str(target)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=DECODE_SECONDS, check=True)
    except subprocess.TimeoutExpired:
        raise RuleError("That picture took too long to read. Export it smaller.") from None
    except subprocess.CalledProcessError as error:
        logger.error("The picture decoder exited with %s: %r", error.returncode, error.stderr)
        raise RuleError(
            "The server could not finish that picture, and may be short of memory. "
            "Export it smaller."
        ) from None
    return msgspec.json.decode(done.stdout, type=_Report)
