"""A patch is the difference between two worlds, which undo and redo store."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

from msgspec import Struct, field

from rules.engine.character import Character
from rules.engine.state import CampaignState, World
from rules.sequences import shared_length
from rules.space.maps import Map, Zone
from rules.space.places import Place
from rules.space.survey import Stroke
from rules.space.walls import Door, Segment, Walls

Value = TypeVar("Value")
Whole = TypeVar("Whole")


class Splice(Struct, Generic[Value], frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A splice changes a long list: it keeps so many at each end, and puts others between."""

    keep: int
    add: tuple[Value, ...]
    keep_last: int = 0

    def onto(self, old: tuple[Value, ...]) -> tuple[Value, ...]:
        return old[: self.keep] + self.add + old[len(old) - self.keep_last :]


class Patch(Struct, forbid_unknown_fields=True):
    """It holds the characters, maps, zones and places to write. None removes one."""

    campaign: CampaignState = field(name="table")
    characters: dict[str, Character | None] = {}
    maps: dict[str, Map | None] = {}
    zones: dict[str, Zone | None] = {}
    surveys: dict[str, Splice[Stroke]] = {}
    walls: dict[str, Splice[Segment]] = {}
    doors: dict[str, Splice[Door]] = {}
    places: dict[str, Place | None] = {}


def difference(old: World, new: World) -> Patch:
    return Patch(
        new.campaign,
        _changed(old.characters, new.characters),
        _changed(old.maps, new.maps),
        _changed(old.zones, new.zones),
        _splices(old.surveys, new.surveys),
        _splices(old.walls, new.walls),
        _splices(old.doors, new.doors),
        _changed(old.places, new.places),
    )


def patched(world: World, patch: Patch) -> World:
    return World(
        patch.campaign,
        _merged(world.characters, patch.characters),
        _merged(world.maps, patch.maps),
        _merged(world.zones, patch.zones),
        _merged(world.surveys, _spliced(world.surveys, patch.surveys, tuple)),
        _merged(world.walls, _spliced(world.walls, patch.walls, Walls)),
        _merged(world.doors, _spliced(world.doors, patch.doors, tuple)),
        _merged(world.places, patch.places),
    )


def _splices(
    old: Mapping[str, tuple[Value, ...]], new: Mapping[str, tuple[Value, ...]]
) -> dict[str, Splice[Value]]:
    splices = {}
    for key in _changed(dict(old), dict(new)):
        before = old.get(key, ())
        after = new.get(key, ())
        keep = shared_length(before, after)
        keep_last = shared_length(before[keep:][::-1], after[keep:][::-1])
        splices[key] = Splice(keep, after[keep : len(after) - keep_last], keep_last)
    return splices


def _spliced(
    old: Mapping[str, tuple[Value, ...]],
    splices: Mapping[str, Splice[Value]],
    kind: Callable[[tuple[Value, ...]], Whole],
) -> dict[str, Whole | None]:
    return {key: kind(splice.onto(old.get(key, ()))) or None for key, splice in splices.items()}


def _changed(old: dict[str, Value], new: dict[str, Value]) -> dict[str, Value | None]:
    if old == new:
        return {}
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _merged(old: dict[str, Value], changes: dict[str, Value | None]) -> dict[str, Value]:
    return {key: value for key, value in (old | changes).items() if value is not None}
