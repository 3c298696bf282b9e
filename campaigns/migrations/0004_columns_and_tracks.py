"""Gives characters, maps and zones real columns, and stores each walk's track once.

It names every stored key itself, since the engine's types will move on.
"""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.migrations._upgrades import packed_track

STAT_COLUMNS = {
    "name": "name",
    "con": "con",
    "save": "save_bonus",
    "level": "level",
    "speed": "speed",
    "immune": "immune",
}
CHARACTER_COLUMNS = ("order", "presence", "foe", "dead")
MAP_COLUMNS = ("name", "width", "height", "grid", "unit", "shared")
ZONE_COLUMNS = (
    "name", "kind", "level", "corners", "radius", "creature_save", "barrier", "on", "starts",
    "ends", "revealed",
)  # fmt: skip


def fill_columns(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for name, fill in (("Character", fill_character), ("Map", fill_map), ("Zone", fill_zone)):
        rows = apps.get_model("campaigns", name).objects
        for key in list(rows.values_list("pk", flat=True)):
            row = rows.get(pk=key)
            if row.state:
                fill(apps, row)
            else:
                row.in_play, row.state = False, {}
            row.save()
    if schema_editor.connection.vendor == "postgresql":
        # It cannot alter a table while checks of its foreign keys are still put off.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        schema_editor.execute("SET CONSTRAINTS ALL DEFERRED")


def fill_character(apps: Apps, row: Any) -> None:
    del row.state["id"]
    move(row.state, row, CHARACTER_COLUMNS)
    for name, column in STAT_COLUMNS.items():
        if name in row.state["sheet"]:
            setattr(row, column, row.state["sheet"].pop(name))
    if walk := row.state.get("walk"):
        walk["track"], points = packed_track(walk["track"])
        apps.get_model("campaigns", "Track").objects.get_or_create(
            campaign_id=row.campaign_id, key=walk["track"], defaults={"points": points}
        )


def fill_map(apps: Apps, row: Any) -> None:
    move(row.state, row, MAP_COLUMNS)
    row.state = {}


def fill_zone(apps: Apps, row: Any) -> None:
    move(row.state, row, ZONE_COLUMNS)
    row.centre_x, row.centre_y = row.state.get("centre") or (None, None)
    row.carrier_id = row.state.get("carrier")
    # Nothing reads the map of a carried source, and an import did not check it.
    maps = apps.get_model("campaigns", "Map").objects.filter(campaign=row.campaign_id)
    row.map = maps.filter(pk=row.state.get("map")).first()
    row.state = {}


def move(state: dict[str, Any], row: Any, names: tuple[str, ...]) -> None:
    """A key that was left out had its default, which is also the column's."""
    for name in names:
        if name in state:
            setattr(row, name, state.pop(name))


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0003_receipt_made")]

    operations = [
        migrations.AddField(
            "campaign", "state_version", models.PositiveSmallIntegerField(default=1)
        ),
        migrations.AddField(
            "character",
            "con",
            models.IntegerField(default=10, help_text="The full score, before any damage."),
        ),
        migrations.AddField("character", "dead", models.BooleanField(default=False)),
        migrations.AddField("character", "foe", models.BooleanField(default=False)),
        migrations.AddField("character", "immune", models.BooleanField(default=False)),
        migrations.AddField(
            "character",
            "in_play",
            models.BooleanField(default=True, help_text="Off once it is deleted or undone."),
        ),
        migrations.AddField("character", "level", models.IntegerField(null=True)),
        migrations.AddField(
            "character", "name", models.CharField(default=""), preserve_default=False
        ),
        migrations.AddField(
            "character",
            "order",
            models.BigIntegerField(default=0, help_text="Their place in the party’s list."),
        ),
        migrations.AddField(
            "character",
            "presence",
            models.CharField(
                choices=[("present", "Present"), ("absent", "Absent"), ("archived", "Archived")],
                default="present",
                max_length=8,
            ),
        ),
        migrations.AddField("character", "save_bonus", models.BigIntegerField(default=0)),
        migrations.AddField(
            "character", "speed", models.IntegerField(help_text="Feet a round.", null=True)
        ),
        migrations.AddField(
            "character", "state_version", models.PositiveSmallIntegerField(default=1)
        ),
        migrations.AddField("entry", "action_version", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField(
            "map", "grid", models.FloatField(default=0, help_text="The side of a square, in feet.")
        ),
        migrations.AddField("map", "height", models.FloatField(default=0, help_text="In feet.")),
        migrations.AddField(
            "map",
            "in_play",
            models.BooleanField(default=True, help_text="Off once it is deleted or undone."),
        ),
        migrations.AddField("map", "name", models.CharField(default=""), preserve_default=False),
        migrations.AddField(
            "map",
            "shared",
            models.BooleanField(default=False, help_text="Whether players can open it."),
        ),
        migrations.AddField(
            "map",
            "unit",
            models.CharField(
                choices=[("ft", "Feet"), ("m", "Metres"), ("mi", "Miles"), ("km", "Kilometres")],
                default="ft",
                help_text="How distances are read out.",
                max_length=2,
            ),
        ),
        migrations.AddField("map", "width", models.FloatField(default=0, help_text="In feet.")),
        migrations.AddField(
            "zone",
            "barrier",
            models.BooleanField(default=False, help_text="Whether it blocks detecting spells."),
        ),
        migrations.AddField(
            "zone",
            "carrier",
            models.ForeignKey(
                null=True,
                on_delete=models.CASCADE,
                related_name="sources",
                to="campaigns.character",
            ),
        ),
        migrations.AddField("zone", "centre_x", models.FloatField(null=True)),
        migrations.AddField("zone", "centre_y", models.FloatField(null=True)),
        migrations.AddField(
            "zone",
            "corners",
            models.JSONField(default=list, help_text="In feet from the map’s top left."),
        ),
        migrations.AddField(
            "zone",
            "creature_save",
            models.BigIntegerField(help_text="If the source is a creature.", null=True),
        ),
        migrations.AddField(
            "zone",
            "ends",
            models.BigIntegerField(help_text="On the game clock, in rounds.", null=True),
        ),
        migrations.AddField(
            "zone",
            "in_play",
            models.BooleanField(default=True, help_text="Off once it is deleted or undone."),
        ),
        migrations.AddField(
            "zone",
            "kind",
            models.CharField(
                choices=[
                    ("area", "Area"),
                    ("source", "Source"),
                    ("shelter", "Shelter"),
                    ("wall", "Wall"),
                    ("slow", "Slow ground"),
                ],
                default="area",
                max_length=8,
            ),
        ),
        migrations.AddField(
            "zone",
            "level",
            models.CharField(help_text="The key of a level in the ruleset.", null=True),
        ),
        migrations.AddField(
            "zone",
            "map",
            models.ForeignKey(
                null=True, on_delete=models.CASCADE, related_name="zones", to="campaigns.map"
            ),
        ),
        migrations.AddField("zone", "name", models.CharField(default=""), preserve_default=False),
        migrations.AddField("zone", "on", models.BooleanField(default=True, verbose_name="switched on")),
        migrations.AddField("zone", "radius", models.FloatField(default=0, help_text="In feet.")),
        migrations.AddField(
            "zone",
            "revealed",
            models.CharField(
                blank=True,
                choices=[("", "Nothing"), ("outline", "Outline"), ("level", "Outline and level")],
                help_text="What the players’ map shows of it.",
                max_length=8,
            ),
        ),
        migrations.AddField(
            "zone",
            "stamp",
            models.CharField(
                blank=True,
                help_text="The campaign’s places stamp when it last changed.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            "zone",
            "starts",
            models.BigIntegerField(help_text="On the game clock, in rounds.", null=True),
        ),
        migrations.AlterField(
            "campaign",
            "state",
            models.JSONField(default=dict, help_text="Its options, running spells and time left."),
        ),
        migrations.CreateModel(
            name="Track",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(help_text="A digest of its points.", max_length=32)),
                (
                    "points",
                    models.BinaryField(
                        help_text="Time, x and y of each, as little-endian doubles."
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=models.CASCADE,
                        related_name="tracks",
                        to="campaigns.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="one_track_each")
                ]
            },
        ),
        migrations.RunPython(fill_columns),
        migrations.RemoveField("map", "state"),
        migrations.RemoveField("zone", "state"),
        migrations.AlterField(
            "character",
            "state",
            models.JSONField(default=dict, help_text="All else that the engine keeps about them."),
        ),
    ]
