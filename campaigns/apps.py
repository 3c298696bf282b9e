"""The app loads its built-in rulesets, spells and gear once its database is up to date."""

from typing import Any

from django.apps import AppConfig
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import post_migrate


class CampaignsConfig(AppConfig):
    name = "campaigns"
    verbose_name = "Radsite"

    def ready(self) -> None:
        post_migrate.connect(_load_built_ins, sender=self)


def _load_built_ins(using: str, **_: Any) -> None:
    from campaigns.homebrew.built_ins import load_built_ins  # noqa: PLC0415 (needs the models)

    executor = MigrationExecutor(connections[using])
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        load_built_ins()
