"""Keeps what is slow to make under all that it is made from, so nothing is ever invalidated."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from django.core.cache import caches

Value = TypeVar("Value")
LARGEST = 32 * 1024
"""Bytes in one value. Django limits only how many values a cache holds."""


def remembered(ingredients: object, make: Callable[[], Value], using: str = "default") -> Value:
    """`using` names one of the CACHES in the settings."""
    key = hashlib.sha256(repr(ingredients).encode()).hexdigest()
    value: Value | None = None
    # A cache may be a folder, and pages can still be read on a full disk.
    with suppress(OSError):
        value = caches[using].get(key)
    if value is None:
        value = make()
        if len(pickle.dumps(value)) <= LARGEST:
            with suppress(OSError):
                caches[using].set(key, value)
    return value
