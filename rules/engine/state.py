"""The world is all that the engine reads and changes. Its field names are stored."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Literal, TypeVar

import msgspec
from msgspec import Struct, field, structs

from rules.engine.events import Presence
from rules.engine.timers import Timer, clearing, kept_in
from rules.gear import Item, Way
from rules.space.geometry import Motion
from rules.space.maps import Map, Spot, Walk, Zone
from rules.space.places import Place
from rules.space.shadows import OpaqueWalls
from rules.space.survey import Survey
from rules.space.walls import NO_WALLS, Doors, Walls
from rules.spells.effect import Effect, effect_named
from rules.units.clock import DAY, NIGHT

if TYPE_CHECKING:
    from rules.actions.correction import Correct

Poison = Literal["normal", "resistant", "immune", "vulnerable"]
MixedLevels = Literal["separate", "pooled", "highest"]
CreepPace = Literal["long", "short", "one-shot"]
RestKind = Literal["night", "bed", "care"]
Copied = TypeVar("Copied", bound=Struct)
DEFAULT_SPEED = 30


class Options(Struct, frozen=True, forbid_unknown_fields=True):
    mixed_levels: MixedLevels = "separate"
    critical: Literal["natural-1", "miss-by-5", "miss-by-10"] = "natural-1"
    exhaustion: Literal["2014", "2024"] = "2014"
    lingering: bool = False
    creep_pace: CreepPace = "long"


class StatBlock(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """It holds the numbers that a GM types in. A mechanic declares which rarer ones it reads."""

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
    gms_own: bool = False
    """The app rolls for them, and time never stops for them."""
    limit: int | None = None
    reduction: int = 0
    resistance: int = 0
    """It is in percent."""
    tireless: bool = False
    """They are immune to exhaustion."""
    treat_bonus: int | None = None
    """This is their whole Treat Injury skill bonus."""
    treat_ranks: int | None = None

    def with_values(self, values: Mapping[str, object]) -> "StatBlock":
        return msgspec.convert(structs.asdict(self) | dict(values), StatBlock)


class Stay(Struct, forbid_unknown_fields=True):
    level: str
    started: int
    ends: int | None
    """It is None if the stay lasts until they leave."""


class Rest(Struct, forbid_unknown_fields=True):
    kind: RestKind
    started: int
    ends: int

    def next_benefit(self, clock: int) -> int:
        """Returns when it next does good: at its end or, if it lasts days, at each day's end."""
        period = min(DAY, max(NIGHT, self.ends - self.started))
        clock = max(clock, self.started)
        return clock + period - (clock - self.started) % period


class Crossing(Struct, forbid_unknown_fields=True):
    """A crossing is the way along a link that takes time, from a place to its target."""

    place: str
    target: str
    ends: int


