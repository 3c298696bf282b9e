"""A GM's correction by hand. Only what is given changes."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct

from rules.actions.base import BaseAction
from rules.engine.game import Game
from rules.engine.state import FATAL_EXHAUSTION, Character, ExposureDay, Sickness
from rules.errors import RuleError
from rules.units.clock import DAY

Number = Literal["damage", "drain", "creep", "other_exhaustion", "from_radiation", "hp_lost"]


class Course(Struct, frozen=True, forbid_unknown_fields=True):
    """Where a sickness stands. No severity means no sickness."""

    severity: str | None
    due_in: int = DAY
    incubating: bool = False
    passes: int = 0


class Correct(BaseAction, tag="correct", frozen=True, omit_defaults=True):
    id: str
    note: str = ""
    numbers: dict[Number, int] = {}
    totals: dict[str, int] = {}
    """Today's rounds by level."""
    course: Course | None = None
    drop_pending: bool = False
    injuries: list[str] | None = None
    dead: bool | None = None

    def run(self, game: Game) -> None:
        character = game.character(self.id)
        noticeable, was_spent = _noticeable(character), character.spent
        now = character.now(game.clock)
        before, totals = _correctable(character, now), _totals(game, character)
        self._change(character, now)
        if character.exhaustion > FATAL_EXHAUSTION:
            raise RuleError(f"Exhaustion stops at {FATAL_EXHAUSTION} in all.", "from_radiation")
        if self.dead is False and character.spent:
            raise RuleError("These numbers mean death. Lower them to bring someone back.", "dead")
        revived = character.dead and not character.spent and (was_spent or self.dead is False)
        character.dead = character.dead and not revived
        felt = revived or noticeable != _noticeable(character)
        game.record(
            "corrected",
            character,
            felt=felt,
            changes=changes_between(before, _correctable(character, now)),
            totals=changes_between(totals, _totals(game, character)),
            revived=revived,
        )
        if (self.dead or character.spent) and not character.dead:
            game.kill(character)

    def _change(self, character: Character, now: int) -> None:
        for name, value in self.numbers.items():
            setattr(character, name, value)
        if self.numbers.get("from_radiation") == 0:
            character.symptoms = None
        if self.injuries is not None:
            character.injuries = list(self.injuries)
        if self.drop_pending:
            character.pending = []
        if self.course:
            _set_course(character, self.course, now)
        if self.totals:
            _set_totals(character, self.totals, now)


def changes_between(
    old: Mapping[str, object], new: Mapping[str, object]
) -> dict[str, list[object]]:
    """The old and the new value of each field that differs."""
    return {name: [old[name], value] for name, value in new.items() if value != old[name]}


def _correctable(character: Character, now: int) -> dict[str, object]:
    sickness = character.sickness
    return {name: getattr(character, name) for name in get_args(Number)} | {
        "sickness": sickness and sickness.severity,
        "due_in": sickness and sickness.due - now,
        "incubating": bool(sickness and sickness.incubating),
        "passes": sickness.passes if sickness else 0,
        "pending": len(character.pending),
        "injuries": list(character.injuries),
    }


def _totals(game: Game, character: Character) -> dict[str, int]:
    today = character.day.totals if character.day else {}
    return {level.key: today.get(level.key, 0) for level in game.rules.levels}


def _noticeable(character: Character) -> tuple[object, ...]:
    injuries = tuple(character.injuries)
    return character.con, character.exhaustion, character.hp_lost, character.symptoms, injuries


def _set_course(character: Character, course: Course, now: int) -> None:
    if course.severity is None:
        character.sickness = character.symptoms = None
        return
    character.sickness = Sickness(
        course.severity, now + course.due_in, course.incubating, course.passes
    )
    if not course.incubating:
        character.symptoms = course.severity


def _set_totals(character: Character, totals: dict[str, int], now: int) -> None:
    day = character.day or ExposureDay(ends=now + DAY)
    added = sum(rounds - day.totals.get(level, 0) for level, rounds in totals.items())
    day.totals = {level: rounds for level, rounds in (day.totals | totals).items() if rounds}
    day.rounds = min(DAY, max([day.rounds + added, *day.totals.values()]))
    day.unsettled = day.unsettled or added > 0
    character.day = day if day.totals else None
