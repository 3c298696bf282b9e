from django.db import migrations, models
from django.db.models.functions import Now


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_journal_reveals_and_time_passed")]

    operations = [
        migrations.AddField(
            model_name="receipt", name="made", field=models.DateTimeField(db_default=Now())
        ),
    ]
