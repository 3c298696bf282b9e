"""Turns rows into the engine's values, and back.

Each value has one home: a column if it is named here, and otherwise the row's `state`.
So a new field of a character needs no code here.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec import structs

from campaigns import models
from campaigns.core.storage.records import Tracks, decode_character, encode_character, track_keys
from rules.engine.character import Character
from rules.engine.patch import Patch, Splice
from rules.mechanics.registry import mechanic_named
from rules.space.maps import Map, Zone
from rules.space.places import Place
from rules.space.survey import Stroke, Survey
from rules.space.walls import Doors, Segment, Walls

Model = TypeVar("Model", models.Character, models.Map, models.Zone)

_CHARACTER_COLUMNS = ("order", "presence", "foe", "crowd", "dead")
# The column of each stat that has one. A model's `save` is taken.
_STAT_COLUMNS = {
    "name": "name",
    "con": "con",
    "save": "save_bonus",
    "level": "level",
    "speed": "speed",
    "immune": "immune",
    "gms_own": "gms_own",
}
_STATS = "sheet"
"""A character's stat block is stored under this key."""
_MAP_COLUMNS = [name for name in Map.__struct_fields__ if name != "id"]
_PLAIN_ZONE_COLUMNS = [
    name for name in Zone.__struct_fields__ if name not in ("id", "map", "carrier", "centre")
]
_WRITTEN = {
    models.Character: [*_CHARACTER_COLUMNS, *_STAT_COLUMNS.values(), "state"],
    models.Map: _MAP_COLUMNS,
    models.Zone: [*_PLAIN_ZONE_COLUMNS, "map", "carrier", "centre_x", "centre_y", "stamp"],
}


def characters_of(
    campaign: models.Campaign, rows: Iterable[models.Character]
) -> dict[str, Character]:
    """Decodes the rows, so that those who walk together share one track."""
    records = [_character_record(row) for row in rows]
    tracks = Tracks()
    tracks.load(campaign.pk, track_keys(records))
    kind = mechanic_named(campaign.ruleset.mechanic).character_type
    return {record["id"]: decode_character(record, tracks, kind) for record in records}


def zone_of(row: models.Zone) -> Zone:
    record = {name: getattr(row, name) for name in _PLAIN_ZONE_COLUMNS}
    record.update(id=row.pk, map=row.map_id, carrier=row.carrier_id)
    if row.centre_x is not None:
        record["centre"] = row.centre_x, row.centre_y
    return msgspec.convert(record, Zone)


def survey_of(row: models.Survey) -> Survey:
    return msgspec.convert(row.strokes, Survey)


def walls_of(segments: object) -> Walls:
    return Walls(msgspec.convert(segments, list[Segment]))


def write(campaign: models.Campaign, patch: Patch) -> None:
    """Writes a patch. The campaign's own row is changed, and left for the caller to save."""
    campaign.state = msgspec.to_builtins(patch.campaign)
    campaign.clock = campaign.state.pop("clock", 0)
    if any((patch.maps, patch.zones, patch.surveys, patch.walls, patch.doors, patch.places)):
        campaign.places_stamp = models.random_id()
    tracks = Tracks()
    characters = [_character_row(campaign, c, tracks) for c in patch.characters.values() if c]
    maps = [models.Map(campaign=campaign, **structs.asdict(m)) for m in patch.maps.values() if m]
    zones = [_zone_row(campaign, zone) for zone in patch.zones.values() if zone]
    tracks.save(campaign.pk)
    _put(models.Character, characters, patch.characters)
    _put(models.Map, maps, patch.maps)
    _put(models.Zone, zones, patch.zones)
    _put_places(patch.places)
    for map_id, splice in patch.surveys.items():
        _splice_survey(map_id, splice)
    for map_id in patch.walls.keys() | patch.doors.keys():
        _splice_walls(map_id, patch, campaign.places_stamp)


def _character_record(row: models.Character) -> dict[str, Any]:
    record = row.state | {name: getattr(row, name) for name in ("id", *_CHARACTER_COLUMNS)}
    stats = {name: getattr(row, column) for name, column in _STAT_COLUMNS.items()}
    record[_STATS] = record.get(_STATS, {}) | stats
    return dict(record)


def _character_row(
    campaign: models.Campaign, character: Character, tracks: Tracks
) -> models.Character:
    state = encode_character(character, tracks)
    row = models.Character(campaign_id=campaign.pk, id=state.pop("id"))
    for name in _CHARACTER_COLUMNS:
        setattr(row, name, getattr(character, name))
        state.pop(name, None)
    for name, column in _STAT_COLUMNS.items():
        setattr(row, column, getattr(character.stats, name))
        state[_STATS].pop(name, None)
    row.state = state
    return row


def _zone_row(campaign: models.Campaign, zone: Zone) -> models.Zone:
    x, y = zone.centre or (None, None)
    return models.Zone(
        id=zone.id,
        campaign_id=campaign.pk,
        map_id=zone.map,
        carrier_id=zone.carrier,
        centre_x=x,
        centre_y=y,
        stamp=campaign.places_stamp,
        **{name: getattr(zone, name) for name in _PLAIN_ZONE_COLUMNS}
        | {"artifact": msgspec.to_builtins(zone.artifact)},
    )


def _put_places(changes: Mapping[str, Place | None]) -> None:
    if changes:
        models.Place.objects.filter(pk__in=changes).delete()
        models.Place.objects.bulk_create(
            models.Place(id=place.id, map_id=place.map, state=msgspec.to_builtins(place))
            for place in filter(None, changes.values())
        )


def _splice_survey(map_id: str, splice: Splice[Stroke]) -> None:
    row = models.Survey.objects.filter(map=map_id).first() or models.Survey(map_id=map_id)
    row.strokes = msgspec.to_builtins(splice.onto(survey_of(row)))
    if row.strokes:
        row.save()
    else:
        row.delete()


def _splice_walls(map_id: str, patch: Patch, stamp: str) -> None:
    """Writes walls and doors. Opening a door neither reads nor writes the many segments."""
    row, _ = models.Walls.objects.defer("segments").get_or_create(map_id=map_id)
    if map_id in patch.walls:
        row.segments = patch.walls[map_id].onto(walls_of(row.segments))
        row.stamp = stamp
    if map_id in patch.doors:
        row.doors = msgspec.to_builtins(patch.doors[map_id].onto(msgspec.convert(row.doors, Doors)))
    row.save()


def _put(model: type[Model], rows: Sequence[Model], changes: Mapping[str, object]) -> None:
    """Writes the rows. One that exists keeps the columns that are outside the game."""
    if rows:
        written = ["in_play", *_WRITTEN[model]]
        model.with_undone.bulk_create(
            rows, update_conflicts=True, unique_fields=["id"], update_fields=written
        )
    if removed := [key for key, value in changes.items() if value is None]:
        model.with_undone.filter(pk__in=removed).update(in_play=False)
