"""These are the things that a player can ask. They are outside the game, so undo keeps answers.

They are stored in a character's row and in archives, so their kinds and fields never change.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from campaigns import models
from rules.engine.character import Poison
from rules.space.maps import Point

MOST_REQUESTS = 8
"""One character has at most this many at a time, answered or not."""
MOST_STOPS = 50

Lapse = Literal["dead", "away", "moved", "no-item", "no-patient", "no-spell", "already-so"]
"""A lapse says how the game has overtaken a request."""


class Grant(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    entry: str
    """This is the id of the entry that carried the request out."""
    undone: bool = False
    withdrawn: bool = False
    """Its player withdrew the request while that entry was being kept from them."""
    automatic: bool = False
    """It went through without the GM."""


class _Request(
    Struct,
    frozen=True,
    kw_only=True,
    tag_field="kind",
    forbid_unknown_fields=True,
    omit_defaults=True,
):
    """Once it is granted, is declined or has lapsed, it is kept to tell its player so."""

    granted: Grant | None = None
    declined: bool = False
    lapsed: Lapse | None = None
    dismissed: bool = False
    """Its player has put away the news of a lapse that Undo can still take back."""

    @property
    def is_waiting(self) -> bool:
        return not (self.granted or self.declined or self.lapsed)

    @property
    def topic(self) -> str:
        """A character has at most one request on each topic."""
        return str(self.__struct_config__.tag)


class CastRequest(_Request, tag="cast", frozen=True):
    spell: str
    name: str
    note: str

    @property
    def topic(self) -> str:
        return self.spell


class RouteRequest(_Request, tag="route", frozen=True):
    map: str
    path: Annotated[tuple[Point, ...], Meta(min_length=2, max_length=MOST_STOPS + 1)]
    """It starts where the character stood. The request lapses if they are no longer there."""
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
    "tireless", "reduction", "resistance", "treat_bonus", "treat_ranks",
]  # fmt: skip
"""These are on a player's own sheet. The rest are the GM's to set, and may be secret."""


class StatsRequest(_Request, tag="stats", frozen=True):
    values: dict[PlayersStat, Annotated[int, Meta(ge=-20, le=9999)] | Poison | bool]


PlayerRequest = CastRequest | RouteRequest | UseRequest | WearRequest | StatsRequest


def requests_of(row: models.Character) -> list[PlayerRequest]:
    return msgspec.convert(row.requests, list[PlayerRequest]) if row.requests else []


def keep_requests(row: models.Character, requests: list[PlayerRequest]) -> None:
    """Stores them. Here and below, the caller holds the campaign's lock."""
    if requests != requests_of(row):
        row.requests = msgspec.to_builtins(requests)
        row.save(update_fields=["requests"])


def change_request(row: models.Character, topic: str, **changes: object) -> None:
    changed = [replace(one, **changes) if one.topic == topic else one for one in requests_of(row)]
    keep_requests(row, changed)


def remove_request(row: models.Character, topic: str) -> None:
    keep_requests(row, [request for request in requests_of(row) if request.topic != topic])
