from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0012_records_in_one_format")]

    operations = [
        migrations.RemoveField("campaign", "state_version"),
        migrations.RemoveField("character", "state_version"),
        migrations.RemoveField("entry", "action_version"),
        migrations.RemoveField("event", "data_version"),
        migrations.AlterField(
            "entry",
            "ledger",
            models.JSONField(default=dict, help_text="Its journeys, and its exposure by origin."),
        ),
    ]
