"""An event is stored as its kind and the fields that are that kind's own."""

from typing import Any

import msgspec

from rules.engine.events import COMMON_EVENTS, Event
from rules.errors import RuleError
from rules.mechanics.registry import all_mechanics

_COMMON = {one.kind: one for one in COMMON_EVENTS}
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
    stored_apart = {"at": at, "who": who, "felt": felt, "folded": folded, "numbers": numbers or {}}
    return msgspec.convert(data | stored_apart, _type_of(kind))


def _type_of(kind: str) -> type[Event]:
    if kind in _COMMON:
        return _COMMON[kind]
    for mechanic in all_mechanics():
        for one in mechanic.events:
            if one.kind == kind:
                return one
    raise RuleError(f"There is no event called “{kind:.40}”.")
