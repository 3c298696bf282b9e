"""Decides when an action stops short, so that the table can respond."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import get_args

from rules.engine.events import Alarm
from rules.units.clock import HOUR

LONG_WAIT = HOUR
EVERY_ALARM: tuple[Alarm, ...] = get_args(Alarm)


@dataclass(frozen=True)
class Stops:
    at: int | None = None
    """The GM has asked for it to end at this time."""
    alarms: Collection[Alarm] = EVERY_ALARM
    discreet: bool = False
    """If so, it stops only for what the characters can feel, lest the clock give a secret away."""
    warnings: bool = True
    """If so, it stops where the counter of a walk that heeds it warns."""
