"""Turns an uploaded picture or Universal VTT file into a WebP that a phone can show."""

from campaigns.maps.pictures.pipeline import (
    BusyError,
    Layout,
    Picture,
    clear_leftovers,
    discard,
    path_of,
    prepare,
)
from campaigns.maps.pictures.screening import MOST_BYTES

__all__ = [
    "MOST_BYTES",
    "BusyError",
    "Layout",
    "Picture",
    "clear_leftovers",
    "discard",
    "path_of",
    "prepare",
]
