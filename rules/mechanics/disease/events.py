from typing import Literal

from rules.dice.cup import Rolled
from rules.engine.character import RestKind
from rules.engine.events import CheckEvent, Event
from rules.ruleset import Grade, Mutation

Healable = Literal["damage", "drain", "creep"]


class CreepGained(Event):
    kind = "creep"
    rolled: Rolled
    gained: int
    earlier: int


class StageReached(Event):
    kind = "creep-stage"
    multiple: int
    """This multiple of their Creep threshold tells the ruleset's stages apart."""


class MutationsDue(Event):
    kind = "mutations-due"
    grades: tuple[Grade, ...]


class Mutated(Event):
    kind = "mutated"
    noticeable = True
    mutation: Mutation
    rolled: Rolled | None = None
    is_next_row: bool = False
    """They already had the one that was rolled."""


class MutationWaived(Event):
    kind = "mutation-waived"
    grade: Grade


class MutationLost(Event):
    kind = "mutation-lost"
    noticeable = True
    name: str


class AlreadySick(Event):
    kind = "already-sick"


class DamageDelayed(Event):
    """A passed save's lesser damage is yet to land."""

    kind = "delayed"
    rolled: Rolled
    severity: str
    due: int


class Incubating(Event):
    kind = "incubating"
    rolled: Rolled
    severity: str
    due: int


class Onset(Event):
    kind = "onset"
    noticeable = True
    severity: str
    is_worse: bool = False
    """This is set if they already felt a milder sickness."""


class ConDamaged(Event):
    kind = "damage"
    noticeable = True
    rolled: Rolled
    points: int
    drain: int


class Recovered(Event):
    kind = "recovered"
    noticeable = True


class Healed(Event):
    kind = "healed"
    noticeable = True
    rest: RestKind | None
    points: int


class Curing(Event):
    kind = "curing"
    due: int


class Cured(Event):
    kind = "cured"
    noticeable = True
    ill: bool


class Restored(Event):
    kind = "restored"
    noticeable = True
    harm: Healable
    points: int
    rolled: Rolled


class TreatInjuryChecked(CheckEvent):
    kind = "treat-injury"


class Tended(Event):
    kind = "tended"
    ranks: int
