"""Judges an upload by its size and first bytes, so that a wrong file never waits its turn."""

import re
from typing import Literal

from rules.errors import RuleError

MOST_MEGABYTES = 50
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
HEAD_BYTES = 4096

Kind = Literal["picture", "vtt"]

_PICTURE = rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP"
_JSON_OBJECT = rb"[\xef\xbb\xbf\xff\xfe\x00\s]*\{"
_REFUSED = {
    rb"GIF8[79]a": "a GIF",
    rb"%PDF": "a PDF",
    rb"II\*\x00|MM\x00\*": "a TIFF",
    rb"BM....\x00{4}": "a BMP",
    rb"8BPS": "a Photoshop file",
    rb"....ftypavi[fs]": "an AVIF picture",
    rb"....ftyp(hei|hev|mif1)": "a HEIC photo",
    rb"....ftyp|\x1a\x45\xdf\xa3": "a video",
    rb"PK\x03\x04": "a ZIP archive",
    rb".*<svg": "an SVG drawing",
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
    if re.match(_PICTURE, head, re.DOTALL):
        return "picture"
    if re.match(_JSON_OBJECT, head):
        return "vtt"
    for signature, description in _REFUSED.items():
        if re.match(signature, head, re.DOTALL):
            raise RuleError(f"That file is {description}. {_ADVICE}")
    raise RuleError(f"That file is not in a picture format that Radsite reads. {_ADVICE}")
