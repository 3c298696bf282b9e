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
        migrations.AlterField(
            "character",
            "developed",
            models.BigIntegerField(
                null=True,
                help_text="The last entry that their medical record shows in a hidden campaign.",
            ),
        ),
        migrations.AlterField("character", "foe", models.BooleanField("monster", default=False)),
        migrations.AlterField("character", "gms_own", models.BooleanField("NPC", default=False)),
        migrations.AlterField(
            "gear",
            "mechanic",
            models.CharField("kind of rules", max_length=16, default="exhaustion"),
        ),
        migrations.AlterField(
            "spell",
            "mechanic",
            models.CharField("kind of rules", max_length=16, default="exhaustion"),
        ),
        migrations.AlterField(
            "ruleset", "mechanic", models.CharField("kind of rules", max_length=16)
        ),
        migrations.AlterField(
            "zone",
            "kind",
            models.CharField(
                max_length=8,
                default="area",
                choices=[
                    ("area", "Irradiated area"),
                    ("source", "Source"),
                    ("shelter", "Shelter"),
                    ("wall", "Impassable"),
                    ("slow", "Slow ground"),
                ],
            ),
        ),
    ]
