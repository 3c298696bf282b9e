from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.events import Event


class CountMoved(Event):
    amount: int
    """By how much the dose rose or fell."""


class Gained(CountMoved):
    """From one tick, or from many that take no dice."""

    kind = "gained"
    level: str
    rolled: Rolled
    ticks: int = 1
    halved: bool = False
    stopped: int = 0
    """By reduction and resistance, of each tick."""
    first: bool = False
    """Whether it is the level's instant dose, which is no tick."""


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
    """A spell's damage of another type, which is the table's to take off."""
    other_type: str = ""


class Shed(CountMoved):
    kind = "shed"
    cause: Literal["rest", "time", "medicine"]
    rolled: Rolled | None = None


class Run(CountMoved):
    """The sum of a character's folded events in one action. Its amount is what they gained."""

    kind = "run"
    ticks: int = 0
    """Those with no save."""
    saves: int = 0
    failed: int = 0
    shed: int = 0
    harmful: dict[str, int] = {}
    """For each level that ticked, how many of its ticks raised the dose."""
    stage: int | None = None
    """The number of the stage that it left them at, if that is another."""
    firsts: int = 0
    """How many instant doses it holds."""
    hit_points: int = 0
    reminded: tuple[int, ...] = ()
    """The numbers of the stages whose reminders were given."""


class Metered(Event):
    """What a dosimeter reads at the end of an action. The time of any tick would say too much."""

    kind, noticeable = "metered", True


class StageChanged(Event):
    """Or the Con modifier has, under a ruleset that drains it."""

    noticeable = True
    stage: int
    earlier: int
    lost: int = 0
    """The Con modifier that has been drained in all."""


class Worsened(StageChanged):
    kind = "worsened"


class Eased(StageChanged):
    kind = "eased"


EVENTS: tuple[type[Event], ...] = (
    Gained, Hurt, Reminded, Dosed, Shed, Run, Metered, Worsened, Eased,
)  # fmt: skip
