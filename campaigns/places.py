"""A campaign's maps and all that is on them, which each process keeps between requests.

They change seldom, and a large board takes far longer to read than a page takes to draw.
"""

from collections import OrderedDict
from dataclasses import dataclass, field
from threading import Lock

from campaigns import models
from campaigns.rows import doors_of, map_of, survey_of, walls_of, zone_of
from rules.space.places import Map, Zone
from rules.space.survey import Survey
from rules.space.walls import Doors, Walls

MOST_BYTES = 64 * 2**20
"""For all campaigns together. The most zones that play allows take 50 MB, and a map full of
walls 2 MB."""
_BYTES_A_CORNER, _BYTES_A_STROKE, _BYTES_A_ROW = 140, 340, 2000


@dataclass(frozen=True)
class Places:
    stamp: str = ""
    """The campaign's `places_stamp`, which is never used twice."""
    maps: dict[str, Map] = field(default_factory=dict)
    zones: dict[str, Zone] = field(default_factory=dict)
    zone_stamps: dict[str, str] = field(default_factory=dict)
    surveys: dict[str, Survey] = field(default_factory=dict)
    walls: dict[str, Walls] = field(default_factory=dict)
    wall_stamps: dict[str, str] = field(default_factory=dict)
    doors: dict[str, Doors] = field(default_factory=dict)
    size: int = 0
    """An estimate, in bytes."""


_kept: OrderedDict[str, Places] = OrderedDict()
"""One for each campaign, the least recently used first."""
_lock = Lock()


def places_of(campaign: models.Campaign) -> Places:
    if not campaign.places_stamp:
        return Places()
    with _lock:
        kept = _kept.get(campaign.pk, Places())
        if kept.stamp == campaign.places_stamp:
            _kept.move_to_end(campaign.pk)
            return kept
    places = _read(campaign, kept)
    _keep(campaign.pk, places)
    return places


def _read(campaign: models.Campaign, earlier: Places) -> Places:
    """Only the zones and walls that have changed since `earlier` are read whole."""
    maps = {row.pk: map_of(row) for row in campaign.map_set.all()}
    stamps = dict(campaign.zone_set.values_list("id", "stamp"))
    changed = [key for key, stamp in stamps.items() if earlier.zone_stamps.get(key) != stamp]
    known = dict(earlier.zones)
    for row in models.Zone.with_undone.filter(pk__in=changed).iterator(chunk_size=50):
        known[row.pk], stamps[row.pk] = zone_of(row), row.stamp
    zones = {key: known[key] for key in stamps}
    corners = sum(len(zone.corners) for zone in zones.values())
    size = corners * _BYTES_A_CORNER + (1 + len(maps) + len(zones)) * _BYTES_A_ROW
    rows = models.Survey.objects.filter(map__campaign=campaign.pk)
    surveys = {row.map_id: survey_of(row) for row in rows}
    size += sum(map(len, surveys.values())) * _BYTES_A_STROKE
    walls, wall_stamps, doors = _read_walls(campaign, earlier)
    size += sum(map(len, (*walls.values(), *doors.values()))) * _BYTES_A_STROKE
    return Places(
        campaign.places_stamp, maps, zones, stamps, surveys, walls, wall_stamps, doors, size
    )


def _read_walls(
    campaign: models.Campaign, earlier: Places
) -> tuple[dict[str, Walls], dict[str, str], dict[str, Doors]]:
    walls, stamps, doors = {}, {}, {}
    for row in models.Walls.objects.filter(map__campaign=campaign.pk).defer("segments"):
        is_known = earlier.wall_stamps.get(row.pk) == row.stamp
        if segments := earlier.walls.get(row.pk) if is_known else walls_of(row.segments):
            walls[row.pk] = segments
        if row.doors:
            doors[row.pk] = doors_of(row.doors)
        stamps[row.pk] = row.stamp
    return walls, stamps, doors


def _keep(campaign_id: str, places: Places) -> None:
    with _lock:
        _kept[campaign_id] = places
        _kept.move_to_end(campaign_id)
        size = sum(one.size for one in _kept.values())
        while size > MOST_BYTES:
            size -= _kept.popitem(last=False)[1].size
