from typing import Any

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.migrations._upgrades import listed_requests


def list_requests(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    characters: Any = apps.get_model("campaigns", "Character")._base_manager
    for key, request in characters.filter(request__isnull=False).values_list("pk", "request"):
        characters.filter(pk=key).update(requests=listed_requests(request))
    # PostgreSQL will not alter a table while checks on its rows are pending.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0006_crowds_and_hurried_entries")]

    operations = [
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "map",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="campaigns.map",
                    ),
                ),
                (
                    "strokes",
                    models.JSONField(
                        default=list, help_text="Start, end, level, time and if ahead."
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="accept_gear",
            field=models.BooleanField(default=False, help_text="Gear requests need no GM."),
        ),
        migrations.AddField(
            model_name="campaign",
            name="screen_token",
            field=models.CharField(
                blank=True,
                help_text="In its screen’s link.",
                max_length=32,
                null=True,
                unique=True,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="requests",
            field=models.JSONField(default=list, help_text="What the player has asked of the GM."),
        ),
        migrations.RunPython(list_requests),
        migrations.RemoveField(model_name="character", name="request"),
    ]
