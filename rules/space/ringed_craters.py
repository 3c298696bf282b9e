"""Up to 0.7.0 a crater was stored as a zone for each ring. Those are still played ring by ring.
The pages show them as one crater, and the first edit stores it as one."""

import math
from collections.abc import Mapping
from itertools import takewhile
from typing import NamedTuple

from msgspec import structs

from rules.ruleset import Ruleset
from rules.space.hazards import RINGS, parts_of
from rules.space.places import Zone


class Whole(NamedTuple):
    zone: Zone
    rings: tuple[str, ...] = ()
    """The other stored zones that it stands for."""


def wholes(zones: Mapping[str, Zone], rules: Ruleset) -> dict[str, Whole]:
    """By id. Rings that the GM has moved or changed apart from their core stay apart."""
    found = {key: Whole(zone) for key, zone in zones.items()}
    for key, core in zones.items():
        keys = (f"{key[:-1]}{number}" for number in range(1, RINGS))
        others = tuple(takewhile(zones.__contains__, keys)) if key.endswith("0") else ()
        if others and (crater := _as_one([core, *(zones[other] for other in others)], rules)):
            found[key] = Whole(crater, others)
            for other in others:
                del found[other]
    return found


def _as_one(rings: list[Zone], rules: Ruleset) -> Zone | None:
    core = rings[0]
    if core.kind != "area" or core.spread or not core.centre:
        return None
    # Revealing a crater used to reveal only its core. Any other mixture was meant.
    if {ring.revealed for ring in rings[1:]} not in ({""}, {core.revealed}):
        return None
    crater = structs.replace(core, spread="crater", radius=rings[-1].radius)
    parts = parts_of(crater, rules, 0)
    is_intact = len(parts) == len(rings) and all(map(_is_alike, parts, rings))
    return crater if is_intact else None


def _is_alike(part: Zone, ring: Zone) -> bool:
    own = {name: getattr(ring, name) for name in ("id", "name", "revealed", "radius")}
    return math.isclose(part.radius, ring.radius) and structs.replace(part, **own) == ring
