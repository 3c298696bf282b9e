"""Sums up an action for each character: one event for their many ticks, and their dosimeter."""

from collections import defaultdict

from rules.engine.events import Event, Save
from rules.engine.game import Game
from rules.mechanics.dose.events import (
    CountMoved,
    Gained,
    Hurt,
    Metered,
    Reminded,
    RunOfTicks,
    Shed,
    StageChanged,
)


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
