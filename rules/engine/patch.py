"""The difference between two worlds: what undo and redo store."""

from typing import TypeVar

from msgspec import Struct, field

from rules.engine.state import CampaignState, Character, World
from rules.sequences import shared_length
from rules.space.places import Map, Zone
from rules.space.survey import Survey

Value = TypeVar("Value")


class Splice(Struct, frozen=True, forbid_unknown_fields=True):
    """A change to a survey, which is long and mostly grows at its end."""

    keep: int
    add: Survey

    def onto(self, survey: Survey) -> Survey:
        return survey[: self.keep] + self.add


class Patch(Struct, forbid_unknown_fields=True):
    """The characters, maps and zones to put in place. None removes one."""

    campaign: CampaignState = field(name="table")
    characters: dict[str, Character | None] = {}
    maps: dict[str, Map | None] = {}
    zones: dict[str, Zone | None] = {}
    surveys: dict[str, Splice] = {}


def difference(old: World, new: World) -> Patch:
    return Patch(
        new.campaign,
        _changed(old.characters, new.characters),
        _changed(old.maps, new.maps),
        _changed(old.zones, new.zones),
        {
            key: _splice(old.surveys.get(key, ()), survey or ())
            for key, survey in _changed(old.surveys, new.surveys).items()
        },
    )


def patched(world: World, patch: Patch) -> World:
    surveys = {
        key: splice.onto(world.surveys.get(key, ())) or None
        for key, splice in patch.surveys.items()
    }
    return World(
        patch.campaign,
        _merged(world.characters, patch.characters),
        _merged(world.maps, patch.maps),
        _merged(world.zones, patch.zones),
        _merged(world.surveys, surveys),
    )


def _splice(old: Survey, new: Survey) -> Splice:
    keep = shared_length(old, new)
    return Splice(keep, new[keep:])


def _changed(old: dict[str, Value], new: dict[str, Value]) -> dict[str, Value | None]:
    if old == new:
        return {}
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _merged(old: dict[str, Value], changes: dict[str, Value | None]) -> dict[str, Value]:
    return {key: value for key, value in (old | changes).items() if value is not None}
