"""Exports a campaign: the whole of it as an archive, or its journal as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.db.models import F, Q, QuerySet

from campaigns import models
from campaigns.archive import format, map_pictures
from campaigns.core.commit import kits
from campaigns.core.commit.transactions import snapshot
from campaigns.core.presenters.phrases import plain
from campaigns.core.registry import display_of, gm_phrase
from campaigns.core.scene import Scene, rules_at, world_of
from campaigns.core.storage.history import HEAVY_FIELDS, with_events
from campaigns.core.storage.records import Record, Tracks, encode_character, unpack
from campaigns.journal.entries import entry_title, name_in
from campaigns.maps.swaps import spare_of
from rules.units.clock import format_clock

CSV_HEADER = ("Entry", "Game time", "Action", "Character", "Kind", "Working")
CSV_CHUNK = 2**16
Cell = str | int | None
# A formula, or what would be taken for a number, date or truth value.
_NOT_READ_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠]|[\t\r\n]|([\d\W_e]*\d[\d\W]*|true|false)$", re.I
)


def export_campaign(campaign_id: str, target: IO[bytes]) -> None:
    with snapshot(), ZipFile(target, "w", ZIP_DEFLATED) as archive:
        campaign = models.Campaign.objects.select_related("ruleset").get(pk=campaign_id)
        for name, record in (
            (format.MANIFEST, format.ARCHIVE.manifest),
            (format.CAMPAIGN, _campaign(campaign)),
        ):
            archive.writestr(name, msgspec.json.encode(record))
        map_pictures.write(campaign, archive)
        with archive.open(format.JOURNAL, "w", force_zip64=True) as member:
            for entry, events in with_events(campaign.entries.all()):
                member.write(msgspec.json.encode(_entry(entry, events)) + b"\n")
        with archive.open(format.TRACKS, "w", force_zip64=True) as member:
            for key, points in campaign.tracks.values_list("key", "points").iterator(chunk_size=10):
                member.write(msgspec.json.encode(format.Track(key, unpack(points))) + b"\n")


def _campaign(campaign: models.Campaign) -> Record:
    tracks = Tracks()
    world = world_of(campaign)
    held = {item.key for character in world.with_offstage for item in character.gear}
    held |= {zone.artifact.key for zone in world.zones.values() if zone.artifact}
    known = models.Spell.objects.filter(casters__campaign=campaign)
    states = {key: encode_character(one, tracks) for key, one in world.characters.items()}
    characters = models.Character.with_undone.filter(campaign=campaign).prefetch_related("spells")
    zones = models.Zone.with_undone.filter(campaign=campaign).only("notes")
    return {
        "settings": _columns(campaign, format.Settings),
        "table": world.campaign,
        "version": campaign.ruleset.version_id,
        "held_version": campaign.held_version_id,
        "versions": _versions(campaign),
        "spells": _items(campaign.spells.all(), known),
        "gear": _items(campaign.gear.all(), models.Gear.objects.filter(pk__in=held)),
        "borrowed_gear": kits.borrowed_by(campaign),
        "characters": {
            row.pk: _columns(
                row,
                format.Character,
                state=states.get(row.pk),
                known=[s.pk for s in row.spells.all()],
            )
            for row in characters
        },
        "maps": {
            row.pk: _columns(
                row,
                format.Map,
                state=world.maps.get(row.pk),
                has_picture=bool(row.picture),
                survey=world.surveys.get(row.pk, ()),
                walls=world.walls.get(row.pk, ()),
                doors=world.doors.get(row.pk, ()),
                spare_walls=spare_of(row.pk),
            )
            for row in models.Map.with_undone.filter(campaign=campaign)
        },
        "zones": {
            row.pk: _columns(row, format.Zone, state=world.zones.get(row.pk)) for row in zones
        },
        "places": world.places,
        "entries": campaign.entries.count(),
        "passages": [_columns(row, format.Passage) for row in campaign.passages.all()],
        "swaps": _swaps(campaign),
    }


def _swaps(campaign: models.Campaign) -> list[Record]:
    rows = models.Swap.objects.filter(map__campaign=campaign).annotate(number=F("entry__number"))
    return [
        _columns(
            row,
            format.Swap,
            entry=row.number,
            map=row.map_id,
            has_picture=None if row.picture is None else bool(row.picture),
        )
        for row in rows.order_by("number")
    ]


def _versions(campaign: models.Campaign) -> Record:
    named = Q(pk__in=campaign.entries.values("version")) | Q(pk=campaign.ruleset.version_id)
    named |= Q(pk__in=campaign.entries.values("other_version")) | Q(pk=campaign.version_id)
    return {
        row.pk: _columns(
            row,
            format.Version,
            rules=row.data,
            built_in=row.ruleset.built_in if row.ruleset else None,
            own=row.ruleset_id == campaign.ruleset_id,
        )
        for row in models.RulesetVersion.objects.filter(named).select_related("ruleset")
    }


def _items(ticked: QuerySet[Any], in_use: QuerySet[Any]) -> Record:
    return {
        row.pk: _columns(row, format.CatalogueItem, ticked=rows is ticked)
        for rows in (in_use, ticked)
        for row in rows
    }


def _entry(entry: models.Entry, events: list[models.Event]) -> Record:
    records = [_columns(event, format.Event, who=event.character_id) for event in events]
    return _columns(
        entry,
        format.Entry,
        version=entry.version_id,
        other_version=entry.other_version_id,
        events=records,
    )


def _columns(row: object, shape: type[msgspec.Struct], **given: object) -> Record:
    return {
        name: given[name] if name in given else getattr(row, name)
        for name in shape.__struct_encode_fields__
    }


def journal_csv(scene: Scene) -> Iterator[str]:
    """Yields the journal, with a row for each event and one for an action that had none."""
    buffer = io.StringIO()
    # Without this mark, Excel does not read the file as UTF-8.
    buffer.write("\ufeff")
    writer = csv.writer(buffer)
    writer.writerow([*CSV_HEADER, *display_of(scene.rules).journal.columns])
    for row in _csv_rows(scene):
        writer.writerow(map(_as_text, row))
        if buffer.tell() > CSV_CHUNK:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _csv_rows(scene: Scene) -> Iterator[tuple[Cell, ...]]:
    in_force = scene.campaign.entries.filter(number__lte=scene.campaign.cursor, undone=False)
    keys = display_of(scene.rules).journal.columns.values()
    for entry, events in with_events(in_force.defer(*HEAVY_FIELDS)):
        title = entry_title(scene, entry)
        rules = rules_at(entry.version_id)
        if not events:
            yield entry.number, format_clock(entry.started), title, "", "", "", *("" for _ in keys)
        for event in (row.typed for row in events):
            who = name_in(scene, event)
            words = plain(gm_phrase(rules, event))
            numbers = map(event.numbers.get, keys)
            when = format_clock(event.at)
            yield entry.number, when, title, who, event.kind, words, *numbers


def _as_text(cell: Cell) -> Cell:
    return f"'{cell}" if isinstance(cell, str) and _NOT_READ_AS_TEXT.match(cell) else cell
