"""What a player can ask of the GM. Requests are outside the game, so undo leaves them alone.

They are stored in a character's row and in archives, so their kinds and fields never change.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from campaigns import models
from rules.engine.state import Poison
from rules.space.places import Point

MOST_REQUESTS = 8
"""Of one character at a time."""
MOST_STOPS = 50
"""In a proposed route."""


class _Request(Struct, frozen=True, kw_only=True, tag_field="kind", forbid_unknown_fields=True):
    declined: bool = False
    """It then stays on the sheet until its player has seen it."""

    @property
    def topic(self) -> str:
        """A new request takes the place of any other on its topic."""
        return str(self.__struct_config__.tag)


class CastRequest(_Request, tag="cast", frozen=True):
    spell: str
    name: str
    note: str


class RouteRequest(_Request, tag="route", frozen=True):
    map: str
    path: Annotated[tuple[Point, ...], Meta(min_length=2, max_length=MOST_STOPS + 1)]
    """From where the character stood. The request lapses if they are no longer there."""
    alone: bool


class _GearRequest(_Request, frozen=True):
    key: str
    name: str

    @property
    def topic(self) -> str:
        return self.key


class UseRequest(_GearRequest, tag="use", frozen=True):
    patient: str


class WearRequest(_GearRequest, tag="wear", frozen=True):
    worn: bool


PlayersStat = Literal[
    "con", "save", "level", "speed", "ac", "spell_dc", "spell_attack", "poison", "advantage",
    "reduction", "resistance",
]  # fmt: skip
"""Those that are on a player's own sheet. The rest are the GM's to set, and may be secret."""


class StatsRequest(_Request, tag="stats", frozen=True):
    values: dict[PlayersStat, Annotated[int, Meta(ge=-20, le=9999)] | Poison | bool]


PlayerRequest = CastRequest | RouteRequest | UseRequest | WearRequest | StatsRequest


def requests_of(row: models.Character) -> list[PlayerRequest]:
    return msgspec.convert(row.requests, list[PlayerRequest]) if row.requests else []


def keep_requests(row: models.Character, requests: list[PlayerRequest]) -> None:
    """The caller holds the campaign's lock."""
    if requests != requests_of(row):
        row.requests = msgspec.to_builtins(requests)
        row.save(update_fields=["requests"])