class Intake(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """An intake is something radioactive that is inside a character."""

    label: str
    way: Way
    level: str
    ends: int
    secret: bool = False
    """It came from an item that the players do not know to be radioactive."""


class Attack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A monster's attack deals its damage, lodges something in the wound, or does both."""

    name: str
    bonus: int = 0
    damage: str = ""
    level: str | None = None
    rounds: int = 0


class Character(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It holds what a character has under any mechanic. Each subclasses it to add its harm."""

    id: str
    order: int
    stats: StatBlock = field(name="sheet")
    presence: Presence = "present"
    foe: bool = False
    """A foe is a target of spells who is not one of the party."""
    crowd: str = ""
    """It names the crowd that they are one of."""
    frozen_at: int | None = None
    dead: bool = False
    warned: bool = False
    """Their mortal danger has been told of, so time does not stop for it again in this sickness."""
    stay: Stay | None = None
    rest: Rest | None = None
    last_rest: int | None = None
    walked: int = 0
    """It counts the rounds of their day's travel, where the mechanic has forced marches."""
    last_walked: int | None = None
    spot: Spot | None = field(default=None, name="place")
    """It is where their token stands, or where their walk began."""
    walk: Walk | None = None
    crossing: Crossing | None = None
    """They have no spot until it ends. It goes on whatever else they do, and if they die."""
    inside: list[str] = []
    """They have entered these zones by the GM's word, and not by their token."""
    gear: list[Item] = []
    peak_reading: str | None = None
    """It is the most that their Geiger counter read when time last passed."""
    intakes: list[Intake] = []
    attack: Attack | None = None
    waits_at: str | None = None
    """They wait at this place while they are offstage, and can be sent back to it."""
    is_local: bool = False
    """They are an NPC whom the party has met, and who does not go along with it."""

    @property
    def name(self) -> str:
        return self.stats.name

    @property
    def active(self) -> bool:
        return self.presence == "present" and not self.dead

    @property
    def is_waiting(self) -> bool:
        return self.presence == "offstage"

    @property
    def is_on_map(self) -> bool:
        """Returns whether their token and what they carry count, as those of one who waits do."""
        return self.presence in ("present", "offstage")

    @property
    def can_leave(self) -> bool:
        """Returns whether they are in a stay or a zone that was logged by hand."""
        return self.active and bool(self.stay or self.inside)

    @property
    def carries_counter(self) -> bool:
        """Returns whether they have a Geiger counter, even one that is stowed or dead."""
        return any(item.gear.geiger for item in self.gear)

    @property
    def is_player_character(self) -> bool:
        return not self.foe and not self.stats.gms_own

    @property
    def is_tireless(self) -> bool:
        """Returns whether radiation can only exhaust them, and they are immune to that."""
        return False

    @property
    def map(self) -> str | None:
        return self.spot.map if self.spot else None

    @property
    def full_speed(self) -> int:
        return DEFAULT_SPEED if self.stats.speed is None else self.stats.speed

    @property
    def plan(self) -> Walk | Rest | Stay | None:
        """Returns what they are doing that has a set end. A walk includes its rests."""
        timed_stay = self.stay if self.stay and self.stay.ends is not None else None
        return self.walk or self.rest or timed_stay

    def is_warned(self, clock: int) -> bool:
        """Returns whether their walk stands at the edge of something that a counter warned of."""
        return self.walk is not None and self.walk.warned == clock - self.walk.started

    def position(self, clock: int) -> Spot | None:
        if not self.walk:
            return self.spot
        return Spot(self.walk.map, Motion(self.walk.track).at(clock - self.walk.started))

    def stop_walking(self, clock: int) -> None:
        if self.walk:
            self.spot = self.position(clock)
            self.walk = None
            self.rest = None

    def drop_plan(self, clock: int) -> None:
        self.stop_walking(clock)
        self.rest = None
        if self.stay and self.stay.ends is not None:
            self.stay = None

    def lose_one(self, key: str) -> None:
        """Takes away one of an item, or all its doses."""
        for item in self.gear:
            if item.key == key:
                item.count -= 1
        self.gear = [item for item in self.gear if item.count]

    def drop_empties(self) -> None:
        self.gear = [i for i in self.gear if not i.gear.doses or i.doses or i.until is not None]

    def now(self, clock: int) -> int:
        """Returns the time on their timers, which stand still while they are away."""
        return clock if self.frozen_at is None else self.frozen_at

    def timers(self) -> Iterator[Timer]:
        """Yields every time that the character holds. The timeline and Coming up read this list,
        an absence or setting the clock shifts it, and death cancels it."""
        yield from self.harm_timers()
        if self.stay:
            yield kept_in(self.stay, "ends", "started", kind="stay", cancel=clearing(self, "stay"))
        if self.walk:
            yield kept_in(self.walk, "ends", "started", kind="walk", cancel=clearing(self, "walk"))
        if self.crossing:
            yield kept_in(self.crossing, "ends", kind="crossing")
        if self.rest:
            kind = "camp" if self.walk or self.crossing else "rest"
            yield kept_in(self.rest, "ends", "started", kind=kind, cancel=clearing(self, "rest"))
        if self.last_rest is not None:
            yield Timer("last-rest", None, holder=self, fields=("last_rest",))
        if self.last_walked is not None:
            yield Timer("last-walked", None, holder=self, fields=("last_walked",))
        for item in self.gear:
            if item.until is not None:
                cancel = clearing(item, "until")
                yield kept_in(item, "until", kind="dose", about=item.gear.name, cancel=cancel)
        for intake in self.intakes:
            cancel = partial(self.intakes.remove, intake)
            yield kept_in(intake, "ends", kind="intake", about=intake.label, cancel=cancel)

    def shift_timers(self, rounds: int) -> None:
        for timer in self.timers():
            timer.shift(rounds)

    def die(self) -> None:
        self.dead = True
        for timer in list(self.timers()):
            timer.cancel()
        self.drop_empties()

    # A mechanic's subclass overrides what it needs of the rest.

    def harm_timers(self) -> Iterator[Timer]:
        return iter(())

    @property
    def con(self) -> int:
        return self.stats.con

    @property
    def numbers(self) -> dict[str, int]:
        """Returns how they stand, which each of their events keeps for the chart."""
        return {"con": self.con}

    @property
    def unsettled(self) -> bool:
        """Returns whether they have exposure that has yet to take effect."""
        return False

    @property
    def totals(self) -> dict[str, int]:
        """Returns the rounds at each level that still count."""
        return {}

    def levels_in_use(self) -> set[str]:
        causes = (self.stay, self.attack, *self.intakes)
        return set(filter(None, [self.peak_reading, *(one.level for one in causes if one)]))

    def severities_in_use(self) -> set[str]:
        return set()

    def replace_keys(self, levels: Mapping[str, str], severities: Mapping[str, str]) -> None:
        """Replaces old keys with the new ones that they map to. A key that is not named stays."""
        for cause in (self.stay, *self.intakes):
            if cause:
                cause.level = levels.get(cause.level, cause.level)
        if self.attack and self.attack.level and self.attack.level in levels:
            self.attack = structs.replace(self.attack, level=levels[self.attack.level])
        if self.peak_reading:
            self.peak_reading = levels.get(self.peak_reading, self.peak_reading)

    def noticeable(self) -> object:
        """Returns all that they can feel, so that a correction can tell whether they notice it."""
        return self.numbers

    def correctable(self, now: int) -> dict[str, object]:
        """Returns what `correct` can change, by name, for the journal."""
        return {}

    def correct(self, correction: "Correct", now: int) -> None:
        """Takes what a correction gives beyond plain numbers."""


class Running(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It is a spell that has not ended."""

    id: str
    name: str
    effect: str
    caster: str | None
    ends: int | None
    """It is None if the spell lasts until it is ended."""
    concentration: bool = False
    radius: int = 0
    covered: tuple[str, ...] = ()
    """It reaches these by the GM's word, where positions cannot be compared: those whom a shield
    covers, or the people and zones that a detecting spell senses."""
    spot: Spot | None = field(default=None, name="place")
    """A shield stands here if it has no caster to follow."""
    zone: str | None = None
    """It names the source that it suppresses, or the zone that it keeps in being."""
    target: str | None = None
    dc: int | None = None
    """It is the DC of the save that a suppressed creature makes each round."""

    def __post_init__(self) -> None:
        effect_named(self.effect)

    @property
    def behaviour(self) -> Effect:
        return effect_named(self.effect)

    @property
    def timer(self) -> Timer:
        return kept_in(self, "ends", kind="spell", about=self.name)

    def suppresses(self, zone: Zone) -> bool:
        """Returns whether it suppresses a source, such as the glow that its target carries."""
        is_its_own = self.target is not None and zone.carrier == self.target and not zone.artifact
        return self.behaviour.suppresses and (self.zone == zone.id or is_its_own)


class CampaignState(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """It holds what belongs to the whole campaign."""

    clock: int = 0
    until: int | None = None
    """It is the end of a stretch of time that was cut short and can be continued."""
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
    surveys: dict[str, Survey] = {}
    """They are kept by map, as the walls and doors are. None of them is empty."""
    walls: dict[str, Walls] = {}
    doors: dict[str, Doors] = {}
    places: dict[str, Place] = {}
    """One that is a shelter also has a zone, under the same id."""

    @property
    def with_waiting(self) -> list[Character]:
        return sorted(self.characters.values(), key=lambda character: character.order)

    @property
    def everyone(self) -> list[Character]:
        """Returns all but those who wait offstage, whom only the GM may know of."""
        return [one for one in self.with_waiting if one.presence != "offstage"]

    @property
    def waiting(self) -> list[Character]:
        return [one for one in self.with_waiting if one.is_waiting]

    @property
    def party(self) -> list[Character]:
        return [one for one in self.everyone if not one.foe]

    def waiting_at(self, place_id: str) -> list[Character]:
        return [one for one in self.waiting if one.waits_at == place_id]

    def places_on(self, map_id: str | None) -> list[Place]:
        here = (place for place in self.places.values() if place.map == map_id)
        return sorted(here, key=lambda place: place.name.casefold())

    def put_place(self, place: Place) -> None:
        self.places[place.id] = place
        if place.shelter:
            self.zones[place.id] = place.as_shelter
        else:
            self.zones.pop(place.id, None)

    def remove_place(self, key: str) -> None:
        """Removes a place, and the links to it. Whoever waited there stays offstage."""
        del self.places[key]
        self.zones.pop(key, None)
        for other in list(self.places.values()):
            if other.link and other.link.target == key:
                self.put_place(structs.replace(other, link=None))
        for character in self.characters.values():
            if character.waits_at == key:
                character.waits_at = None

    def members(self, crowd: str, *, with_waiting: bool = False) -> list[Character]:
        among = self.with_waiting if with_waiting else self.everyone
        return [character for character in among if crowd and character.crowd == crowd]

    def opaque_walls(self, map_id: str | None) -> OpaqueWalls:
        return OpaqueWalls(self.walls.get(map_id or "", NO_WALLS), self.doors.get(map_id or "", ()))

    def aura(self, key: str) -> Zone | None:
        """Returns the source that is a creature's own glow."""
        return next((z for z in self.zones.values() if z.carrier == key and not z.artifact), None)

    def carried_by(self, holder: str) -> list[Zone]:
        """Returns their aura and their artifacts, in an order that no database changes."""
        carried = (zone for zone in self.zones.values() if zone.carrier == holder)
        return sorted(carried, key=lambda zone: (zone.name, zone.id))

    def sources_of(self, holder: str, item: Item) -> list[Zone]:
        """Returns a source for each that they have of an item, if it is an artifact."""
        return [z for z in self.carried_by(holder) if z.artifact and z.artifact.key == item.key]

    def source_of(self, holder: str, item: Item, key: str | None = None) -> Zone | None:
        """Returns that one of an item's sources or, given no key, the first."""
        return next((z for z in self.sources_of(holder, item) if key in (None, z.id)), None)

    def concentration(self, caster: str | None) -> Running | None:
        held = (
            s for s in self.campaign.spells if s.concentration and caster and s.caster == caster
        )
        return next(held, None)

    def spells_in_force(self) -> list[Running]:
        """Returns the running spells, but for those that an inactive caster concentrates on."""
        return [
            spell
            for spell in self.campaign.spells
            if not (spell.concentration and spell.caster) or self.characters[spell.caster].active
        ]

    def copy(self) -> "World":
        """Returns a copy that shares what is immutable: maps, all that is on them, and tracks."""
        characters = {}
        for key, character in self.characters.items():
            characters[key] = _copied(structs.replace(character, walk=None))
            if character.walk:
                characters[key].walk = structs.replace(character.walk)
        return World(
            _copied(self.campaign),
            characters,
            dict(self.maps),
            dict(self.zones),
            dict(self.surveys),
            dict(self.walls),
            dict(self.doors),
            dict(self.places),
        )

    def levels_in_use(self) -> set[str]:
        keys = {zone.level for zone in self.zones.values() if zone.level}
        keys |= {s.level for survey in self.surveys.values() for s in survey if s.level}
        keys |= {p.level for place in self.places.values() for p in place.provisions if p.level}
        return keys.union(*(character.levels_in_use() for character in self.characters.values()))

    def severities_in_use(self) -> set[str]:
        return {key for one in self.characters.values() for key in one.severities_in_use()}


def _copied(original: Copied) -> Copied:
    return msgspec.msgpack.decode(msgspec.msgpack.encode(original), type=type(original))
