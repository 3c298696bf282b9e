"""Writing a campaign's archive."""

import shutil
from contextlib import ExitStack, suppress
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.db.models import Q, QuerySet

from campaigns import models, pictures
from campaigns.archive import format
from campaigns.archive.journal import with_events
from campaigns.queries import world_of
from campaigns.snapshots import snapshot

Record = dict[str, Any]


def export_campaign(campaign_id: str, target: IO[bytes]) -> None:
    with snapshot(), ExitStack() as stack, ZipFile(target, "w", ZIP_DEFLATED) as archive:
        campaign = models.Campaign.objects.select_related("ruleset").get(pk=campaign_id)
        drawn = _open_pictures(campaign, stack)
        for name, record in (
            (format.MANIFEST, format.Manifest(format.FORMAT, format.VERSION)),
            (format.CAMPAIGN, _campaign(campaign, set(drawn))),
        ):
            archive.writestr(name, msgspec.json.encode(record))
        for map_id, picture in drawn.items():
            with archive.open(format.picture_member(map_id), "w") as member:
                shutil.copyfileobj(picture, member)
        with archive.open(format.JOURNAL, "w", force_zip64=True) as member:
            for entry, events in with_events(campaign.entries.all()):
                member.write(msgspec.json.encode(_entry(entry, events)) + b"\n")


def _open_pictures(campaign: models.Campaign, stack: ExitStack) -> dict[str, IO[bytes]]:
    """All at once, since an open file outlasts being replaced."""
    opened: dict[str, IO[bytes]] = {}
    for map_id, name in campaign.map_set.exclude(picture="").values_list("id", "picture"):
        # A picture that the disk has lost must not hold the rest of the campaign hostage.
        with suppress(FileNotFoundError):
            opened[map_id] = stack.enter_context(pictures.path_of(name).open("rb"))
    return opened


def _campaign(campaign: models.Campaign, drawn: set[str]) -> Record:
    world = world_of(campaign)
    held = {item.key for character in world.everyone for item in character.gear}
    known = models.Spell.objects.filter(casters__campaign=campaign)
    return {
        "settings": _columns(campaign, format.Settings),
        "table": world.campaign,
        "version": campaign.ruleset.version_id,
        "versions": _versions(campaign),
        "spells": _items(campaign.spells.all(), known),
        "gear": _items(campaign.gear.all(), models.Gear.objects.filter(pk__in=held)),
        "characters": {
            row.pk: _columns(row, format.Character, known=[s.pk for s in row.spells.all()])
            for row in campaign.character_set.prefetch_related("spells")
        },
        "maps": {
            row.pk: _columns(row, format.Map, has_picture=row.pk in drawn)
            for row in campaign.map_set.all()
        },
        "zones": {row.pk: _columns(row, format.Zone) for row in campaign.zone_set.all()},
        "entries": campaign.entries.count(),
    }


def _versions(campaign: models.Campaign) -> Record:
    named = Q(pk__in=campaign.entries.values("version")) | Q(pk=campaign.ruleset.version_id)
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
    return _columns(entry, format.Entry, version=entry.version_id, events=records)


def _columns(row: object, shape: type[msgspec.Struct], **given: object) -> Record:
    return {
        name: given[name] if name in given else getattr(row, name)
        for name in shape.__struct_fields__
    }
