"""Everything the engine reads and changes. Field names are stored, so they never change."""

from typing import Literal

import msgspec
from msgspec import Struct

from rules.clock import DAY, NIGHT
from rules.geometry import Motion
from rules.places import Map, Place, Walk, Zone

Poison = Literal["normal", "resistant", "immune", "vulnerable"]
MixedLevels = Literal["separate", "pooled", "highest"]
RestKind = Literal["night", "bed", "care"]
FATAL_EXHAUSTION = 6
DEFAULT_SPEED = 30


class Options(Struct, frozen=True):
    mixed_levels: MixedLevels = "separate"
    critical: Literal["natural-1", "miss-by-5", "miss-by-10"] = "natural-1"
    exhaustion: Literal["2014", "2024"] = "2014"
    lingering: bool = False


class Sheet(Struct, frozen=True, omit_defaults=True):
    name: str
    con: int = 10
    save: int = 0
    level: int | None = None
    speed: int | None = None
    immune: bool = False
    poison: Poison = "normal"
    advantage: bool = False
    creep_threshold: int | None = None


class ExposureDay(Struct, omit_defaults=True):
    ends: int
    totals: dict[str, int] = {}
    rounds: int = 0
    """Exposed rounds at any level."""
    unsettled: bool = False
    severity: str | None = None
    """The worst severity settled so far."""
    peak: str | None = None
    """The highest level settled so far."""
    given: int = 0
    """Creep or exhaustion that the day's settlings have given."""


class Sickness(Struct):
    severity: str
    due: int
    incubating: bool = True
    passes: int = 0


class PendingDamage(Struct):
    severity: str
    due: int


class Stay(Struct):
    level: str
    started: int
    ends: int | None
    """None until they leave."""


class Rest(Struct):
    kind: RestKind
    started: int
    ends: int

    def next_benefit(self, clock: int) -> int:
        """A rest of under a day gives its benefit at its end; a longer one, at each day's end."""
        period = min(DAY, max(NIGHT, self.ends - self.started))
        return clock + period - (clock - self.started) % period


class Character(Struct, omit_defaults=True):
    id: str
    order: int
    sheet: Sheet
    presence: Literal["present", "absent", "archived"] = "present"
    frozen_at: int | None = None
    dead: bool = False
    day: ExposureDay | None = None
    stay: Stay | None = None
    rest: Rest | None = None
    last_rest: int | None = None
    place: Place | None = None
    """Where their token stands, or where their walk began."""
    walk: Walk | None = None
    inside: list[str] = []
    """Zones that they have entered by the GM's word, not by their token."""
    symptoms: str | None = None
    """The severity whose symptoms the character feels."""
    # The disease mechanic.
    damage: int = 0
    drain: int = 0
    creep: int = 0
    sickness: Sickness | None = None
    pending: list[PendingDamage] = []
    # The exhaustion mechanic.
    other_exhaustion: int = 0
    from_radiation: int = 0
    hp_lost: int = 0
    injuries: list[str] = []

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def con(self) -> int:
        return max(0, self.sheet.con - self.damage - self.drain)

    @property
    def modifier_lost(self) -> int:
        return self.sheet.con // 2 - self.con // 2

    @property
    def exhaustion(self) -> int:
        return self.other_exhaustion + self.from_radiation

    @property
    def spent(self) -> bool:
        """Whether the numbers alone mean death."""
        return self.con == 0 or self.exhaustion >= FATAL_EXHAUSTION

    @property
    def active(self) -> bool:
        return self.presence == "present" and not self.dead

    @property
    def map(self) -> str | None:
        return self.place.map if self.place else None

    def position(self, clock: int) -> Place | None:
        if not self.walk:
            return self.place
        return Place(self.walk.map, Motion(self.walk.track).at(clock - self.walk.started))

    def stop_walking(self, clock: int) -> None:
        if self.walk:
            self.place, self.walk, self.rest = self.position(clock), None, None

    def now(self, clock: int) -> int:
        """The time on this character's timers, which stand still while they are away."""
        return clock if self.frozen_at is None else self.frozen_at

    def shift_timers(self, rounds: int) -> None:
        for timer in (self.sickness, *self.pending):
            if timer:
                timer.due += rounds
        for activity in (self.stay, self.rest, self.walk):
            if activity:
                activity.started += rounds
                if activity.ends is not None:
                    activity.ends += rounds
        if self.day:
            self.day.ends += rounds
        if self.last_rest is not None:
            self.last_rest += rounds


class Table(Struct, omit_defaults=True):
    """What belongs to the whole campaign."""

    clock: int = 0
    until: int | None = None
    """The end of a stretch of time that was cut short and can be continued."""
    options: Options = Options()


class World(Struct):
    table: Table
    characters: dict[str, Character] = {}
    maps: dict[str, Map] = {}
    zones: dict[str, Zone] = {}

    @property
    def party(self) -> list[Character]:
        return sorted(self.characters.values(), key=lambda character: character.order)

    def copy(self) -> "World":
        """Maps and zones are immutable, so the copy shares them."""
        mutable = msgspec.msgpack.encode((self.table, self.characters))
        table, characters = msgspec.msgpack.decode(mutable, type=tuple[Table, dict[str, Character]])
        return World(table, characters, dict(self.maps), dict(self.zones))

    def levels_in_use(self) -> set[str]:
        keys = {zone.level for zone in self.zones.values()}
        for character in self.characters.values():
            keys.add(character.stay.level if character.stay else None)
            keys.update([*character.day.totals, character.day.peak] if character.day else [])
        return {key for key in keys if key}

    def severities_in_use(self) -> set[str]:
        keys: set[str | None] = set()
        for character in self.characters.values():
            holders = (character.day, character.sickness, *character.pending)
            keys.update([character.symptoms, *(holder.severity for holder in holders if holder)])
        return {key for key in keys if key}
