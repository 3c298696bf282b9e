"""A place is a named point on a map, with a reach within which the party has arrived."""

import math
from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, structs

from rules.space.geometry import HAIR
from rules.space.maps import Point, Spot, Zone

ProvisionKind = Literal["water", "food"]
PLACE_GONE = "That place is no longer in this campaign."


class Provision(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A provision is the water or the food that a place has."""

    kind: ProvisionKind
    level: str | None = None
    """It is None if the provision is clean."""
    rounds: int = 0
    """Whoever takes it in is exposed for this long."""
    tested: bool = False
    """The players then know its level."""


class Link(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A link is the way from a place to one on another map."""

    target: str
    rounds: int = 0


class Place(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    id: str
    name: str
    """No other place on its map has this name."""
    map: str
    at: Point
    reach: float
    text: str = ""
    """The GM reads this aloud."""
    notes: str = ""
    """Only the GM reads these."""
    shelter: bool = False
    provisions: tuple[Provision, ...] = ()
    link: Link | None = None
    visited: bool = False
    revealed: bool = False
    """The GM has put it on the players' map before they found it."""

    @property
    def spot(self) -> Spot:
        return Spot(self.map, self.at)

    @property
    def is_known(self) -> bool:
        return self.visited or self.revealed

    @property
    def ground(self) -> Zone:
        """Returns the circle of its reach, which has the place's own id."""
        return Zone(self.id, self.name, map=self.map, centre=self.at, radius=self.reach)

    @property
    def as_shelter(self) -> Zone:
        return structs.replace(
            self.ground, kind="shelter", revealed="level" if self.is_known else ""
        )

    def provision(self, kind: ProvisionKind) -> Provision | None:
        return next((one for one in self.provisions if one.kind == kind), None)

    def with_levels(self, levels: Mapping[str, str]) -> "Place":
        """Returns it with each taint at the level that it maps to. A key not named stays."""
        provisions = tuple(
            structs.replace(one, level=levels.get(one.level, one.level)) if one.level else one
            for one in self.provisions
        )
        return structs.replace(self, provisions=provisions)

    def holds(self, spot: Spot | None) -> bool:
        if not spot or spot.map != self.map:
            return False
        return math.dist(spot.at, self.at) <= self.reach + HAIR
