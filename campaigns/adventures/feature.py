"""Declares the title and the addresses of adventures."""

from django.urls import path

from campaigns.adventures import export_page, import_page
from campaigns.core.features import Feature
from campaigns.core.presenters.wording import TitleContext, Titles
from rules.actions.adventures import AddAdventure


def _add_adventure(context: TitleContext, action: AddAdventure) -> str:
    if action.seed:
        return f"Make the wasteland {action.adventure.name}, from the seed {action.seed}"
    opening = "Duplicate the map" if action.original else "Import the adventure"
    return f"{opening} {action.adventure.name}"


TITLES: Titles = {AddAdventure: _add_adventure}


class AdventuresFeature(Feature):
    titles = TITLES
    campaign_urls = (
        path("adventure/export/", export_page.choose, name="export-adventure"),
        path("adventure/download/", export_page.download, name="download-adventure"),
        path("adventure/import/", import_page.import_, name="import-adventure"),
        path("map/<slug:map_id>/duplicate/", export_page.duplicate, name="duplicate-map"),
    )


FEATURE = AdventuresFeature()
