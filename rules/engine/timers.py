"""A timer is something that falls due at a set time."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

Cancel = Callable[[], None]


@dataclass(slots=True)
class Timer:
    kind: str
    """Coming up words it by this."""
    due: int | None
    """It is None if nothing falls due, though it holds times that move with the clock."""
    about: str = ""
    """This is a key or a name, for its wording."""
    holder: object = None
    fields: tuple[str, ...] = ()
    """These fields of `holder` store its times. A timer that is worked out afresh has none."""
    cancel: Cancel = lambda: None

    def shift(self, rounds: int) -> None:
        for name in self.fields:
            time = getattr(self.holder, name)
            if time is not None:
                setattr(self.holder, name, time + rounds)


def kept_in(
    holder: object, *fields: str, kind: str, about: str = "", cancel: Cancel = lambda: None
) -> Timer:
    """Returns a stored timer, which is due at the first of its fields."""
    return Timer(kind, getattr(holder, fields[0]), about, holder, fields, cancel)


def clearing(holder: object, name: str) -> Cancel:
    return partial(setattr, holder, name, None)
