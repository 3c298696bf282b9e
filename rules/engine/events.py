"""These events can happen under any mechanic. They hold numbers, keys and names, never prose."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

import msgspec
from msgspec import Struct

from rules.dice.cup import Check, Rolled
from rules.errors import RuleError
from rules.gear import Way
from rules.mechanics.registry import all_mechanics
from rules.space.maps import Unit

Changes = dict[str, tuple[Any, Any]]
"""It holds the old and the new value of each field that changed."""
Presence = Literal["present", "absent", "archived", "offstage"]
Alarm = Literal["fallout", "storm", "sick", "danger", "death"]
"""An alarm is a reason to stop the clock. The mildest is listed first."""
Ending = Literal[
    "expired",
    "shaken-off",
    "concentration-lost",
    "caster-dead",
    "replaced",
    "long-casting",
    "dismissed",
    "foe-dismissed",
]

_STORED_APART = ("at", "who", "felt", "folded", "numbers")


EVENT_TYPES: dict[str, "type[Event]"] = {}
"""Each subclass of `Event` that has a kind enters itself here."""


class Event(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """An event is one thing that happened. Its kind and field names are stored, and never change.

    `Game.record` fills in the fields that are declared here.
    """

    kind: ClassVar[str]
    noticeable: ClassVar[bool] = False
    """It is true if a character can ever feel this kind of event."""

    at: int = 0
    who: str | None = None
    felt: bool = False
    """It is true if the character would notice it without instruments."""
    folded: bool = False
    """It is true if another event sums it up, so that it is shown only when that one is opened."""
    numbers: dict[str, int] = {}
    """These say how the character stood just after it."""
    foe: str = ""
    """It names a foe or a creature, since the journal outlives them."""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            EVENT_TYPES[cls.kind] = cls


class CheckEvent(Event):
    check: Check
    result: Literal["success", "failure", "critical", "miss", "hit", "critical hit"]


class Save(CheckEvent):
    """A character saved against radiation, or failed to."""

    kind = "save"
    daily: bool


class DiceRolled(Event):
    """Dice were rolled that are not part of any other event."""

    kind = "rolled"
    rolled: Rolled
    of: Literal["", "duration", "damage"] = ""
    damage_type: str = ""


class Joined(Event):
    kind = "joined"
    noticeable = True
    in_place_of: str = ""
    """It names the dead character whom they replace."""
    with_gear: bool = False


class PresenceSet(Event):
    kind = "presence"
    noticeable = True
    presence: Presence


class Edited(Event):
    kind = "edited"
    noticeable = True
    changes: Changes = {}
    fields: tuple[str, ...] = ()
    """These changed too, but their values are not known."""


class Corrected(Event):
    kind = "corrected"
    noticeable = True
    changes: Changes
    revived: bool
    totals: dict[str, tuple[int, int]] = {}


class Died(Event):
    kind = "death"
    noticeable = True


class Halted(Event):
    kind = "halted"
    reason: Alarm | Literal["full"]


class CutShort(Event):
    kind = "cut-short"
    plan: Literal["journey", "rest", "stay", "night"]
    """A night is a rest that had yet to begin."""
    left: int


class Placed(Event):
    """A walker was put at the start of their walk."""

    kind = "placed"
    feet: float | None
    unit: Unit


class Arrived(Event):
    kind = "arrived"
    noticeable = True
    place: str
    is_first_visit: bool


class CameOn(Event):
    """An NPC or a monster has stopped waiting offstage."""

    kind = "came-on"
    noticeable = True
    place: str = ""
    """It is named only if the party is there."""


class WentOff(Event):
    kind = "went-off"
    place: str


class Measured(Event):
    """A Geiger counter was held to a place's water or food."""

    kind = "measured"
    noticeable = True
    place: str
    provision: Literal["water", "food"]
    level: str | None


class Partook(Event):
    """They drank or ate at a place. It says nothing of any taint, which they cannot feel."""

    kind = "partook"
    noticeable = True
    place: str
    provision: Literal["water", "food"]


class Marched(Event):
    """One action's forced march owes these saves. The table rolls them."""

    kind = "marched"
    noticeable = True
    days: list[list[int]]
    """It lists the DCs in order, for each day on which any are owed."""


class Entered(Event):
    kind = "entered"
    level: str


class CounterPeaked(Event):
    """A Geiger counter first read the most that it read in one action."""

    kind = "peak"
    noticeable = True
    level: str


class CounterWarned(Event):
    kind = "warning"
    noticeable = True
    level: str


class GearGiven(Event):
    kind = "given"
    noticeable = True
    gear: str
    doses: int


class GearUsed(Event):
    kind = "used"
    noticeable = True
    gear: str
    last: bool
    is_medicine: bool = True


class GearLeft(Event):
    """It was put down, or handed to someone."""

    kind = "left"
    noticeable = True
    gear: str
    to: str = ""


class GearRefitted(Event):
    """An edit in the catalogue, which had to wait, has reached every copy of the item."""

    kind = "refitted"
    gear: str


class TakenIn(Event):
    kind = "taken-in"
    label: str
    way: Way
    level: str
    rounds: int


class TakenInUnawares(TakenIn):
    """It came from something that the players did not know to be radioactive."""

    kind = "taken-in-unawares"


class Purged(Event):
    kind = "purged"
    labels: tuple[str, ...]


class PurgedUnawares(Purged):
    kind = "purged-unawares"


class LootShown(Event):
    """A character's counter or spell has found that an item is radioactive."""

    kind = "loot-shown"
    noticeable = True
    gear: str
    level: str
    by: Literal["counter", "spell"]


class WornOff(Event):
    kind = "worn-off"
    noticeable = True
    gear: str


class SpellCast(Event):
    kind = "cast"
    noticeable = True
    spell: str
    slot: int | None


class BrokenOff(Event):
    """A long casting did not come to its end."""

    kind = "broken-off"
    ritual: bool


class SpellEnded(Event):
    kind = "spell-ended"
    noticeable = True
    spell: str
    why: Ending


class SpellSave(CheckEvent):
    kind = "spell-save"


class Concentration(CheckEvent):
    kind = "concentration"


class AttackRolled(CheckEvent):
    kind = "attack"
    target: str


class Suppressed(Event):
    kind = "suppressed"
    target: str


class Reminder(Event):
    kind = "reminder"
    text: str
    """These are its author's own words, as a name is."""


def event_data(event: Event) -> dict[str, Any]:
    data: dict[str, Any] = msgspec.to_builtins(event)
    return {name: value for name, value in data.items() if name not in _STORED_APART}


def load_event(
    kind: str,
    data: dict[str, Any],
    at: int = 0,
    who: str | None = None,
    felt: bool = False,
    numbers: dict[str, int] | None = None,
    folded: bool = False,
) -> Event:
    if kind not in EVENT_TYPES:
        all_mechanics()  # Loading them declares their events.
    if kind not in EVENT_TYPES:
        raise RuleError(f"There is no event called “{kind:.40}”.")
    stored_apart = {"at": at, "who": who, "felt": felt, "folded": folded, "numbers": numbers or {}}
    return msgspec.convert(data | stored_apart, EVENT_TYPES[kind])


def changes_between(old: Mapping[str, object], new: Mapping[str, object]) -> Changes:
    """Returns the old and the new value of each field that differs."""
    return {name: (old[name], value) for name, value in new.items() if value != old[name]}
