"""Everything the engine reads and changes. Field names are stored, so they never change."""

from typing import Literal

import msgspec
from msgspec import Struct, field

from rules.gear import Item
from rules.space.geometry import Motion
from rules.space.places import Map, Place, Walk, Zone
from rules.spells.spell import Effect
from rules.units.clock import DAY, NIGHT

Poison = Literal["normal", "resistant", "immune", "vulnerable"]
MixedLevels = Literal["separate", "pooled", "highest"]
RestKind = Literal["night", "bed", "care"]
FATAL_EXHAUSTION = 6
DEFAULT_SPEED = 30


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    mixed_levels: MixedLevels = "separate"
    critical: Literal["natural-1", "miss-by-5", "miss-by-10"] = "natural-1"
    exhaustion: Literal["2014", "2024"] = "2014"
    lingering: bool = False


class StatBlock(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    con: int = 10
    save: int = 0
    level: int | None = None
    speed: int | None = None
    immune: bool = False
    poison: Poison = "normal"
    advantage: bool = False
    creep_threshold: int | None = None
    ac: int | None = None
    spell_dc: int | None = None
    spell_attack: int | None = None


class ExposureDay(Struct, omit_defaults=True, forbid_unknown_fields=True):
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


class Sickness(Struct, forbid_unknown_fields=True):
    severity: str
    due: int
    incubating: bool = True
    passes: int = 0


class PendingDamage(Struct, forbid_unknown_fields=True):
    severity: str
    due: int


class Stay(Struct, forbid_unknown_fields=True):
    level: str
    started: int
    ends: int | None
    """None until they leave."""


class Rest(Struct, forbid_unknown_fields=True):
    kind: RestKind
    started: int
    ends: int

    def next_benefit(self, clock: int) -> int:
        """A rest of under a day gives its benefit at its end; a longer one, at each day's end."""
        period = min(DAY, max(NIGHT, self.ends - self.started))
        return clock + period - (clock - self.started) % period


class Character(Struct, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    order: int
    stats: StatBlock = field(name="sheet")
    presence: Literal["present", "absent", "archived"] = "present"
    foe: bool = False
    """A target of spells, who is not one of the party."""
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
    gear: list[Item] = []
    symptoms: str | None = None
    """The severity whose symptoms the character feels."""
    # The disease mechanic.
    damage: int = 0
    drain: int = 0
    creep: int = 0
    sickness: Sickness | None = None
    pending: list[PendingDamage] = []
    cure_at: int | None = None
    care: int = 0
    """A healer's bonus on the next daily save."""
    # The exhaustion mechanic.
    other_exhaustion: int = 0
    from_radiation: int = 0
    hp_lost: int = 0
    injuries: list[str] = []

    @property
    def name(self) -> str:
        return self.stats.name

    @property
    def con(self) -> int:
        return max(0, self.stats.con - self.damage - self.drain)

    @property
    def modifier_lost(self) -> int:
        return self.stats.con // 2 - self.con // 2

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

    @property
    def plan(self) -> Walk | Rest | Stay | None:
        """What they are doing that has a set end. A journey's rests are part of its walk."""
        timed_stay = self.stay if self.stay and self.stay.ends is not None else None
        return self.walk or self.rest or timed_stay

    def position(self, clock: int) -> Place | None:
        if not self.walk:
            return self.place
        return Place(self.walk.map, Motion(self.walk.track).at(clock - self.walk.started))

    def stop_walking(self, clock: int) -> None:
        if self.walk:
            self.place, self.walk, self.rest = self.position(clock), None, None

    def drop_plan(self, clock: int) -> None:
        self.stop_walking(clock)
        self.rest = None
        if self.stay and self.stay.ends is not None:
            self.stay = None

    def drop_empties(self) -> None:
        self.gear = [i for i in self.gear if not i.gear.doses or i.doses or i.until is not None]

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
        self._shift_medicine(rounds)

    def _shift_medicine(self, rounds: int) -> None:
        if self.cure_at is not None:
            self.cure_at += rounds
        for item in self.gear:
            if item.until is not None:
                item.until += rounds


class Running(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A spell that has not ended."""

    id: str
    name: str
    effect: Effect
    caster: str | None
    ends: int | None
    """None until it is ended."""
    concentration: bool = False
    radius: int = 0
    covered: tuple[str, ...] = ()
    """Those whom a shield covers by the GM's word, where positions cannot be compared."""
    place: Place | None = None
    """Where a shield stands that has no caster to follow."""
    zone: str | None = None
    """The source that it suppresses, or the zone that it keeps in being."""
    target: str | None = None
    dc: int | None = None
    """Of the save that a suppressed creature makes each round."""

    def shift_timer(self, rounds: int) -> None:
        if self.ends is not None:
            self.ends += rounds

    def restarts(self, old: "Running") -> bool:
        if self.effect == "suppress":
            return (old.effect, old.zone, old.target) == (self.effect, self.zone, self.target)
        same = (old.name, old.caster) == (self.name, self.caster)
        return same and self.caster is not None and self.effect != "zone"

    def suppresses(self, zone: Zone) -> bool:
        """A creature's own glow is a source that it carries."""
        is_its_own = self.target is not None and zone.carrier == self.target
        return self.effect == "suppress" and (self.zone == zone.id or is_its_own)


class CampaignState(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What belongs to the whole campaign."""

    clock: int = 0
    until: int | None = None
    """The end of a stretch of time that was cut short and can be continued."""
    options: Options = Options()
    spells: list[Running] = []

    @property
    def left(self) -> int:
        return (self.until or self.clock) - self.clock


class World(Struct, forbid_unknown_fields=True):
    campaign: CampaignState
    characters: dict[str, Character] = {}
    maps: dict[str, Map] = {}
    zones: dict[str, Zone] = {}

    @property
    def everyone(self) -> list[Character]:
        return sorted(self.characters.values(), key=lambda character: character.order)

    @property
    def party(self) -> list[Character]:
        return [character for character in self.everyone if not character.foe]

    def concentration(self, caster: str | None) -> Running | None:
        held = (
            s for s in self.campaign.spells if s.concentration and caster and s.caster == caster
        )
        return next(held, None)

    def spells_in_force(self) -> list[Running]:
        """What an absent caster concentrates on is frozen with them."""
        return [
            spell
            for spell in self.campaign.spells
            if not (spell.concentration and spell.caster) or self.characters[spell.caster].active
        ]

    def copy(self) -> "World":
        """Maps and zones are immutable, so the copy shares them."""
        mutable = msgspec.msgpack.encode((self.campaign, self.characters))
        campaign, characters = msgspec.msgpack.decode(
            mutable, type=tuple[CampaignState, dict[str, Character]]
        )
        return World(campaign, characters, dict(self.maps), dict(self.zones))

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
