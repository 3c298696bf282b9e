"""Rewrites every record that an earlier release stored, so that the code reads only one format."""

from functools import cache
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, Q

from campaigns.migrations._upgrades import Journal, packed_track, upgrade_event

REWRITTEN = ("action", "before", "after", "ledger", "other_version")


def upgrade(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for campaign in list(apps.get_model("campaigns", "Campaign").objects.all()):
        upgrade_campaign(apps, campaign)
    events: Any = apps.get_model("campaigns", "Event").objects
    for event in events.filter(Q(data_version=1) | Q(kind="run")).iterator():
        stored = dict(event.data)
        upgrade_event(event.kind, event.data_version, event.data)
        if event.data != stored:
            event.save(update_fields=["data"])
    for version in apps.get_model("campaigns", "RulesetVersion").objects.iterator(chunk_size=50):
        version.data.pop("version", None)
        version.save(update_fields=["data"])


def upgrade_campaign(apps: Apps, campaign: Any) -> None:
    @cache
    def ruleset(key: str) -> Any:
        return apps.get_model("campaigns", "RulesetVersion").objects.get(pk=key).data

    def keep_track(track: Any) -> str:
        key, points = packed_track(track)
        campaign.tracks.get_or_create(key=key, defaults={"points": points})
        return key

    zones = {row.pk: zone_record(row) for row in campaign.zone_set.filter(in_play=True)}
    journal = Journal(ruleset, zones, keep_track)
    rows = campaign.entries.values("id", "version", "started", "undone", *REWRITTEN)
    all_events: Any = apps.get_model("campaigns", "Event").objects.order_by("position")
    for entry in rows.order_by("number").iterator(chunk_size=50):
        events = all_events.filter(entry=entry["id"], kind="exposure")
        settlings = events.values("kind", "at", "data", who=F("character"))
        journal.upgrade_entry(entry, settlings, undone=entry["undone"])
        campaign.entries.filter(pk=entry["id"]).update(**{name: entry[name] for name in REWRITTEN})
    for character in campaign.character_set.all():
        journal.upgrade_character(character.state)
        character.save(update_fields=["state"])


def zone_record(row: Any) -> Any:
    centre = None if row.centre_x is None else (row.centre_x, row.centre_y)
    return vars(row) | {"map": row.map_id, "carrier": row.carrier_id, "centre": centre}


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0011_undoing_tables_and_pictures")]

    operations = [migrations.RunPython(upgrade)]
