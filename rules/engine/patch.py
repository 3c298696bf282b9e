"""The difference between two worlds: what undo and redo store."""

from typing import Literal, TypeVar

from msgspec import Struct, field

from rules.engine.state import CampaignState, Character, World
from rules.space.places import Map, Zone

Piece = TypeVar("Piece")


class Patch(Struct, forbid_unknown_fields=True):
    """The pieces to put in place. None removes a piece."""

    campaign: CampaignState = field(name="table")
    characters: dict[str, Character | None] = {}
    maps: dict[str, Map | None] = {}
    zones: dict[str, Zone | None] = {}
    version: Literal[2] = 2


def difference(old: World, new: World) -> Patch:
    return Patch(
        new.campaign,
        _changed(old.characters, new.characters),
        _changed(old.maps, new.maps),
        _changed(old.zones, new.zones),
    )


def patched(world: World, patch: Patch) -> World:
    return World(
        patch.campaign,
        _merged(world.characters, patch.characters),
        _merged(world.maps, patch.maps),
        _merged(world.zones, patch.zones),
    )


def _changed(old: dict[str, Piece], new: dict[str, Piece]) -> dict[str, Piece | None]:
    if old == new:
        return {}
    return {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}


def _merged(pieces: dict[str, Piece], changes: dict[str, Piece | None]) -> dict[str, Piece]:
    return {key: piece for key, piece in (pieces | changes).items() if piece is not None}
