from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import JSONObject


def gather_numbers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    events = apps.get_model("campaigns", "Event").objects.filter(character__isnull=False)
    for mechanic, own in (("disease", "creep"), ("exhaustion", "exhaustion")):
        theirs = events.filter(entry__campaign__ruleset__mechanic=mechanic)
        theirs.update(numbers=JSONObject(con="con", **{own: own}))
    if schema_editor.connection.vendor == "postgresql":
        # A table cannot be altered while checks on its rows are put off.
        schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0004_columns_and_tracks")]

    operations = [
        migrations.AddField("event", "data_version", models.PositiveSmallIntegerField(default=1)),
        migrations.AddField(
            "event",
            "numbers",
            models.JSONField(default=dict, help_text="How the character stood just after it."),
        ),
        migrations.RunPython(gather_numbers),
        migrations.RemoveField("event", "con"),
        migrations.RemoveField("event", "creep"),
        migrations.RemoveField("event", "exhaustion"),
        migrations.AlterField("ruleset", "mechanic", models.CharField(max_length=16)),
        *(
            migrations.AlterField(
                model, "mechanic", models.CharField(default="exhaustion", max_length=16)
            )
            for model in ("gear", "spell")
        ),
    ]
