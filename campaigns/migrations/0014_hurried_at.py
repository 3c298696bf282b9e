from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0013_no_version_stamps")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="hurried_at",
            field=models.BigIntegerField(default=0, help_text="The time that it does so from."),
        ),
        migrations.AlterField(
            model_name="entry",
            name="hurried",
            field=models.BooleanField(default=False, help_text="The app rolls the rest."),
        ),
    ]
