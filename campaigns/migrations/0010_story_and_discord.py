import secrets
from functools import partial

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0009_walls_fallout_and_radioactive_things'),
    ]

    operations = [
        migrations.CreateModel(
            name='Webhook',
            fields=[
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, serialize=False, to='campaigns.campaign')),
                ('address', models.CharField()),
            ],
        ),
        migrations.AddField(
            model_name='campaign',
            name='passages_stamp',
            field=models.CharField(blank=True, help_text='New whenever a chapter or a note is added or moved.', max_length=16),
        ),
        migrations.AddField(
            model_name='character',
            name='developed',
            field=models.BigIntegerField(help_text='The last entry that their film badge shows in a hidden campaign.', null=True),
        ),
        migrations.AddField(
            model_name='entry',
            name='ledger',
            field=models.JSONField(help_text='Its journeys, and its exposure by origin. Older entries have none.', null=True),
        ),
        migrations.CreateModel(
            name='DiscordPost',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('title', models.CharField()),
                ('parts', models.JSONField(help_text='The text of each message, and what became of it.')),
                ('tries', models.IntegerField(default=0, help_text='Rises as each sending begins.')),
                ('made', models.DateTimeField(auto_now_add=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='discord_posts', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('chapter', 'Chapter'), ('public', 'Public note'), ('private', 'Private note')], max_length=8)),
                ('text', models.TextField(help_text='A chapter’s name, or a note.')),
                ('after', models.BigIntegerField(help_text='The number of the entry that it follows.')),
                ('order', models.BigIntegerField(help_text='Its place among those that follow one entry.')),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='campaigns.campaign')),
            ],
            options={
                'ordering': ('after', 'order'),
                'indexes': [models.Index(fields=['campaign', 'after'], name='passages_in_order')],
            },
        ),
    ]
