import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0014_hurried_at'),
    ]

    operations = [
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='campaigns.campaign')),
                ('lock', models.CharField(help_text='The file lock that its builder holds.', max_length=40)),
                ('versions', models.JSONField(default=list, help_text='The ruleset versions made for it.')),
            ],
        ),
        migrations.AddField(
            model_name='campaign',
            name='stage',
            field=models.CharField(choices=[('draft', 'Being built'), ('whole', 'Whole'), ('deleted', 'Being cleared away')], default='whole', editable=False, max_length=8),
        ),
    ]
