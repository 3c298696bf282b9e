"""Keeps what is slow to make under all that it is made from, so nothing is ever invalidated."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.core.cache import caches
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache

Value = TypeVar("Value")
LARGEST = 32 * 1024
"""Bytes in one value. Django's own backends limit only how many values they hold."""


class SmallMemoryCache(LocMemCache):
    def set(self, key: str, value: Any, *args: Any, **kwargs: Any) -> None:
        if _is_small(value):
            super().set(key, value, *args, **kwargs)


class SmallFileCache(FileBasedCache):
    def set(self, key: str, value: Any, *args: Any, **kwargs: Any) -> None:
        if _is_small(value):
            super().set(key, value, *args, **kwargs)


def _is_small(value: object) -> bool:
    return len(pickle.dumps(value)) <= LARGEST


def remembered(ingredients: object, make: Callable[[], Value], using: str = "default") -> Value:
    """`using` names one of the CACHES in the settings."""
    key = hashlib.sha256(repr(ingredients).encode()).hexdigest()
    value: Value | None = None
    # A cache may be a folder, and pages can still be read on a full disk.
    with suppress(OSError):
        value = caches[using].get(key)
    if value is None:
        value = make()
        with suppress(OSError):
            caches[using].set(key, value)
    return value
