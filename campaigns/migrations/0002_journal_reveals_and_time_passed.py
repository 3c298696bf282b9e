from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from campaigns.migrations._upgrades import add_shown


def upgrade(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    shown = {}
    for model, field in (("Map", "shared"), ("Zone", "revealed")):
        for row in apps.get_model("campaigns", model).objects.all():
            shown[row.pk] = {field: getattr(row, field)}
            if row.state:
                row.state.update(shown[row.pk])
                row.save(update_fields=["state"])
    for entry in apps.get_model("campaigns", "Entry").objects.iterator(chunk_size=200):
        add_shown(entry.action, [entry.before, entry.after], shown)
        table = entry.after["table"]
        entry.ended = table.get("clock", 0)
        entry.left = (table.get("until") or entry.ended) - entry.ended
        entry.save(update_fields=["action", "before", "after", "ended", "left"])


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]

    operations = [
        migrations.AlterModelManagers(name="user", managers=[]),
        migrations.AddField(
            model_name="entry", name="ended", field=models.BigIntegerField(default=0)
        ),
        migrations.AddField(
            model_name="entry",
            name="left",
            field=models.BigIntegerField(
                default=0, help_text="Rounds that it left to be continued."
            ),
        ),
        migrations.RunPython(upgrade),
        migrations.RemoveField(model_name="map", name="shared"),
        migrations.RemoveField(model_name="zone", name="revealed"),
    ]
