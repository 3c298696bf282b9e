"""Keeps a campaign's maps, and all that is on them, in each process between requests.

They change seldom, and a large map takes far longer to read than a page takes to draw.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock

import msgspec
from cachetools import LRUCache

from campaigns import models
from campaigns.core.storage.rows import survey_of, walls_of, zone_of
from rules.space.maps import Map, Zone
from rules.space.places import Place
from rules.space.survey import Survey
from rules.space.walls import Doors, Walls

# For all campaigns together. The most zones allowed take 50 MB, and a map full of walls 2 MB.
MOST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class Atlas:
    """Holds maps, and all that is on them, as of one `places_stamp`, which is never reused."""

    stamp: str = ""
    maps: dict[str, Map] = field(default_factory=dict)
    surveys: dict[str, Survey] = field(default_factory=dict)
    zones: dict[str, Zone] = field(default_factory=dict)
    zone_stamps: dict[str, str] = field(default_factory=dict)
    walls: dict[str, Walls] = field(default_factory=dict)
    wall_stamps: dict[str, str] = field(default_factory=dict)
    doors: dict[str, Doors] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)

    def estimated_bytes(self) -> int:
        rows = 1 + len(self.maps) + len(self.zones) + len(self.places)
        letters = sum(len(place.text) + len(place.notes) for place in self.places.values())
        corners = sum(len(zone.corners) for zone in self.zones.values())
        lines = sum(map(len, (*self.surveys.values(), *self.walls.values(), *self.doors.values())))
        return 2000 * rows + 140 * corners + 340 * lines + 2 * letters


_cache = LRUCache[str, Atlas](MOST_BYTES, getsizeof=Atlas.estimated_bytes)
_lock = Lock()


def atlas_of(campaign: models.Campaign) -> Atlas:
    """Returns the campaign's atlas, and rereads only the zones and walls that have changed."""
    if not campaign.places_stamp:
        return Atlas()
    with _lock:
        earlier = _cache.get(campaign.pk, Atlas())
    if earlier.stamp == campaign.places_stamp:
        return earlier
    maps = {
        row.pk: msgspec.convert(row, Map, from_attributes=True) for row in campaign.map_set.all()
    }
    rows = models.Survey.objects.filter(map__campaign=campaign.pk)
    atlas = Atlas(campaign.places_stamp, maps, {row.map_id: survey_of(row) for row in rows})
    _read_zones(campaign, atlas, earlier)
    _read_walls(campaign, atlas, earlier)
    for row in models.Place.objects.filter(map__campaign=campaign.pk):
        atlas.places[row.pk] = msgspec.convert(row.state, Place)
    # The cache refuses a value that is larger than the whole of it.
    with _lock, suppress(ValueError):
        _cache[campaign.pk] = atlas
    return atlas


def _read_zones(campaign: models.Campaign, atlas: Atlas, earlier: Atlas) -> None:
    stamps = atlas.zone_stamps
    stamps.update(campaign.zone_set.values_list("id", "stamp"))
    changed = [key for key, stamp in stamps.items() if earlier.zone_stamps.get(key) != stamp]
    known = dict(earlier.zones)
    for row in models.Zone.with_undone.filter(pk__in=changed).iterator(chunk_size=50):
        known[row.pk] = zone_of(row)
        stamps[row.pk] = row.stamp
    atlas.zones.update({key: known[key] for key in stamps})


def _read_walls(campaign: models.Campaign, atlas: Atlas, earlier: Atlas) -> None:
    for row in models.Walls.objects.filter(map__campaign=campaign.pk).defer("segments"):
        is_known = earlier.wall_stamps.get(row.pk) == row.stamp
        if segments := earlier.walls.get(row.pk) if is_known else walls_of(row.segments):
            atlas.walls[row.pk] = segments
        if row.doors:
            atlas.doors[row.pk] = msgspec.convert(row.doors, Doors)
        atlas.wall_stamps[row.pk] = row.stamp
