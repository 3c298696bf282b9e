"""Keeps what is slow to make under all that it is made from, so nothing is ever invalidated."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from django.core.cache import BaseCache, caches
from django.core.cache.backends.filebased import FileBasedCache
from django.core.cache.backends.locmem import LocMemCache

Value = TypeVar("Value")
# Bytes in one value. Django's own backends limit only how many values they hold.
LARGEST = 32 * 1024


class _SmallValues(BaseCache):
    def set(self, key: str, value: Any, *args: Any, **kwargs: Any) -> None:
        if len(pickle.dumps(value)) <= LARGEST:
            super().set(key, value, *args, **kwargs)


class SmallMemoryCache(_SmallValues, LocMemCache):
    pass


class SmallFileCache(_SmallValues, FileBasedCache):
    pass


def remembered(ingredients: object, make: Callable[[], Value], using: str = "default") -> Value:
    """Returns what `make` makes of these ingredients, kept in the cache that `using` names."""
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


def digest(shown: object) -> str:
    """Returns a short text that changes whenever what is shown does."""
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
