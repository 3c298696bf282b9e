"""Decides when an action stops short, so that the table can respond."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import get_args

from rules.engine.events import Alarm, Event
from rules.engine.state import Character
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

    def alarms_in(self, rounds: int) -> Collection[Alarm]:
        """Returns the alarms that stop so long an action. A short one stops only for a death."""
        return [alarm for alarm in self.alarms if alarm == "death" or rounds > LONG_WAIT]


def sound(
    raised: Iterable[tuple[Character, Alarm]], events: Iterable[Event], *, discreet: bool
) -> dict[str, Alarm]:
    """Returns each player character's gravest news in one instant. Danger is news only once."""
    noticed = {event.who for event in events if event.felt}
    news: dict[str, Alarm] = {}
    for character, alarm in raised:
        if not character.is_player_character or (discreet and character.id not in noticed):
            continue
        if alarm == "danger":
            if character.warned:
                continue
            character.warned = True
        news[character.id] = max(alarm, news.get(character.id, alarm), key=EVERY_ALARM.index)
    return news
