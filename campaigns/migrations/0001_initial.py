import secrets
from functools import partial

import django.contrib.auth.models
import django.contrib.auth.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Campaign',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=80)),
                ('dice', models.CharField(choices=[('app', 'The app rolls them'), ('gm', 'The GM types them from real dice'), ('players', 'Players roll their own')], default='app', max_length=8)),
                ('type_all', models.BooleanField(default=False)),
                ('hidden', models.BooleanField(default=False)),
                ('secret_rolls', models.BooleanField(default=False)),
                ('clock', models.BigIntegerField(default=0)),
                ('state', models.JSONField(default=dict, help_text="The engine's Table, but for its clock.")),
                ('places_stamp', models.CharField(blank=True, help_text='New whenever a map or a zone changes.', max_length=16)),
                ('revision', models.BigIntegerField(default=0, help_text='Rises with every change.')),
                ('cursor', models.BigIntegerField(default=0, help_text='The number of the last entry in force.')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='User',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('password', models.CharField(max_length=128, verbose_name='password')),
                ('last_login', models.DateTimeField(blank=True, null=True, verbose_name='last login')),
                ('is_superuser', models.BooleanField(default=False, help_text='Designates that this user has all permissions without explicitly assigning them.', verbose_name='superuser status')),
                ('username', models.CharField(error_messages={'unique': 'A user with that username already exists.'}, help_text='Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.', max_length=150, unique=True, validators=[django.contrib.auth.validators.UnicodeUsernameValidator()], verbose_name='username')),
                ('first_name', models.CharField(blank=True, max_length=150, verbose_name='first name')),
                ('last_name', models.CharField(blank=True, max_length=150, verbose_name='last name')),
                ('email', models.EmailField(blank=True, max_length=254, verbose_name='email address')),
                ('is_staff', models.BooleanField(default=False, help_text='Designates whether the user can log into this admin site.', verbose_name='staff status')),
                ('is_active', models.BooleanField(default=True, help_text='Designates whether this user should be treated as active. Unselect this instead of deleting accounts.', verbose_name='active')),
                ('date_joined', models.DateTimeField(default=django.utils.timezone.now, verbose_name='date joined')),
                ('runs_games', models.BooleanField(default=True)),
                ('groups', models.ManyToManyField(blank=True, help_text='The groups this user belongs to. A user will get all permissions granted to each of their groups.', related_name='user_set', related_query_name='user', to='auth.group', verbose_name='groups')),
                ('user_permissions', models.ManyToManyField(blank=True, help_text='Specific permissions for this user.', related_name='user_set', related_query_name='user', to='auth.permission', verbose_name='user permissions')),
            ],
            options={
                'verbose_name': 'user',
                'verbose_name_plural': 'users',
                'abstract': False,
            },
            managers=[
                ('objects', django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('state', models.JSONField(null=True)),
                ('request', models.JSONField(help_text='A spell that the player asks to cast.', null=True)),
                ('diagnosed', models.BooleanField(default=False)),
                ('notes', models.TextField(blank=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='campaigns.campaign')),
                ('player', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='characters', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Gear',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=80)),
                ('mechanic', models.CharField(choices=[('disease', 'Disease: Fortitude saves, Con damage and Creep'), ('exhaustion', 'Exhaustion: Constitution saves and radiation damage')], default='exhaustion', max_length=16)),
                ('description', models.TextField(blank=True, max_length=20000)),
                ('source', models.CharField(blank=True, max_length=200)),
                ('built_in', models.SlugField(blank=True, editable=False, null=True, unique=True)),
                ('cells', models.BooleanField(default=False)),
                ('doses', models.SmallIntegerField(default=0)),
                ('save_bonus', models.SmallIntegerField(default=0)),
                ('advantage', models.BooleanField(default=False)),
                ('immunity', models.SmallIntegerField(default=0)),
                ('geiger', models.BooleanField(default=False)),
                ('lasts', models.CharField(blank=True, max_length=60)),
                ('levels', models.SmallIntegerField(default=0)),
                ('any_cause', models.BooleanField(default=False)),
                ('cures', models.BooleanField(default=False)),
                ('cure_delay', models.CharField(blank=True, max_length=60)),
                ('heals_damage', models.CharField(blank=True, max_length=60)),
                ('heals_drain', models.CharField(blank=True, max_length=60)),
                ('heals_creep', models.CharField(blank=True, max_length=60)),
                ('owner', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'verbose_name_plural': 'gear',
                'ordering': ('name',),
            },
        ),
        migrations.AddField(
            model_name='campaign',
            name='gear',
            field=models.ManyToManyField(related_name='campaigns', to='campaigns.gear'),
        ),
        migrations.CreateModel(
            name='Link',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('kind', models.CharField(choices=[('player', 'Player'), ('co-gm', 'Co Gm'), ('invite', 'Invite'), ('reset', 'Reset')], max_length=8)),
                ('token', models.CharField(default=partial(secrets.token_hex, 16), max_length=32, unique=True)),
                ('expires', models.DateTimeField()),
                ('used', models.DateTimeField(null=True)),
                ('browser', models.CharField(blank=True, help_text='Marks the browser that made an account by joining.', max_length=64)),
                ('account', models.ForeignKey(help_text='Who joined, or is reset.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='links', to='campaigns.campaign')),
                ('character', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.character')),
                ('issuer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Map',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('state', models.JSONField(null=True)),
                ('shared', models.BooleanField(default=False)),
                ('picture', models.CharField(blank=True, max_length=40)),
                ('aspect', models.FloatField(default=1, help_text="The picture's height over its width.")),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Receipt',
            fields=[
                ('key', models.CharField(max_length=32, primary_key=True, serialize=False)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='campaigns.campaign')),
            ],
        ),
        migrations.CreateModel(
            name='Ruleset',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=80)),
                ('mechanic', models.CharField(choices=[('disease', 'Disease: Fortitude saves, Con damage and Creep'), ('exhaustion', 'Exhaustion: Constitution saves and radiation damage')], max_length=16)),
                ('built_in', models.SlugField(blank=True, editable=False, null=True, unique=True)),
                ('owner', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ('name',),
            },
        ),
        migrations.AddField(
            model_name='campaign',
            name='ruleset',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='campaigns.ruleset'),
        ),
        migrations.CreateModel(
            name='RulesetVersion',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('number', models.PositiveIntegerField()),
                ('data', models.JSONField()),
                ('saved', models.DateTimeField(auto_now_add=True)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('ruleset', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='versions', to='campaigns.ruleset')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddField(
            model_name='ruleset',
            name='version',
            field=models.ForeignKey(editable=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='campaigns.rulesetversion'),
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('number', models.BigIntegerField()),
                ('action', models.JSONField()),
                ('started', models.BigIntegerField()),
                ('typed', models.CharField(help_text='Which dice a person rolls.', max_length=8)),
                ('open_rolls', models.BooleanField(default=False, help_text='Players are asked for saves.')),
                ('discreet', models.BooleanField(default=False, help_text='Time stops only for what is felt.')),
                ('stop_at', models.BigIntegerField(null=True)),
                ('rolls', models.JSONField(default=dict)),
                ('owed', models.JSONField(default=list)),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('event_count', models.IntegerField(default=0)),
                ('played', models.BigIntegerField(default=0, help_text='The revision it was last played at.')),
                ('undone', models.BooleanField(default=False)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='campaigns.campaign')),
                ('version', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to='campaigns.rulesetversion')),
            ],
            options={
                'verbose_name_plural': 'entries',
            },
        ),
        migrations.CreateModel(
            name='Spell',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('name', models.CharField(max_length=80)),
                ('mechanic', models.CharField(choices=[('disease', 'Disease: Fortitude saves, Con damage and Creep'), ('exhaustion', 'Exhaustion: Constitution saves and radiation damage')], default='exhaustion', max_length=16)),
                ('description', models.TextField(blank=True, max_length=20000)),
                ('source', models.CharField(blank=True, max_length=200)),
                ('built_in', models.SlugField(blank=True, editable=False, null=True, unique=True)),
                ('level', models.SmallIntegerField(default=1)),
                ('school', models.CharField(blank=True, max_length=40)),
                ('casting_time', models.CharField(blank=True, max_length=200)),
                ('range', models.CharField(blank=True, max_length=200)),
                ('components', models.CharField(blank=True, max_length=1000)),
                ('duration', models.CharField(blank=True, max_length=200)),
                ('ritual', models.BooleanField(default=False)),
                ('concentration', models.BooleanField(default=False)),
                ('reminder', models.CharField(blank=True, max_length=200)),
                ('effect', models.CharField(default='text', max_length=20)),
                ('radius', models.IntegerField(default=0)),
                ('radiation', models.CharField(blank=True, max_length=60)),
                ('per_slot', models.CharField(blank=True, max_length=60)),
                ('other_damage', models.CharField(blank=True, max_length=60)),
                ('other_type', models.CharField(blank=True, max_length=20)),
                ('half_on_save', models.BooleanField(default=True)),
                ('levels', models.SmallIntegerField(default=0)),
                ('any_cause', models.BooleanField(default=False)),
                ('strength', models.SmallIntegerField(default=1)),
                ('owner', models.ForeignKey(editable=False, null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ('level', 'name'),
            },
        ),
        migrations.AddField(
            model_name='character',
            name='spells',
            field=models.ManyToManyField(related_name='casters', to='campaigns.spell'),
        ),
        migrations.AddField(
            model_name='campaign',
            name='spells',
            field=models.ManyToManyField(related_name='campaigns', to='campaigns.spell'),
        ),
        migrations.CreateModel(
            name='Zone',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('state', models.JSONField(null=True)),
                ('revealed', models.CharField(blank=True, choices=[('', 'Nothing'), ('outline', 'Its outline'), ('level', 'Its outline, name and level')], max_length=8)),
                ('notes', models.TextField(blank=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.IntegerField()),
                ('at', models.BigIntegerField()),
                ('kind', models.CharField(max_length=20)),
                ('data', models.JSONField()),
                ('felt', models.BooleanField()),
                ('con', models.IntegerField(null=True)),
                ('creep', models.IntegerField(null=True)),
                ('exhaustion', models.IntegerField(null=True)),
                ('character', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, to='campaigns.character')),
                ('entry', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='events', to='campaigns.entry')),
            ],
            options={
                'indexes': [models.Index(fields=['entry', 'position'], name='events_of_entry'), models.Index(fields=['character', 'id'], name='events_of_character')],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.CharField(default=partial(secrets.token_hex, 8), editable=False, max_length=16, primary_key=True, serialize=False)),
                ('role', models.CharField(choices=[('gm', 'GM'), ('player', 'Player')], max_length=8)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='campaigns.campaign')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('campaign', 'user'), name='one_role_each')],
            },
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('campaign', 'number'), name='entry_order'),
        ),
    ]
