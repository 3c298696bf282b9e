import secrets

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def give_codes(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    model = apps.get_model("campaigns", "Campaign")
    campaigns = model._base_manager.using(editor.connection.alias)
    for key in list(campaigns.filter(code_token=None).values_list("pk", flat=True)):
        campaigns.filter(pk=key).update(code_token=secrets.token_hex(16))


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0017_table_code")]

    operations = [migrations.RunPython(give_codes, migrations.RunPython.noop)]
