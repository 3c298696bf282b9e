"""Turns an uploaded picture or Universal VTT file into a WebP that a phone can show."""

import logging
import os
import re
import secrets
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils._os import safe_join
from filelock import FileLock, Timeout

from rules.errors import RuleError
from rules.importing.files.reading import formats_of
from rules.space.maps import Point
from rules.space.walls import Segment

MOST_MEGABYTES = 50
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
HEAD_BYTES = 4096
WAIT_SECONDS = 45
DECODE_SECONDS = 120
SCRATCH_PREFIX = "tmp"
DECODER = Path(__file__).with_name("picture_decoder.py")
_JSON_OBJECT = rb"[\xef\xbb\xbf\xff\xfe\x00\s]*\{"
_REFUSED = {
    "a GIF": {".gif"},
    "a PDF": {".pdf"},
    "a TIFF": {".tiff"},
    "a BMP": {".bmp"},
    "a Photoshop file": {".psd"},
    "an AVIF picture": {".avif"},
    "a HEIC photo": {".heic", ".heif"},
    "a video": {".mp4", ".mov", ".webm"},
    "a ZIP archive": {".zip"},
}
_ADVICE = "Upload a PNG, JPEG, WebP or Universal VTT file."

Kind = Literal["picture", "vtt"]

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


def prepare(upload: "UploadedFile[bytes]", name: str = "") -> Picture:
    """Stores the upload as a WebP, or raises RuleError. Slow, so call it outside a transaction."""
    upload.seek(0)
    kind = kind_of_upload(upload.size or 0, upload.read(HEAD_BYTES))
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
        name = name or f"{secrets.token_hex(16)}.webp"
        target.replace(path_of(name))
    return Picture(name, report.width, report.height, report.squares, report.layout)


def kind_of_upload(size: int, head: bytes) -> Kind:
    """Judges an upload by its size and first bytes, so that a wrong file never waits its turn."""
    if not size:
        raise RuleError(f"That file is empty. {_ADVICE}")
    if size > MOST_BYTES:
        raise RuleError(
            f"That file is over the limit of {MOST_MEGABYTES} MB. "
            "Export it smaller, or as a JPEG or WebP."
        )
    formats = formats_of(head)
    # WAV and AVI files start as a WebP does, and only its second word tells it from them.
    if formats & {".png", ".jpg"} or (".webp" in formats and b"WEBP" in head[:12]):
        return "picture"
    if re.match(_JSON_OBJECT, head):
        return "vtt"
    for description, extensions in _REFUSED.items():
        if formats & extensions:
            raise RuleError(f"That file is {description}. {_ADVICE}")
    # An SVG is text, with no signature.
    if b"<svg" in head:
        raise RuleError(f"That file is an SVG drawing. {_ADVICE}")
    raise RuleError(f"That file is not in a picture format that Radsite reads. {_ADVICE}")


def path_of(name: str) -> Path:
    return Path(safe_join(settings.MEDIA_ROOT, name))


def store(name: str, webp: bytes) -> None:
    """Stores a picture that is Radsite's own, and so needs no decoding."""
    path_of(name).parent.mkdir(parents=True, exist_ok=True)
    path_of(name).write_bytes(webp)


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
