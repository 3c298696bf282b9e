"""Zones as they lie on a map just now, for drawing, planning and detecting."""

from functools import lru_cache

import numpy as np
import shapely
from msgspec import structs

from rules.engine.state import World
from rules.space.places import Point, Zone
from rules.space.shadows import Shade, lit_shape

# This holds the cache under 10 MB.
_MOST_SEGMENTS_KEPT = 500


def placed(zone: Zone, world: World) -> Zone:
    """Returns a carried source as if it were drawn where its carrier stands, if anywhere."""
    carrier = world.characters.get(zone.carrier or "")
    if not carrier or carrier.presence != "present":
        return zone
    place = carrier.position(world.campaign.clock)
    return structs.replace(zone, carrier=None, map=place.map, centre=place.at) if place else zone


def lit_by(zone: Zone, walls: Shade) -> shapely.Geometry | None:
    """Returns the ground that a drawn source reaches, or None if that is its whole circle."""
    return seen_from(zone.centre, zone.radius, walls) if zone.is_shaded and zone.centre else None


def seen_from(centre: Point, radius: float, walls: Shade) -> shapely.Geometry | None:
    """Returns the ground that is in sight within the radius, or None if no wall is near."""
    segments = walls.near(centre, margin=radius) if walls and radius else ()
    if not len(segments):
        return None
    work_out = _lit if len(segments) <= _MOST_SEGMENTS_KEPT else _lit.__wrapped__
    return work_out(np.asarray(segments).tobytes(), centre, radius)


@lru_cache(maxsize=256)
def _lit(segments: bytes, centre: Point, radius: float) -> shapely.Geometry:
    return lit_shape(np.frombuffer(segments).reshape(-1, 2, 2), centre, radius)
