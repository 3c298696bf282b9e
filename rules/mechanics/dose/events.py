"""Defines the dose mechanic's events, and sums them up for each character when an action ends."""

from collections import defaultdict
from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.events import Event, Save
from rules.engine.game import Game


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


def fold_runs(game: Game) -> None:
    by_character = defaultdict(list)
    for event in filter(_is_routine, game.events):
        by_character[event.who].append(event)
    runs = {}
    for events in by_character.values():
        if len({event.at for event in events}) > 1:
            runs[id(events[-1])] = _run_of(events)
            for event in events:
                event.folded = True
    told: list[Event] = []
    for event in game.events:
        told += [event, runs[id(event)]] if id(event) in runs else [event]
    game.events[:] = told


def read_dosimeters(game: Game) -> None:
    """Records a reading for those whose count changed, folded for all but a player in the dark."""
    for character in game.world.everyone:
        is_carried = any(item.gear.dosimeter for item in character.gear)
        if is_carried and any(gear.dosimeter for gear in game.gear_of(character)):
            theirs = (e for e in game.events if e.who == character.id and isinstance(e, CountMoved))
            if sum(-e.amount if isinstance(e, Shed) else e.amount for e in theirs):
                game.record(Metered(folded=True), character)


def _is_routine(event: Event) -> bool:
    if isinstance(event, Shed):
        return event.cause != "medicine"
    return isinstance(event, Save | Gained | Hurt | Reminded | StageChanged)


def _run_of(events: list[Event]) -> RunOfTicks:
    last = events[-1]
    run = RunOfTicks(0, at=last.at, who=last.who, numbers=last.numbers, foe=last.foe)
    saved_at = None
    for event in events:
        if isinstance(event, Save):
            saved_at = event.at
            run.saves += 1
            run.failed += event.result != "success"
            run.harmful.setdefault(event.check.test.severity or "", 0)
        elif isinstance(event, Gained):
            run.firsts += event.first
            run.ticks += 0 if event.first or event.at == saved_at else event.ticks
            run.amount += event.amount
            harmful = event.ticks if event.amount else 0
            run.harmful[event.level] = run.harmful.get(event.level, 0) + harmful
        elif isinstance(event, Shed):
            run.shed += event.amount
        elif isinstance(event, Hurt):
            run.hit_points += event.hit_points
    run.reminded = tuple(sorted({e.stage for e in events if isinstance(e, Reminded)}))
    changes = [event for event in events if isinstance(event, StageChanged)]
    if changes and changes[-1].stage != changes[0].earlier:
        run.stage = changes[-1].stage
    return run
