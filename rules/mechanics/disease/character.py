from collections.abc import Iterator, Mapping
from functools import partial

from msgspec import Struct

from rules.actions.correction import Correct, Course
from rules.engine.timers import Timer, clearing, kept_in
from rules.mechanics.grid.character import GridCharacter
from rules.ruleset import Mutation


class Sickness(Struct, forbid_unknown_fields=True):
    severity: str
    due: int
    incubating: bool = True
    passes: int = 0


class PendingDamage(Struct, forbid_unknown_fields=True):
    severity: str
    due: int


class DiseaseCharacter(GridCharacter):
    damage: int = 0
    drain: int = 0
    creep: int = 0
    sickness: Sickness | None = None
    pending: list[PendingDamage] = []
    cure_at: int | None = None
    care: int = 0
    """This is a healer's bonus on the next daily save."""
    mutations: list[Mutation] = []
    """Each is kept whole, so that no edit of the table changes it. Their names differ."""
    decided: list[int] = []
    """The GM has given or waved away the mutation of the stage at each of these multiples."""
    treated_stage: int = 0
    """This is the multiple of the highest stage from which Creep was drawn out of them."""

    @property
    def con(self) -> int:
        return max(0, self.stats.con - self.damage - self.drain)

    @property
    def modifier_lost(self) -> int:
        return self.stats.con // 2 - self.con // 2

    def bears(self, name: str) -> bool:
        """Returns whether they have a mutation of that name."""
        return any(mutation.name.casefold() == name.casefold() for mutation in self.mutations)

    @property
    def numbers(self) -> dict[str, int]:
        return {"con": self.con, "creep": self.creep}

    def harm_timers(self) -> Iterator[Timer]:
        yield from super().harm_timers()
        if sickness := self.sickness:
            kind = "onset" if sickness.incubating else "daily-save"
            cancel = clearing(self, "sickness")
            yield kept_in(sickness, "due", kind=kind, about=sickness.severity, cancel=cancel)
        for pending in self.pending:
            cancel = partial(self.pending.remove, pending)
            yield kept_in(pending, "due", kind="lesser-damage", cancel=cancel)
        if self.cure_at is not None:
            yield kept_in(self, "cure_at", kind="cure", cancel=clearing(self, "cure_at"))

    def die(self) -> None:
        super().die()
        self.care = 0

    def severities_in_use(self) -> set[str]:
        to_come = {harm.severity for harm in (self.sickness, *self.pending) if harm}
        return super().severities_in_use() | to_come

    def replace_keys(self, levels: Mapping[str, str], severities: Mapping[str, str]) -> None:
        super().replace_keys(levels, severities)
        for harm in (self.sickness, *self.pending):
            if harm:
                harm.severity = severities.get(harm.severity, harm.severity)

    def noticeable(self) -> object:
        return self.con, self.symptoms

    def correctable(self, now: int) -> dict[str, object]:
        sickness = self.sickness
        return {
            "sickness": sickness and sickness.severity,
            "due_in": sickness and sickness.due - now,
            "incubating": bool(sickness and sickness.incubating),
            "passes": sickness.passes if sickness else 0,
            "pending": len(self.pending),
        }

    def correct(self, correction: Correct, now: int) -> None:
        super().correct(correction, now)
        if correction.drop_pending:
            self.pending = []
        self.mutations = [
            one for one in self.mutations if one.name not in correction.drop_mutations
        ]
        if correction.course:
            self._set_course(correction.course, now)

    def _set_course(self, course: Course, now: int) -> None:
        if course.severity is None:
            self.sickness = self.symptoms = None
            return
        if not self.sickness:
            self.warned = False
        due = now + course.due_in
        self.sickness = Sickness(course.severity, due, course.incubating, course.passes)
        if not course.incubating:
            self.symptoms = course.severity
