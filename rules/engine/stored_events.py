"""An event is stored as its kind and the fields that are that kind's own."""

from typing import Any

import msgspec

from rules.engine.events import EVENT_TYPES, Event
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics

_STORED_APART = ("at", "who", "felt", "folded", "numbers")


def event_data(event: Event) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(event)
    return {name: value for name, value in data.items() if name not in _STORED_APART}


def load_event(
    kind: str,
    data: dict[str, Any],
    at: int = 0,
    who: str | None = None,
    felt: bool = False,
    numbers: dict[str, int] | None = None,
    folded: bool = False,
) -> Event:
    if kind not in EVENT_TYPES:
        all_mechanics()  # Loading them declares their events.
    if kind not in EVENT_TYPES:
        raise RuleError(f"There is no event called “{kind:.40}”.")
    stored_apart = {"at": at, "who": who, "felt": felt, "folded": folded, "numbers": numbers or {}}
    return msgspec.convert(data | stored_apart, EVENT_TYPES[kind])
