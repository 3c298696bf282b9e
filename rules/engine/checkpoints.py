"""Lets whoever asked for long work interrupt it, with no thread or clock in the rules."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_checks: ContextVar[tuple[Callable[[], None], ...]] = ContextVar("checks", default=())


class AbandonedError(Exception):
    """Nobody waits for the answer any more."""


@contextmanager
def checked_by(check: Callable[[], None]) -> Iterator[None]:
    """Calls `check` at every checkpoint of the work inside. It may raise AbandonedError."""
    token = _checks.set((*_checks.get(), check))
    try:
        yield
    finally:
        _checks.reset(token)


def checkpoint() -> None:
    for check in _checks.get():
        check()
