from django.urls import path

from campaigns.views import archive, archive_import

urlpatterns = [
    path("import/", archive_import.import_, name="import-campaign"),
    path("c/<slug:campaign_id>/export/", archive.export, name="export-campaign"),
    path("c/<slug:campaign_id>/journal.csv", archive.journal, name="journal-csv"),
    path("c/<slug:campaign_id>/delete/", archive.delete, name="delete-campaign"),
]
