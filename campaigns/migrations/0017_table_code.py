import django.db.models.deletion
import django.utils.timezone
import functools
import secrets
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0016_stored_wording'),
    ]

    operations = [
        migrations.AddField(
            model_name='campaign',
            name='code_on_screen',
            field=models.BooleanField(default=False),
        ),
        # A default would give every campaign that exists the same token, so they start with none.
        migrations.AddField(
            model_name='campaign',
            name='code_token',
            field=models.CharField(blank=True, help_text='In the table’s code.', max_length=32, null=True, unique=True),
        ),
        migrations.AlterField(
            model_name='campaign',
            name='code_token',
            field=models.CharField(blank=True, default=functools.partial(secrets.token_hex, *(16,), **{}), help_text='In the table’s code.', max_length=32, null=True, unique=True),
        ),
        migrations.AddField(
            model_name='campaign',
            name='last_knock',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name='Knock',
            fields=[
                ('id', models.CharField(default=functools.partial(secrets.token_hex, *(8,), **{}), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('browser', models.CharField(db_index=True, help_text='Marks who knocked.', max_length=64)),
                ('address', models.CharField(help_text='Marks their network address.', max_length=64)),
                ('word', models.CharField(max_length=16)),
                ('made', models.DateTimeField(default=django.utils.timezone.now)),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('let-in', 'Let In'), ('turned-away', 'Turned Away'), ('withdrawn', 'Withdrawn')], default='waiting', max_length=12)),
                ('account', models.ForeignKey(help_text='Who knocked, or was let in.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='knocks', to='campaigns.campaign')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.character')),
            ],
            options={
                'abstract': False,
            },
        ),
    ]
