"""Something that falls due at a set time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial


def _do_nothing() -> None:
    pass


@dataclass(slots=True)
class Timer:
    kind: str
    """What Coming up words it by."""
    due: int | None
    """None if nothing falls due, though it holds times that move with the clock."""
    about: str = ""
    """A key or a name, for its wording."""
    holder: object = None
    fields: tuple[str, ...] = ()
    """Those of `holder` that store its times. A timer that is worked out afresh has none."""
    cancel: Callable[[], None] = _do_nothing

    def shift(self, rounds: int) -> None:
        for name in self.fields:
            time = getattr(self.holder, name)
            if time is not None:
                setattr(self.holder, name, time + rounds)


def kept_in(
    holder: object,
    *fields: str,
    kind: str,
    about: str = "",
    cancel: Callable[[], None] = _do_nothing,
) -> Timer:
    """A stored timer, which is due at the first of its fields."""
    return Timer(kind, getattr(holder, fields[0]), about, holder, fields, cancel)


def clearing(holder: object, name: str) -> Callable[[], None]:
    return partial(setattr, holder, name, None)
