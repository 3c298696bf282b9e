"""Chooses a land's places, each on a hex that can be reached and that suits its text."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
import shapely

from campaigns.wasteland.land import FRAME, GRID, IMPASSABLE, SLOW, WIDTH, Land
from campaigns.wasteland.tables import SKETCHES, Sketch
from rules.space.hexes import centre_of
from rules.space.maps import Point

REACH = GRID.grid / 4
_APART = 1.9 * GRID.grid
_ROLES = ("shelter", "taint", "loot", "monster", "shelter", "plain", "taint", "plain")
"""A land has the first six of these, or more."""
_FEWEST = 6
_STRIDE = GRID.grid / 2
_PROBES = product(np.arange(0, WIDTH, _STRIDE).tolist(), np.arange(0, 1, _STRIDE).tolist())
_CENTRES = sorted({centre_of(GRID, probe) for probe in _PROBES})


class Pinned(NamedTuple):
    sketch: Sketch
    at: Point


def pins_of(land: Land) -> list[Pinned]:
    """Returns the start, the goal and then the others."""
    chance = Random(f"{land.seed}/places")
    pinned = [
        Pinned(chance.choice(SKETCHES.starts), land.start),
        Pinned(chance.choice(SKETCHES.goals), land.goal),
    ]
    roles = list(_ROLES[: chance.randint(_FEWEST, len(_ROLES))])
    chance.shuffle(roles)
    open_ground = _open_ground(land)
    for setting, ground in _settings(land, chance):
        suited = shapely.contains_xy(ground & open_ground, np.array(_CENTRES))
        spots = [centre for centre, is_suited in zip(_CENTRES, suited, strict=True) if is_suited]
        spots = [at for at in spots if all(math.dist(at, pin.at) > _APART for pin in pinned)]
        taken = {pin.sketch for pin in pinned}
        unused = [one for one in SKETCHES.others if one.setting == setting and one not in taken]
        fitting = (one for role in roles for one in unused if one.role == role)
        if spots and (sketch := next(fitting, None)):
            pinned.append(Pinned(sketch, chance.choice(spots)))
            roles.remove(sketch.role)
    return pinned


def _open_ground(land: Land) -> shapely.Geometry:
    """Returns the dry ground that can be reached from the start, clear of every crater."""
    pieces = shapely.get_parts(FRAME - land.ground_of(*IMPASSABLE).buffer(REACH))
    reached = min(pieces, key=shapely.Point(land.start).distance)
    craters = shapely.union(land.ground_of("crater"), land.blast.outline).buffer(0.035)
    streams = shapely.union_all(land.streams).buffer(0.008)
    unfit = shapely.union_all([craters, streams, land.title_box.buffer(REACH)])
    return (reached & FRAME.buffer(-0.05)) - unfit


def _settings(land: Land, chance: Random) -> Iterator[tuple[str, shapely.Geometry]]:
    """Yields each setting with its ground, twice over. Each of the two ways gets a place first."""
    built = land.ruin.outline
    plain = FRAME - shapely.union(built, land.ground_of(*SLOW))
    ways = {land.ruin.kind: built, "trail": land.trail.line.buffer(0.03) & plain}
    others: dict[str, shapely.Geometry] = {
        "highway": land.highway.line.buffer(0.03) & plain,
        "open": plain - land.ground_of(*IMPASSABLE).buffer(0.06),
        **{kind: land.ground_of(kind).buffer(0.05) & plain for kind in IMPASSABLE},
        **{kind: land.ground_of(kind) for kind in SLOW},
    }
    yield from [*ways.items(), *chance.sample(list(others.items()), len(others))] * 2
