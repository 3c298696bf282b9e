"""Declares the archive's addresses."""

from django.urls import path

from campaigns.archive import views
from campaigns.core.features import Feature


class ArchiveFeature(Feature):
    campaign_urls = (
        path("export/", views.export, name="export-campaign"),
        path("journal.csv", views.journal, name="journal-csv"),
        path("delete/", views.delete, name="delete-campaign"),
    )
    urls = (path("import/", views.import_, name="import-campaign"),)


FEATURE = ArchiveFeature()
