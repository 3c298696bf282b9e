"""These events happen only under the dose mechanic."""

from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.events import Event


class CountMoved(Event):
    amount: int
    """The dose rose or fell by this much."""


class Gained(CountMoved):
    """The dose rose by one tick, or by many that take no dice."""

    kind = "gained"
    level: str
    rolled: Rolled
    ticks: int = 1
    halved: bool = False
    stopped: int = 0
    """Reduction and resistance stopped this much of each tick."""
    first: bool = False
    """It is true for the level's instant dose, which is no tick."""


class Hurt(Event):
    """A save has cost hit points, which are the table's to take off."""

    kind = "hurt"
    hit_points: int


class Reminded(Event):
    """Radiation has left the character in a stage that has a reminder."""

    kind = "stage-reminder"
    stage: int


class Dosed(CountMoved):
    kind = "dosed"
    dealt: int
    defence: Literal["", "shielded", "immune"] = ""
    other: int = 0
    """It is a spell's damage of another type, which is the table's to take off."""
    other_type: str = ""


class Shed(CountMoved):
    kind = "shed"
    cause: Literal["rest", "time", "medicine"]
    rolled: Rolled | None = None


class RunOfTicks(CountMoved):
    """It sums up a character's folded events in one action. Its amount is what they gained."""

    kind = "run"
    ticks: int = 0
    """It counts those with no save."""
    saves: int = 0
    failed: int = 0
    shed: int = 0
    harmful: dict[str, int] = {}
    """It counts, for each level that ticked, the ticks that raised the dose."""
    stage: int | None = None
    """It is the number of the stage that it left them at, if that is another."""
    firsts: int = 0
    """It counts the instant doses."""
    hit_points: int = 0
    reminded: tuple[int, ...] = ()
    """These are the numbers of the stages whose reminders were given."""


class Metered(Event):
    """A dosimeter is read at the end of an action, since the time of a tick would say too much."""

    kind = "metered"
    noticeable = True


class StageChanged(Event):
    """The stage has changed or, under a ruleset that drains it, the Con modifier has."""

    noticeable = True
    stage: int
    earlier: int
    lost: int = 0
    """So much of the Con modifier has been drained in all."""


class Worsened(StageChanged):
    kind = "worsened"


class Eased(StageChanged):
    kind = "eased"
