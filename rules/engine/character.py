"""A character holds their numbers, gear and plans. The field names are stored."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct, field, structs

from rules.engine.events import Presence
from rules.engine.timers import Timer, clearing, kept_in
from rules.gear import Item, Way
from rules.space.geometry import Motion
from rules.space.maps import Spot, Walk
from rules.units.clock import DAY, NIGHT

if TYPE_CHECKING:
    from rules.actions.correction import Correct

Poison = Literal["normal", "resistant", "immune", "vulnerable"]
RestKind = Literal["night", "bed", "care"]
DEFAULT_SPEED = 30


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
    """A crossing is the way along a link that takes time, from a place to its target.

    It is not a plan, since a new activity ends every plan and between maps there is no halting.
    """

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
    was_on_stage: bool = False
    """They have been sent offstage, so the players may know their name."""

    @property
    def name(self) -> str:
        return self.stats.name

    @property
    def active(self) -> bool:
        return self.presence == "present" and not self.dead

    @property
    def is_offstage(self) -> bool:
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
