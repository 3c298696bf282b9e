from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0005_typed_events")]

    operations = [
        migrations.AddField(
            model_name="character",
            name="crowd",
            field=models.CharField(
                blank=True, help_text="The name of the crowd that they are one of."
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="gms_own",
            field=models.BooleanField(default=False, verbose_name="the GM’s own"),
        ),
        migrations.AddField(
            model_name="entry",
            name="hurried",
            field=models.BooleanField(default=False, help_text="Time stops only for a death."),
        ),
    ]
