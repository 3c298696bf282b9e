import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0015_unseen_campaigns'),
    ]

    operations = [
        migrations.CreateModel(
            name='SearchText',
            fields=[
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='search_text', serialize=False, to='campaigns.entry')),
                ('edition', models.CharField(help_text='The program that worded it.', max_length=16)),
                ('words', models.TextField()),
                ('subjects', models.TextField(help_text='Whom its lines are about.')),
                ('title', models.TextField(help_text='What its title is made from, if that may name somebody.')),
            ],
        ),
        migrations.CreateModel(
            name='ToldChapter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('after', models.BigIntegerField(help_text='The number of the last entry before it.')),
                ('edition', models.CharField(help_text='The program that worded it.', max_length=16)),
                ('digest', models.CharField(help_text='All else that it was made from.', max_length=16)),
                ('told', models.TextField()),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='told_chapters', to='campaigns.campaign')),
            ],
        ),
    ]
