"""Judges an upload by its size and first bytes, so that a wrong file never waits its turn."""

import re
from typing import Literal

from rules.errors import RuleError
from rules.importing.files.text import formats_of

MOST_MEGABYTES = 50
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
HEAD_BYTES = 4096

Kind = Literal["picture", "vtt"]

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


def screen(size: int, head: bytes) -> Kind:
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
