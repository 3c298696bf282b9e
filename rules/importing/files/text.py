"""Tells the format of an upload, and turns an upload or a paste into text."""

import re
from contextlib import suppress

import puremagic

from rules.errors import RuleError

LARGEST_FILE = 10 * 1024 * 1024


def check_size(data: bytes | str) -> None:
    if len(data) > LARGEST_FILE:
        raise RuleError("The file is over 10 MB, the most that can be imported.")


def formats_of(data: bytes | str) -> set[str]:
    """Returns the extension of each format whose signature the bytes have.

    Formats share signatures: any xlsx is a “.zip”, and any old or locked Office file an “.xls”.
    """
    if data and isinstance(data, bytes):
        with suppress(puremagic.PureError):
            return {match.extension for match in puremagic.magic_string(data)}
    return set()


def unfenced(text: str) -> str:
    """Blanks the lines of a Markdown code fence, in which chats and forums hand over data."""
    return re.sub(r"(?m)^[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+\w*+[ \t]*+(?=\r|$)", "", text)


def as_text(data: bytes | str) -> str:
    """Returns the text without NUL characters, which PostgreSQL cannot store."""
    if isinstance(data, str):
        return data.removeprefix("\ufeff").replace("\0", "")
    from bs4 import UnicodeDammit  # noqa: PLC0415 (large, and seldom needed)

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return text.replace("\0", "")
